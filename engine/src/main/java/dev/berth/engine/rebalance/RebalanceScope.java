package dev.berth.engine.rebalance;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.ScopeReason;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.waves.CarriedState;

/** How an operation that moves running work differs from a plan. */
public final class RebalanceScope {
  private RebalanceScope() {}

  /** A settled binding may change. What rules hold or pin still stays. */
  public static Scope movable(Fleet fleet, Rulings rulings) {
    Scope.Builder scope = Scope.builder();
    Reason movable = ScopeReason.MOVABLE.reason();
    for (Workload workload : fleet.workloads()) {
      if (workload.running()) {
        scope.replan(workload, movable);
      }
      // These say how a binding scales. Once it has, a goal may move it, as the next run would.
      if (!rulings.binds(workload, Verdict.Stay.class)) {
        scope.waive(
            workload,
            each -> each instanceof Verdict.GrowOnly || each instanceof Verdict.ShedFirst);
      }
      // Karmada injects state only where the old copy goes first.
      if (workload.running() && !CarriedState.rules(workload).isEmpty()) {
        scope.add(
            workload,
            new Verdict.StopFirst(ScopeReason.CARRIES_STATE.reason("it hands over its state")));
      }
    }
    return scope.build();
  }

  /** What may not leave the cluster is not asked to, and only gets no more there. */
  static void drain(Scope.Builder scope, Fleet fleet, Rulings rulings, Cluster cluster) {
    for (Workload workload : fleet.workloads()) {
      boolean there = workload.runsOn(cluster);
      boolean stays =
          there && MoveLimits.against(workload, rulings.binding(workload), cluster) != null;
      close(scope, workload, cluster, stays);
      if (there && !stays) {
        scope.replan(workload, ScopeReason.ON_DRAINED_CLUSTER.reason(cluster));
      }
    }
  }

  /** Closes a drained cluster to a workload, but for what {@code stays} there. */
  static void close(Scope.Builder scope, Workload workload, Cluster cluster, boolean stays) {
    scope.close(
        workload,
        cluster,
        stays ? Verdict.Closure.FREEZE : Verdict.Closure.DENY,
        ScopeReason.CLUSTER_DRAINED.reason());
  }
}
