package dev.berth.engine.failover;

import dev.berth.engine.Planner;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Status;
import dev.berth.engine.verdict.Rulings;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;

/** One plan for a set of leavers. */
final class EvacuationAttempt {
  private final Plan plan;
  private final Map<WorkloadId, Decision> decisions = new HashMap<>();

  private EvacuationAttempt(Plan plan) {
    this.plan = plan;
    plan.decisions().forEach(decision -> decisions.put(decision.workload().id(), decision));
  }

  /**
   * Plans the leavers. The room that they leave stays taken, since the old copies may linger.
   *
   * @param lost clusters that are gone. With any, the plan covers only what it depends on
   */
  static EvacuationAttempt of(
      FleetBeforeEviction baseline,
      Collection<EvictedWorkload> leavers,
      Set<String> lost,
      PlanOptions options) {
    return posed(
        baseline,
        leavers,
        lost,
        (fleet, rulings) -> withServices(baseline, leavers, fleet, rulings, options));
  }

  /** Pods go where their Service can follow. Those that find no place so go without it. */
  private static EvacuationAttempt withServices(
      FleetBeforeEviction baseline,
      Collection<EvictedWorkload> leavers,
      Fleet fleet,
      Rulings rulings,
      PlanOptions options) {
    baseline.withoutServices().close(fleet, rulings);
    List<List<Workload>> components =
        baseline.components(leavers.stream().map(EvictedWorkload::workload).toList());
    Map<WorkloadId, Workload> planned = new HashMap<>();
    fleet.workloads().forEach(each -> planned.put(each.id(), each));
    while (true) {
      EvacuationAttempt attempt = new EvacuationAttempt(Planner.plan(fleet, rulings, options));
      boolean reopened = false;
      for (List<Workload> component : components) {
        if (component.stream().anyMatch(attempt::lacksReplicas)) {
          for (Workload member : component) {
            reopened |=
                baseline
                    .withoutServices()
                    .reopen(Objects.requireNonNull(planned.get(member.id())), rulings);
          }
        }
      }
      if (!reopened) {
        return attempt;
      }
    }
  }

  /** Gives a solver the fleet and the rulings under which the leavers are planned. */
  static <T> T posed(
      FleetBeforeEviction baseline,
      Collection<EvictedWorkload> leavers,
      Set<String> lost,
      BiFunction<Fleet, Rulings, T> solver) {
    Map<WorkloadId, Workload> planned = new HashMap<>();
    leavers.forEach(leaver -> planned.put(leaver.id(), leaver.planned()));
    List<Cluster> clusters =
        Footprints.without(
            baseline.fleet().clusters().stream()
                .filter(cluster -> !lost.contains(cluster.name()))
                .toList(),
            leavers.stream()
                .filter(EvictedWorkload::following)
                .map(EvictedWorkload::evicted)
                .toList());
    Fleet fleet = replaced(baseline.fleet(), clusters, planned);
    Rulings rulings = baseline.evaluate(fleet);
    if (!lost.isEmpty()) {
      fleet = Scope.narrowed(fleet, rulings, planned.keySet(), baseline.peers(planned.keySet()));
    }
    baseline.withoutObjects().close(fleet, rulings);
    return solver.apply(fleet, scoped(fleet, rulings, planned));
  }

  static Fleet replaced(Fleet fleet, List<Cluster> clusters, Map<WorkloadId, Workload> changed) {
    return Fleet.of(
        clusters,
        fleet.workloads().stream().map(each -> changed.getOrDefault(each.id(), each)).toList(),
        fleet.quotas());
  }

  static Rulings scoped(Fleet fleet, Rulings rulings, Map<WorkloadId, Workload> chosen) {
    Scope.replan(chosen.values(), rulings);
    Scope.holdOthers(fleet, rulings, workload -> chosen.containsKey(workload.id()));
    return rulings;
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
