package dev.berth.engine.rebalance;

import dev.berth.engine.constraint.Obstacles;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.objective.BindingCost;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.search.MoveFactory;
import java.util.BitSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/** A goal that finds fault with single bindings: drain, failback and fix-drift. */
final class RepairObjective extends GoalObjective {
  private static final long TERM = 1L << 32;

  private final String drained;
  private final Relocator.Latitude latitude;
  private final Predicate<Item> faulty;
  private final LongSupplier cost;

  private RepairObjective(
      Fitting fitting,
      Goal goal,
      String measure,
      Relocator.Latitude latitude,
      Predicate<Item> faulty,
      BindingCost cost) {
    super(
        fitting,
        goal,
        measure,
        "no cluster that it may go to has room for it, even if others move");
    drained = goal.argument();
    this.latitude = latitude;
    this.faulty = item -> !item.finished() && faulty.test(item);
    this.cost = working.track(cost);
  }

  /** The rebalance's scope denies the cluster, so every valid layout is off it. */
  static RepairObjective drain(Fitting fitting, Goal goal) {
    RebalancePlan working = fitting.working();
    int cluster = working.problem().clusterIndex().indexOf(goal.argument());
    BindingCost cost =
        (item, layout) ->
            item.workload().hasPlacement()
                    && layout.has(cluster)
                    && !working.limits().finishedOn(item, cluster)
                ? 1
                : 0;
    return new RepairObjective(
        fitting,
        goal,
        "bindings on " + goal.argument(),
        Relocator.Latitude.ANY,
        item -> cost.of(item, working.layout(item)) > 0,
        cost);
  }

  static RepairObjective failback(Fitting fitting, Goal goal) {
    RebalancePlan working = fitting.working();
    return new RepairObjective(
        fitting,
        goal,
        "bindings on a fallback",
        Relocator.Latitude.NO_LATER,
        item -> !working.pending(item) && fallback(item, working.layout(item)) > 0,
        RepairObjective::fallback);
  }

  /** Every layout that the search books is valid, so only what has not moved can have drifted. */
  static RepairObjective drift(Fitting fitting, Goal goal) {
    RebalancePlan working = fitting.working();
    Predicate<Item> drifted =
        item -> {
          if (!item.workload().hasPlacement()
              || !item.workload().running()
              || working.changed(item)
              || working.layout(item).placed()
              || working.pending(item)) {
            return false;
          }
          Layout layout = working.ledger().lift(item);
          boolean found =
              !new Obstacles(working.ledger(), item).driftWithinCaps(item.current()).isEmpty();
          working.ledger().land(item, layout);
          return found;
        };
    BitSet atFirst = new BitSet();
    working.problem().items().stream().filter(drifted).forEach(item -> atFirst.set(item.index()));
    return new RepairObjective(
        fitting,
        goal,
        "bindings adrift",
        Relocator.Latitude.ANY,
        drifted,
        (item, layout) -> atFirst.get(item.index()) && !layout.placed() ? 1 : 0);
  }

  /** A later term, and then the units in overflow tiers. */
  private static long fallback(Item item, Layout layout) {
    if (layout.size() == 0) {
      return 0;
    }
    int term = item.termOf(layout);
    long cost = term * TERM;
    for (int i = 0; i < layout.size() && !item.fanOut(); i++) {
      cost +=
          item.profile().terms().get(term).tiers()[layout.clusters()[i]] > 0
              ? layout.units()[i]
              : 0;
    }
    return cost;
  }

  @Override
  long cost() {
    return cost.getAsLong();
  }

  @Override
  List<Item> remaining(boolean limited) {
    return working.problem().items().stream().filter(faulty).toList();
  }

  @Override
  boolean concerns(Cluster cluster) {
    return drained.isEmpty() || drained.equals(cluster.name());
  }

  @Override
  void pursue(Rounds rounds) {
    rounds.descend(
        cost,
        MoveFactory.inTurn(
            MoveFactory.each(
                this::faults, items -> MoveFactory.of(() -> fitting.adopt(items, item -> goal))),
            MoveFactory.each(
                this::faults,
                items -> MoveFactory.each(() -> items, member -> mendings(items, member, rounds))),
            MoveFactory.of(() -> mendJoined(rounds))));
  }

  /** Those that require each other can leave a domain only in one step. */
  private boolean mendJoined(Rounds rounds) {
    List<Item> items =
        working.problem().movable().stream()
            .filter(item -> !item.joined().isEmpty() && working.mobile(item) && faulty.test(item))
            .toList();
    long before = cost();
    return items.size() > 1
        && relocator.relay(items, latitude, goal)
        && cost() < before
        && items.stream().allMatch(working::changed)
        && rounds.allow();
  }

  private List<List<Item>> faults() {
    return working.byComponent(
        working.problem().movable().stream().filter(working::mobile).filter(faulty));
  }

  /** With its group, or else alone. Mending one member often mends its peers. */
  private MoveFactory mendings(List<Item> component, Item member, Rounds rounds) {
    List<Item> items = component.stream().filter(faulty).toList();
    return MoveFactory.of(
        () -> items.indexOf(member) == 0 && mend(items, rounds),
        () -> items.size() > 1 && faulty.test(member) && mend(List.of(member), rounds));
  }

  private boolean mend(List<Item> items, Rounds rounds) {
    long before = cost();
    BooleanSupplier mended =
        () -> cost() < before && items.stream().anyMatch(working::changed) && rounds.allow();
    BooleanSupplier attempt = () -> fitting.fit(items, new Fitting.Request(latitude, goal, mended));
    Item first = items.get(0);
    // Its groups excuse it where it is, so nothing else would take it from there.
    return (!first.joined().isEmpty()
            && relocator.without(
                cluster -> working.ledger().groups().leavesAdrift(first, cluster), attempt))
        || attempt.getAsBoolean();
  }
}
