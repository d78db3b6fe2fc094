package dev.berth.engine.rebalance;

import dev.berth.engine.explain.Drift;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import java.util.BitSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** A goal that finds fault with single bindings: drain, failback and fix-drift. */
final class Mending implements Pursuit {
  private static final long TERM = 1L << 32;

  private final Board board;
  private final Fitting fitting;
  private final String goal;
  private final String drained;
  private final String measure;
  private final Relocator.Latitude latitude;
  private final Predicate<Item> faulty;
  private final Tally tally;

  private Mending(
      Board board,
      Fitting fitting,
      Goal goal,
      String measure,
      Relocator.Latitude latitude,
      Predicate<Item> faulty,
      Tally.Cost cost) {
    this.board = board;
    this.fitting = fitting;
    this.goal = goal.toString();
    drained = goal.argument();
    this.measure = measure;
    this.latitude = latitude;
    this.faulty = item -> !item.finished() && faulty.test(item);
    tally = Tally.on(board, cost);
  }

  /** The stage's rulings deny the cluster, so every valid layout is off it. */
  static Mending drain(Board board, Fitting fitting, Goal goal) {
    int cluster = board.problem().geography().indexOf(goal.argument());
    Tally.Cost cost =
        (item, layout) ->
            item.workload().hasPlacement()
                    && layout.has(cluster)
                    && !board.limits().finishedOn(item, cluster)
                ? 1
                : 0;
    return new Mending(
        board,
        fitting,
        goal,
        "bindings on " + goal.argument(),
        Relocator.Latitude.ANY,
        item -> cost.of(item, board.layout(item)) > 0,
        cost);
  }

  static Mending failback(Board board, Fitting fitting, Goal goal) {
    return new Mending(
        board,
        fitting,
        goal,
        "bindings on a fallback",
        Relocator.Latitude.NO_LATER,
        item -> !board.pending(item) && fallback(item, board.layout(item)) > 0,
        Mending::fallback);
  }

  /** Every layout that the search books is valid, so only what has not moved can have drifted. */
  static Mending drift(Board board, Fitting fitting, Goal goal) {
    Predicate<Item> drifted =
        item -> {
          if (!item.workload().hasPlacement()
              || !item.workload().running()
              || board.changed(item)
              || board.layout(item).placed()
              || board.pending(item)) {
            return false;
          }
          Layout layout = board.ledger().lift(item);
          boolean found = !Drift.of(board.ledger(), item).isEmpty();
          board.ledger().land(item, layout);
          return found;
        };
    BitSet atFirst = new BitSet();
    board.problem().items().stream().filter(drifted).forEach(item -> atFirst.set(item.index()));
    return new Mending(
        board,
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
    int term = Board.term(item, layout);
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
    return (double) board.problem().items().stream().filter(faulty).count();
  }

  @Override
  public double cost() {
    return (double) tally.sum();
  }

  @Override
  public List<Item> remaining(boolean limited) {
    return board.problem().items().stream().filter(faulty).toList();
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
  public void pursue(Referee referee) {
    for (List<Item> party : faults()) {
      Referee.Trial trial = referee.begin();
      long before = tally.sum();
      referee.settle(trial, fitting.adopt(party, item -> goal) && tally.sum() < before);
    }
    for (List<Item> party : faults()) {
      // Mending one member of a group often mends its peers.
      for (Item member : party) {
        List<Item> items = party.stream().filter(faulty).toList();
        if (!referee.stop()
            && faulty.test(member)
            && !(member.equals(items.get(0)) && mend(items, referee))
            && items.size() > 1) {
          mend(List.of(member), referee);
        }
      }
    }
  }

  private List<List<Item>> faults() {
    return fitting.byParty(board.problem().movable().stream().filter(board::mobile).filter(faulty));
  }

  private boolean mend(List<Item> items, Referee referee) {
    Referee.Trial trial = referee.begin();
    long before = tally.sum();
    BooleanSupplier better =
        () ->
            (tally.sum() < before || items.stream().noneMatch(faulty))
                && items.stream().anyMatch(board::changed)
                && referee.allows(trial);
    return referee.settle(trial, fitting.fit(items, latitude, goal, Ejector.Style.SPARING, better));
  }
}
