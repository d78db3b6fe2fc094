package dev.berth.adapters.loop;

import dev.berth.engine.incremental.Reservation;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the loop's decisions go. The store tells the loop of all else through {@link
 * SchedulingLoop#submit}.
 */
public interface Store {
  /**
   * One decision to record, on condition that the binding still has the version that was planned.
   *
   * @param reservations all that the binding holds once this is written
   * @param groups equal for the members of a group
   * @param gang equal for the writes that change one gang, and so must all be made or none
   * @param runningInGang the members of its gang that run, if it has yet to start
   * @param evictions the eviction tasks that it gains
   */
  record Write(
      Decision decision,
      long version,
      List<Reservation> reservations,
      List<Object> groups,
      @Nullable Object gang,
      List<WorkloadId> runningInGang,
      List<Map<String, Object>> evictions) {
    /** The binding as it was planned. */
    public Workload workload() {
      return decision.workload();
    }

    public WorkloadId id() {
      return workload().id();
    }
  }

  /**
   * A verified batch. It may be empty, and then only asks that earlier changes be durable.
   *
   * @param plan every decision of the plan, those of parents and peers among them
   * @param credited the reservations that reports have changed, which {@code writes} override
   * @param rules the hash of the rules that decided
   * @param clusters before the batch, with reservations counted as use
   * @param reviewed whether it is an operation's moves, which no change to a binding asked for
   */
  record Commit(
      List<Write> writes,
      List<Decision> plan,
      Map<WorkloadId, List<Reservation>> credited,
      String rules,
      Instant time,
      List<Cluster> clusters,
      boolean reviewed) {
    /** Whether it stops work for the sake of other work, and so is of no use in part. */
    public boolean preempts() {
      return writes.stream().anyMatch(each -> !each.decision().preempts().isEmpty());
    }
  }

  /**
   * Makes a batch durable. A write that is left out of the result had a conflict, and is planned
   * again: the store submits the newer binding before it returns. It must also leave out the writes
   * that rely on the room which a conflicting one would have freed.
   *
   * @return each binding that now stands as decided
   * @throws StoreException if nothing could be written; the batch is tried again at the next
   *     submission
   */
  Map<WorkloadId, Stored> commit(Commit commit);

  /** Whether the loop is to evict work itself. On a control plane, Karmada's controllers do. */
  default boolean failsOver() {
    return false;
  }
}
