package dev.berth.adapters.loop;

import dev.berth.engine.incremental.Reservation;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.WorkloadId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that has happened in the store, and that the loop must learn of. */
public sealed interface Change {
  /** How soon a binding is looked at. */
  enum Urgency {
    /** In the next batch. */
    NOW,
    /** Once nothing else is to do, as after a restart. */
    BACKGROUND
  }

  /**
   * A cluster as it reported itself at that time.
   *
   * @param repeated whether its use is only taken to be the same, as it has told of no other
   */
  record ClusterReported(Cluster cluster, Instant at, boolean repeated) implements Change {
    public ClusterReported(Cluster cluster, Instant at) {
      this(cluster, at, false);
    }
  }

  /** A binding's status has been sent again as it was, and so is true of today. */
  record StatusRepeated(WorkloadId id) implements Change {}

  /** A cluster is gone. What ran on it keeps its entry. */
  record ClusterRemoved(String name) implements Change {}

  /** A new or changed quota. */
  record QuotaSet(Quota quota) implements Change {}

  /** A quota is gone. */
  record QuotaRemoved(String namespace, String name) implements Change {}

  /**
   * A new or changed binding. A version that is not above the known one changes nothing, but the
   * binding is still looked at.
   *
   * @param reservations all that it holds; null to leave them to the loop
   */
  record BindingSet(Stored binding, Urgency urgency, @Nullable List<Reservation> reservations)
      implements Change {}

  /** A team held these amounts for a while before the loop began, by a job that is over. */
  record PastUse(String team, Resources held, Instant from, Instant until) implements Change {}

  /** A binding is gone, and its reservations with it. */
  record BindingRemoved(WorkloadId id) implements Change {}
}
