package dev.berth.engine.failover;

import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.objective.Level;
import dev.berth.engine.objective.Objective;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Term;
import dev.berth.engine.search.Booking;
import dev.berth.engine.search.Subproblem;
import dev.berth.engine.search.Timefold;
import dev.berth.engine.search.WorkingPlan;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The capacity to add for a loss to strand nothing that more room would place. */
final class Shortfall {
  private static final int MOST_REPLAYS = 4;

  /** Growth is a share of an ample amount, and a score is a whole number. */
  private static final double PRECISION = 1e15;

  private final WorkingPlan plan;
  private final HeadroomUse growth;
  private final PlanOptions options;

  /** The largest first. */
  private final List<Item> items;

  /** Books a plan that was made with {@code ample} headroom on every cluster. */
  private Shortfall(Evacuation.Solution withUnlimitedRoom, Resources ample, PlanOptions options) {
    this.options = options;
    plan = new WorkingPlan(new Ledger(withUnlimitedRoom.scope().problem()));
    growth = new HeadroomUse(plan.ledger(), ample);
    Map<Item, Layout> layouts = layouts(withUnlimitedRoom);
    Map<Item, Double> sizes = new HashMap<>();
    layouts.forEach(
        (item, layout) -> {
          plan.lift(item);
          plan.land(
              new Booking(
                  item, Objects.requireNonNullElse(plan.ledger().seat(item, layout), layout)));
          sizes.put(item, size(item, ample));
        });
    plan.commit();
    items =
        layouts.keySet().stream()
            .sorted(Comparator.comparingDouble(item -> -sizes.getOrDefault(item, 0.0)))
            .toList();
  }

  /**
   * By cluster.
   *
   * @param evacuation plans the loss on a variant of the fleet
   * @param replay whether to plan the loss again with the additions, and add for what is still
   *     stranded. Without that, a valid placement exists, but a search may miss it
   */
  static Map<String, Resources> additions(
      FleetBeforeEviction fleetBefore,
      Evacuation.Solution result,
      Function<FleetBeforeEviction, Evacuation.Solution> evacuation,
      boolean replay,
      PlanOptions options) {
    Resources ample = ample(fleetBefore, result);
    Map<String, Resources> everywhere = new HashMap<>();
    fleetBefore.fleet().clusters().forEach(cluster -> everywhere.put(cluster.name(), ample));
    Evacuation.Solution withUnlimitedRoom = evacuation.apply(fleetBefore.enlarged(everywhere));
    int least = withUnlimitedRoom.stranded().size();
    if (least >= result.stranded().size() || options.progress().stopRequested()) {
      return Map.of();
    }
    Shortfall shortfall = new Shortfall(withUnlimitedRoom, ample, options);
    shortfall.startFrom(result);
    shortfall.lower();
    for (int round = 0; replay && round < MOST_REPLAYS; round++) {
      Evacuation.Solution again =
          evacuation.apply(fleetBefore.enlarged(shortfall.growth.byCluster()));
      if (again.stranded().size() <= least) {
        break;
      }
      shortfall.growth.grant();
      shortfall.startFrom(again);
    }
    return shortfall.growth.byCluster();
  }

  /** Of what cannot be split. */
  private static double size(Item item, Resources ample) {
    Resources unit = item.workload().requests();
    return unit.names().stream()
            .filter(ample::has)
            .mapToDouble(name -> unit.amount(name) / ample.amount(name))
            .sum()
        * (item.splits() ? 1 : item.units());
  }

  /** Of those that a plan moves, in rank order. */
  private Map<Item, Layout> layouts(Evacuation.Solution result) {
    Map<WorkloadId, Decision> moved =
        result.displaced().stream()
            .filter(each -> !each.stranded())
            .collect(Collectors.toMap(each -> each.workload().id(), Displaced::decision));
    Map<Item, Layout> layouts = new LinkedHashMap<>();
    for (Item item : plan.problem().movable()) {
      Decision decision = moved.get(item.workload().id());
      if (decision != null) {
        int term =
            item.profile().terms().stream().map(Term::name).toList().indexOf(decision.term());
        layouts.put(
            item,
            plan.problem().layoutOf(item.workload(), decision.clusters()).under(Math.max(0, term)));
      }
    }
    return layouts;
  }

  /** Keeps what a plan has placed, and adds those that it strands, if all then have a layout. */
  private void startFrom(Evacuation.Solution result) {
    Map<Item, Layout> layouts = layouts(result);
    items.forEach(plan::lift);
    for (Item item : items) {
      Layout wanted = layouts.get(item);
      Layout layout = wanted == null ? null : plan.ledger().validate(item, wanted);
      if (layout != null) {
        plan.land(new Booking(item, layout));
      }
    }
    GrowthMoves moves = moves();
    if (!items.stream()
        .allMatch(item -> !options.progress().stopRequested() && moves.landIfLifted(item))) {
      plan.undo(0);
    }
    plan.commit();
  }

  private void lower() {
    int clusters = plan.problem().clusterIndex().size();
    Objective least =
        new Objective.OfPlan(
            Level.GROWTH, () -> Math.round(PRECISION * growth.size(IntStream.range(0, clusters))));
    Timefold.of(options.solver())
        .descend(
            new Subproblem(
                plan,
                items.stream().sorted(Comparator.comparingInt(Item::rank)).toList(),
                List.of(least),
                List.of(),
                effort -> moves(),
                (item, layout) -> null),
            options.progress()::stopRequested);
  }

  private GrowthMoves moves() {
    return new GrowthMoves(plan, growth, items, options.seed());
  }

  /** Enough for one cluster to take all the evictees and their groups. */
  private static Resources ample(FleetBeforeEviction fleetBefore, Evacuation.Solution result) {
    Set<WorkloadId> ids = result.stranded();
    result.evictees().forEach(evictee -> ids.add(evictee.id()));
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
