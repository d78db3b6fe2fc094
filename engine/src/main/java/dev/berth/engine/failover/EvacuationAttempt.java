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
import dev.berth.engine.verdict.Scope;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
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
    Scope closed = baseline.withoutServices().scope(fleet);
    Set<WorkloadId> reopened = new HashSet<>();
    List<List<Workload>> components =
        baseline.components(leavers.stream().map(EvictedWorkload::workload).toList());

    while (true) {
      EvacuationAttempt attempt =
          new EvacuationAttempt(
              Planner.plan(fleet, rulings.within(closed.except(reopened)), options));
      List<WorkloadId> hindered =
          components.stream()
              .filter(component -> component.stream().anyMatch(attempt::lacksReplicas))
              .flatMap(List::stream)
              .filter(member -> baseline.withoutServices().restricts(member, fleet))
              .map(Workload::id)
              .toList();
      if (!reopened.addAll(hindered)) {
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
      fleet =
          FailoverScope.narrowed(
              fleet, rulings, planned.keySet(), baseline.peers(planned.keySet()));
    }
    return solver.apply(
        fleet,
        rulings
            .within(baseline.withoutObjects().scope(fleet))
            .within(FailoverScope.evicting(fleet, planned.keySet())));
  }

  static Fleet replaced(Fleet fleet, List<Cluster> clusters, Map<WorkloadId, Workload> changed) {
    return Fleet.of(
        clusters,
        fleet.workloads().stream().map(each -> changed.getOrDefault(each.id(), each)).toList(),
        fleet.quotas());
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
