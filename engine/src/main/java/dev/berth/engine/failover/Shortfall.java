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
    List<EvictedWorkload> leavers,
    Set<String> lost,
    PlanOptions options) {
  private static final int MOST_REPLAYS = 4;

  /**
   * By cluster.
   *
   * @param replay whether to plan the loss again with the additions, and add for what is still
   *     stranded. Without that, a valid placement exists, but a search may miss it
   */
  Map<String, Resources> additions(Evacuation.Result result, boolean replay) {
    if (result.displaced().stream().noneMatch(Displaced::stranded)
        || options.progress().stopRequested()) {
      return Map.of();
    }
    Resources ample = ample();
    Map<String, Resources> everywhere = new HashMap<>();
    fleetBefore.fleet().clusters().forEach(cluster -> everywhere.put(cluster.name(), ample));
    FleetBeforeEviction boundless = fleetBefore.enlarged(everywhere);
    Evacuation.Result unhindered = Evacuation.run(boundless, leavers, lost, options);
    if (strandedCount(unhindered) >= strandedCount(result)) {
      return Map.of();
    }
    GrowthSearch search =
        new GrowthSearch(
            EvacuationAttempt.posed(
                boundless,
                unhindered.leavers(),
                lost,
                (fleet, rulings) -> new Problem(fleet, rulings, Catalogue.CONSTRAINTS)),
            ample,
            unhindered);
    search.startFrom(result);
    search.improve(options.seed());
    for (int round = 0; replay && round < MOST_REPLAYS; round++) {
      Evacuation.Result again =
          Evacuation.run(fleetBefore.enlarged(search.additions()), leavers, lost, options);
      if (strandedCount(again) <= strandedCount(unhindered)) {
        break;
      }
      search.keepAdditions();
      search.startFrom(again);
    }
    return search.additions();
  }

  private static long strandedCount(Evacuation.Result result) {
    return result.displaced().stream().filter(Displaced::stranded).count();
  }

  /** Enough for one cluster to take all the leavers and their groups. */
  private Resources ample() {
    Set<WorkloadId> ids =
        leavers.stream().map(EvictedWorkload::id).collect(Collectors.toCollection(HashSet::new));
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
