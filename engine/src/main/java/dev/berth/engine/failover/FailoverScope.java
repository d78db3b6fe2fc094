package dev.berth.engine.failover;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.ScopeReason;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The scopes of operations that plan some workloads, and leave all others exactly as they are. */
final class FailoverScope {
  private FailoverScope() {}

  /** The evicted are planned again, settled or not, and nothing else may change. */
  static Scope evicting(Fleet fleet, Set<WorkloadId> evicted) {
    Scope.Builder scope = Scope.builder();
    Reason evicts = ScopeReason.EVICTED.reason();
    Reason outside = ScopeReason.OUTSIDE_OPERATION.reason();
    for (Workload workload : fleet.workloads()) {
      if (evicted.contains(workload.id())) {
        scope.replan(workload, evicts);
      } else if (workload.hasPlacement()) {
        scope.hold(workload, outside);
      }
    }
    return scope.build();
  }

  static Scope holding(Fleet fleet, Set<WorkloadId> held) {
    Scope.Builder scope = Scope.builder();
    fleet.workloads().stream()
        .filter(each -> held.contains(each.id()))
        .forEach(each -> scope.hold(each, ScopeReason.OUTSIDE_OPERATION.reason()));
    return scope.build();
  }

  /**
   * The part of a fleet that a plan for the chosen depends on. The others are in their clusters'
   * use already, and matter only to a group, to a limit, or where their needs have changed.
   */
  static Fleet narrowed(
      Fleet fleet, Rulings rulings, Set<WorkloadId> chosen, Set<WorkloadId> peers) {
    boolean counted =
        !rulings.fleetWide(Verdict.Limit.class).isEmpty()
            || !rulings.fleetWide(Verdict.Reserve.class).isEmpty();
    List<Workload> kept = new ArrayList<>();
    for (Workload workload : fleet.workloads()) {
      if (chosen.contains(workload.id()) || peers.contains(workload.id())) {
        kept.add(workload);
      } else if (workload.running() && (counted || workload.runningNeeds() != null)) {
        kept.add(workload.toBuilder().hasPlacement(false).requiredBy(List.of()).build());
      }
    }
    return Fleet.of(fleet.clusters(), kept, fleet.quotas());
  }
}
