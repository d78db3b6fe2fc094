package dev.berth.engine.failover;

import dev.berth.engine.Planner;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Status;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** One plan for a set of evictees. */
final class EvacuationAttempt {
  private final Plan plan;
  private final Map<WorkloadId, Decision> decisions = new HashMap<>();

  private EvacuationAttempt(Plan plan) {
    this.plan = plan;
    plan.decisions().forEach(decision -> decisions.put(decision.workload().id(), decision));
  }

  /**
   * Plans the evictees. The room that they leave stays taken, since the old copies may linger. Pods
   * go where their Service can follow, and those that find no place so go without it.
   *
   * @param lost clusters that are gone. With any, the plan covers only what it depends on
   */
  static EvacuationAttempt of(
      FleetBeforeEviction fleetBefore,
      Collection<EvictedWorkload> evictees,
      Set<String> lost,
      PlanOptions options) {
    FailoverScope scoped = FailoverScope.of(fleetBefore, evictees, lost);
    Scope closed = fleetBefore.withoutServices().scope(scoped.fleet());
    List<List<Workload>> components =
        fleetBefore.components(evictees.stream().map(EvictedWorkload::workload).toList());
    Set<WorkloadId> reopened = new HashSet<>();
    while (true) {
      Rulings rulings = scoped.rulings().within(closed.except(reopened));
      EvacuationAttempt attempt =
          new EvacuationAttempt(Planner.plan(scoped.fleet(), rulings, options));
      List<WorkloadId> restricted =
          components.stream()
              .filter(component -> component.stream().anyMatch(attempt::lacksReplicas))
              .flatMap(List::stream)
              .filter(member -> fleetBefore.withoutServices().restricts(member, scoped.fleet()))
              .map(Workload::id)
              .toList();
      if (!reopened.addAll(restricted)) {
        return attempt;
      }
    }
  }

  Plan plan() {
    return plan;
  }

  Decision decision(Workload workload) {
    return Objects.requireNonNull(decisions.get(workload.id()));
  }

  private boolean lacksReplicas(Workload workload) {
    return failed(workload)
        || (workload.divided() && decision(workload).status() == Status.PARTIAL);
  }

  boolean failed(Workload workload) {
    return decision(workload).status() == Status.PENDING
        || decision(workload).status() == Status.SUSPENDED;
  }
}
