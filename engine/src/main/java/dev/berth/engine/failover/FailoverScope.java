package dev.berth.engine.failover;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.problem.Footprints;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.ScopeReason;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The fleet and the rulings under which the planner places evicted workloads, and nothing else. */
record FailoverScope(Fleet fleet, Rulings rulings) {
  /** Unless it is {@code whole}, the fleet is only the part that the plan depends on. */
  static FailoverScope of(
      FleetBeforeEviction fleetBefore,
      Collection<EvictedWorkload> evictees,
      Set<String> lost,
      boolean whole) {
    Set<WorkloadId> ids = evictees.stream().map(EvictedWorkload::id).collect(Collectors.toSet());
    List<Cluster> clusters =
        Footprints.without(
            fleetBefore.fleet().clusters().stream()
                .filter(cluster -> !lost.contains(cluster.name()))
                .toList(),
            evictees.stream()
                .filter(EvictedWorkload::following)
                .map(EvictedWorkload::evicted)
                .toList());
    Map<WorkloadId, Workload> planned = new HashMap<>();
    evictees.forEach(evictee -> planned.put(evictee.id(), evictee.planned()));
    Set<WorkloadId> involved = new HashSet<>(fleetBefore.peers(ids));
    involved.addAll(ids);
    List<Workload> workloads =
        fleetBefore.fleet().workloads().stream()
            .map(each -> planned.getOrDefault(each.id(), each))
            .toList();
    Fleet judged =
        Fleet.of(
            clusters,
            workloads.stream()
                .filter(
                    each ->
                        whole || involved.contains(each.id()) || fleetBefore.bearsOnOthers(each))
                .toList(),
            fleetBefore.fleet().quotas());
    Rulings rulings = fleetBefore.evaluate(judged);
    Fleet fleet = whole ? judged : judged.withWorkloads(narrowed(workloads, rulings, involved));
    return new FailoverScope(
        fleet,
        rulings
            .within(fleetBefore.withoutObjects().scope(fleet))
            .within(evicting(fleet, rulings, ids)));
  }

  Problem problem() {
    return new Problem(fleet, rulings, Catalogue.CONSTRAINTS);
  }

  FailoverScope within(Scope more) {
    return new FailoverScope(fleet, rulings.within(more));
  }

  /** The evicted are planned again, settled or not, and nothing else may change. */
  private static Scope evicting(Fleet fleet, Rulings rulings, Set<WorkloadId> evicted) {
    Scope.Builder scope =
        Scope.holding(
            fleet,
            each -> each.hasPlacement() && !evicted.contains(each.id()),
            ScopeReason.OUTSIDE_OPERATION);
    fleet.workloads().stream()
        .filter(each -> evicted.contains(each.id()))
        .forEach(each -> scope.replan(each, ScopeReason.EVICTED.reason()));
    // A gang that has run waits for no more members. Those that are evicted go all or none.
    for (Workload each : fleet.workloads()) {
      Verdict.Gang gang = Prevailing.gang(rulings.binding(each));
      if (gang != null) {
        scope.waive(each, Verdict.Gang.class::isInstance);
        if (evicted.contains(each.id())) {
          scope.add(each, new Verdict.Gang(gang.name(), 0, gang.reason()));
        }
      }
    }
    return scope.build();
  }

  /**
   * The part of a fleet that a plan for the involved depends on. The others are in their clusters'
   * use already, and matter only to a group, to a limit, or where their needs have changed.
   */
  private static List<Workload> narrowed(
      List<Workload> workloads, Rulings rulings, Set<WorkloadId> involved) {
    Rulings all = rulings.enforcingAll();
    boolean counted =
        !all.fleetWide(Verdict.Limit.class).isEmpty()
            || !all.fleetWide(Verdict.ShareLimit.class).isEmpty()
            || !all.fleetWide(Verdict.CostLimit.class).isEmpty()
            || !all.fleetWide(Verdict.Reserve.class).isEmpty();
    // The peers are those by enforced rules alone.
    boolean grouped = !rulings.unenforcedRules().isEmpty();
    List<Workload> kept = new ArrayList<>();
    for (Workload workload : workloads) {
      if (involved.contains(workload.id())
          || (grouped
              && all.binding(workload).stream()
                  .anyMatch(
                      each -> each instanceof Verdict.Member || each instanceof Verdict.Join))) {
        kept.add(workload);
      } else if (workload.running() && (counted || workload.runningNeeds() != null)) {
        kept.add(workload.toBuilder().hasPlacement(false).requiredBy(List.of()).build());
      }
    }
    return kept;
  }
}
