package dev.berth.adapters.kube;

import dev.berth.engine.threads.Futures;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Leader election. Berth's own Lease picks the leader, whichever bindings it is to schedule. A
 * leader that is to replace karmada-scheduler takes that one's Lease as well.
 */
public final class Election implements AutoCloseable {
  public static final String KARMADAS_LEASE = "karmada-scheduler";

  /**
   * Which Lease, and its timing.
   *
   * @param withKarmadas whether karmada-scheduler's Lease is wanted beside the named one
   * @param duration how long others wait for a silent leader
   * @param renewDeadline how long a leader goes on without a renewal
   */
  public record Terms(
      String namespace,
      String name,
      boolean withKarmadas,
      String identity,
      Duration duration,
      Duration renewDeadline,
      Duration retryPeriod) {}

  private final Duration retryPeriod;
  private final Lease own;
  private final @Nullable Lease karmadas;
  private final Thread thread = Futures.daemons("election").newThread(this::run);
  private volatile boolean closed;

  public Election(ControlPlane plane, Terms terms) {
    retryPeriod = terms.retryPeriod;
    own = new Lease(plane, terms, terms.name);
    karmadas = terms.withKarmadas ? new Lease(plane, terms, KARMADAS_LEASE) : null;
  }

  /** Returns after the first attempt. */
  public void start() {
    attempt();
    thread.start();
  }

  /** 0 unless it leads. The number changes whenever a Lease is gained, lost or has lapsed. */
  public long leaderTerm() {
    long number = closed ? 0 : own.leaderTerm();
    if (number == 0 || karmadas == null) {
      return number;
    }
    long second = karmadas.leaderTerm();
    if (second != 0) {
      return number << Integer.SIZE | second;
    }
    // An earlier Berth leads for all of its names on karmada-scheduler's Lease alone.
    return karmadas.foreign() ? -number : 0;
  }

  /** Whether karmada-scheduler still has its own bindings during a tenure. */
  public static boolean besideKarmada(long leaderTerm) {
    return leaderTerm < 0;
  }

  private void run() {
    while (!closed && ControlPlane.rest(retryPeriod)) {
      attempt();
    }
  }

  private synchronized void attempt() {
    if (!closed) {
      own.attempt(true);
      if (karmadas != null) {
        karmadas.attempt(own.leaderTerm() != 0);
      }
    }
  }

  /** Releases the Leases, so call it only once nothing more is written. */
  @Override
  public synchronized void close() {
    closed = true;
    if (karmadas != null) {
      karmadas.release();
    }
    own.release();
  }
}
