package dev.berth.engine.failover;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A quick proof that not all of a loss's work can find room, however it is placed. */
final class OverloadProof {
  private OverloadProof() {}

  /** Whether the work that is confined to some clusters wants more than they have free in all. */
  static boolean certain(
      FleetBeforeEviction fleetBefore, List<EvictedWorkload> evictees, Set<String> lost) {
    Rulings rulings = fleetBefore.rulings();
    if (!rulings.fleetWide(Verdict.Headroom.class).isEmpty()
        || !rulings.fleetWide(Verdict.Overcommit.class).isEmpty()) {
      return false;
    }
    List<Cluster> left =
        fleetBefore.fleet().clusters().stream()
            .filter(cluster -> !lost.contains(cluster.name()))
            .toList();
    Map<Set<Cluster>, Resources> wanted = new HashMap<>(Map.of(Set.copyOf(left), Resources.NONE));
    for (EvictedWorkload evictee : evictees) {
      Workload workload = evictee.workload();
      List<Verdict> verdicts = rulings.binding(workload);
      Set<Cluster> selected =
          left.stream()
              .filter(cluster -> Selection.selects(verdicts, cluster))
              .collect(Collectors.toSet());
      boolean needsItAll =
          Prevailing.replan(verdicts) == null
              && !FleetBeforeEviction.fansOut(workload, verdicts)
              && verdicts.stream()
                  .noneMatch(
                      each -> each instanceof Verdict.Waive || each instanceof Verdict.Partial);
      if (needsItAll && (workload.divided() || evictee.evicted().clusters().isEmpty())) {
        int units =
            workload.divided()
                ? evictee.evictions().stream().mapToInt(each -> each.share().replicas()).sum()
                : workload.needs().unitsOf(workload.replicas());
        wanted.merge(selected, workload.requests().times(units), Resources::plus);
      }
    }
    Set<Cluster> limited =
        rulings.fleetWide(Verdict.Capacity.class).stream()
            .map(Verdict.Capacity::cluster)
            .collect(Collectors.toSet());
    return wanted.keySet().stream()
        .filter(clusters -> !clusters.isEmpty() && limited.containsAll(clusters))
        .anyMatch(clusters -> overflows(clusters, wanted));
  }

  private static boolean overflows(Set<Cluster> clusters, Map<Set<Cluster>, Resources> wanted) {
    Resources demand =
        wanted.entrySet().stream()
            .filter(each -> !each.getKey().isEmpty() && clusters.containsAll(each.getKey()))
            .map(Map.Entry::getValue)
            .reduce(Resources.NONE, Resources::plus);
    return demand.names().stream()
        .anyMatch(
            name ->
                demand
                        .quantity(name)
                        .compareTo(
                            clusters.stream()
                                .filter(cluster -> cluster.free().has(name))
                                .map(cluster -> cluster.free().quantity(name))
                                .reduce(Quantity.ZERO, Quantity::plus))
                    > 0);
  }
}
