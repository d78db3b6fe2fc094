package dev.berth.adapters.kube;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A token bucket, as client-go's. Waiters are served in the order in which they came. */
public final class RateLimit {
  private final long interval;
  private final long allowance;

  /** When the bucket would be empty if nothing were taken but what has been. */
  private long empty;

  /** A rate that is not above 0 is no limit. */
  public RateLimit(double perSecond, int burst) {
    interval = perSecond > 0 ? (long) (TimeUnit.SECONDS.toNanos(1) / perSecond) : 0;
    allowance = interval * burst;
    empty = System.nanoTime() - allowance;
  }

  /** Waits for a turn. False if the thread was interrupted. */
  public boolean acquire() {
    return ControlPlane.rest(Duration.ofNanos(reserve(System.nanoTime())));
  }

  /** How many nanoseconds the taker has to wait. */
  synchronized long reserve(long now) {
    empty = (now - empty > allowance ? now - allowance : empty) + interval;
    return Math.max(0, empty - now);
  }

  /** Gives no turn for a while, as a server that answers 429 asks. */
  public synchronized void holdOff(Duration time) {
    long until = System.nanoTime() + time.toNanos();
    empty = until - empty > 0 ? until : empty;
  }
}
