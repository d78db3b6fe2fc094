package dev.berth.engine.rebalance;

import dev.berth.engine.constraint.Obstacles;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import java.util.BitSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** A goal that finds fault with single bindings: drain, failback and fix-drift. */
final class RepairObjective implements Objective {
  private static final long TERM = 1L << 32;

  private final WorkingPlan working;
  private final Fitting fitting;
  private final String goal;
  private final String drained;
  private final String measure;
  private final Relocator.Latitude latitude;
  private final Predicate<Item> faulty;
  private final IncrementalSum tally;

  private RepairObjective(
      WorkingPlan working,
      Fitting fitting,
      Goal goal,
      String measure,
      Relocator.Latitude latitude,
      Predicate<Item> faulty,
      IncrementalSum.Cost cost) {
    this.working = working;
    this.fitting = fitting;
    this.goal = goal.toString();
    drained = goal.argument();
    this.measure = measure;
    this.latitude = latitude;
    this.faulty = item -> !item.finished() && faulty.test(item);
    tally = IncrementalSum.on(working, cost);
  }

  /** The stage's rulings deny the cluster, so every valid layout is off it. */
  static RepairObjective drain(WorkingPlan working, Fitting fitting, Goal goal) {
    int cluster = working.problem().clusterIndex().indexOf(goal.argument());
    IncrementalSum.Cost cost =
        (item, layout) ->
            item.workload().hasPlacement()
                    && layout.has(cluster)
                    && !working.limits().finishedOn(item, cluster)
                ? 1
                : 0;
    return new RepairObjective(
        working,
        fitting,
        goal,
        "bindings on " + goal.argument(),
        Relocator.Latitude.ANY,
        item -> cost.of(item, working.layout(item)) > 0,
        cost);
  }

  static RepairObjective failback(WorkingPlan working, Fitting fitting, Goal goal) {
    return new RepairObjective(
        working,
        fitting,
        goal,
        "bindings on a fallback",
        Relocator.Latitude.NO_LATER,
        item -> !working.pending(item) && fallback(item, working.layout(item)) > 0,
        RepairObjective::fallback);
  }

  /** Every layout that the search books is valid, so only what has not moved can have drifted. */
  static RepairObjective drift(WorkingPlan working, Fitting fitting, Goal goal) {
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
          boolean found = !new Obstacles(working.ledger(), item).drift(item.current()).isEmpty();
          working.ledger().land(item, layout);
          return found;
        };
    BitSet atFirst = new BitSet();
    working.problem().items().stream().filter(drifted).forEach(item -> atFirst.set(item.index()));
    return new RepairObjective(
        working,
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
    int term = WorkingPlan.term(item, layout);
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
  public String measure() {
    return measure;
  }

  @Override
  public double figure() {
    return (double) working.problem().items().stream().filter(faulty).count();
  }

  @Override
  public double cost() {
    return (double) tally.sum();
  }

  @Override
  public List<Item> remaining(boolean limited) {
    return working.problem().items().stream().filter(faulty).toList();
  }

  @Override
  public String obstacle() {
    return "no cluster that it may go to has room for it, even if others move";
  }

  @Override
  public boolean concerns(Cluster cluster) {
    return drained.isEmpty() || drained.equals(cluster.name());
  }

  @Override
  public void pursue(MoveAcceptor acceptor) {
    for (List<Item> component : faults()) {
      MoveAcceptor.Trial trial = acceptor.begin();
      long before = tally.sum();
      acceptor.settle(trial, fitting.adopt(component, item -> goal) && tally.sum() < before);
    }
    for (List<Item> component : faults()) {
      // Mending one member of a group often mends its peers.
      for (Item member : component) {
        List<Item> items = component.stream().filter(faulty).toList();
        if (!acceptor.stop()
            && faulty.test(member)
            && !(member.equals(items.get(0)) && mend(items, acceptor))
            && items.size() > 1) {
          mend(List.of(member), acceptor);
        }
      }
    }
  }

  private List<List<Item>> faults() {
    return fitting.byComponent(
        working.problem().movable().stream().filter(working::mobile).filter(faulty));
  }

  private boolean mend(List<Item> items, MoveAcceptor acceptor) {
    MoveAcceptor.Trial trial = acceptor.begin();
    long before = tally.sum();
    BooleanSupplier better =
        () ->
            (tally.sum() < before || items.stream().noneMatch(faulty))
                && items.stream().anyMatch(working::changed)
                && acceptor.allows(trial);
    return acceptor.settle(
        trial, fitting.fit(items, latitude, goal, EjectionChains.Style.SPARING, better));
  }
}
