package dev.berth.engine.incremental;

import dev.berth.engine.model.Resources;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Capacity that was promised on a cluster, and that the cluster's reports may not show yet.
 *
 * @param units the replicas, or sets of components, that hold room on its nodes
 * @param mark the use that is known to be other work's; only a rise above it can be this work
 * @param running when its binding's status showed it running; null if none has since the promise
 */
public record Reservation(
    String cluster,
    Resources amounts,
    int units,
    Resources mark,
    Instant since,
    @Nullable Instant running) {
  /** For a status that may be older or newer than the cluster's last report. */
  public static final Instant UNDATED = Instant.EPOCH;

  public Reservation(String cluster, Resources amounts, int units, Resources mark, Instant since) {
    this(cluster, amounts, units, mark, since, null);
  }

  public Reservation runningSince(@Nullable Instant time) {
    return new Reservation(cluster, amounts, units, mark, since, time);
  }

  Reservation with(Resources left, Resources others) {
    return new Reservation(cluster, left, units, others, since, running);
  }
}
