package dev.berth.engine.failover;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.problem.Problem;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The capacity to add for a loss to strand nothing that more room would place. */
record Shortfall(
    FleetBeforeEviction fleetBefore,
    List<EvictedWorkload> evictees,
    Set<String> lost,
    PlanOptions options) {
  private static final int MOST_REPLAYS = 4;

  /**
   * By cluster.
   *
   * @param replay whether to plan the loss again with the additions, and add for what is still
   *     stranded. Without that, a valid placement exists, but a search may miss it
   */
  Map<String, Resources> additions(Evacuation.Solution result, boolean replay) {
    if (result.stranded().isEmpty() || options.progress().stopRequested()) {
      return Map.of();
    }
    Resources ample = ample();
    Map<String, Resources> everywhere = new HashMap<>();
    fleetBefore.fleet().clusters().forEach(cluster -> everywhere.put(cluster.name(), ample));
    FleetBeforeEviction unlimited = fleetBefore.enlarged(everywhere);
    Evacuation.Solution withUnlimitedRoom = Evacuation.run(unlimited, evictees, lost, options);
    if (withUnlimitedRoom.stranded().size() >= result.stranded().size()) {
      return Map.of();
    }
    FailoverScope scoped = FailoverScope.of(unlimited, withUnlimitedRoom.evictees(), lost);
    GrowthSearch search =
        new GrowthSearch(
            new Problem(scoped.fleet(), scoped.rulings(), Catalogue.CONSTRAINTS),
            ample,
            withUnlimitedRoom);
    search.startFrom(result);
    search.improve(options.seed());
    for (int round = 0; replay && round < MOST_REPLAYS; round++) {
      Evacuation.Solution again =
          Evacuation.run(fleetBefore.enlarged(search.additions()), evictees, lost, options);
      if (again.stranded().size() <= withUnlimitedRoom.stranded().size()) {
        break;
      }
      search.keepAdditions();
      search.startFrom(again);
    }
    return search.additions();
  }

  /** Enough for one cluster to take all the evictees and their groups. */
  private Resources ample() {
    Set<WorkloadId> ids =
        evictees.stream().map(EvictedWorkload::id).collect(Collectors.toCollection(HashSet::new));
    ids.addAll(fleetBefore.peers(ids));
    Resources wanted =
        fleetBefore.fleet().workloads().stream()
            .filter(each -> ids.contains(each.id()))
            .map(each -> each.requests().times(each.needs().unitsOf(each.replicas())))
            .reduce(Resources.NONE, Resources::plus);
    // A cluster may be overfull, or keep room back, so the fleet's whole use and size come on top.
    Resources ample =
        fleetBefore.fleet().clusters().stream()
            .map(cluster -> cluster.used().plus(cluster.allocatable()))
            .reduce(wanted, Resources::plus);
    Map<String, Quantity> whole = new TreeMap<>();
    wanted
        .names()
        .forEach(
            name ->
                whole.put(
                    name,
                    Quantity.ofUnits(
                        name, Math.min(Quantity.MAX_UNITS / 8, ample.quantity(name).units(name)))));
    return Resources.of(whole);
  }
}
