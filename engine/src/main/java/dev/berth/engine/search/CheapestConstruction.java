package dev.berth.engine.search;

import dev.berth.engine.cost.Bill;
import dev.berth.engine.cost.Cheapest;
import dev.berth.engine.cost.Freedom;
import dev.berth.engine.layout.LayoutCost;
import dev.berth.engine.layout.PreferenceCost;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.LayoutRows;
import dev.berth.engine.problem.Ledger;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;

/** Lays the placed bindings out again where the relaxation's prices say that they cost least. */
final class CheapestConstruction {
  private final Round.Setting setting;
  private final Ledger ledger;
  private final Layout[] before;

  CheapestConstruction(Round.Setting setting) {
    this.setting = setting;
    ledger = setting.ledger();
    before = ledger.snapshot();
  }

  /** Leaves the ledger as it was unless all are placed again, as well and for less. */
  void run(Cheapest cheapest) {
    List<Item> items = ledger.problem().movable().stream().filter(this::takesPart).toList();
    if (items.size() < 2) {
      return;
    }
    List<Cheapest.Target> targets =
        cheapest.targets(
            ledger,
            item -> takesPart(item) ? Freedom.PLACED : Freedom.FIXED,
            this::asEarly,
            0,
            false,
            setting.random());
    double cost = new Bill(ledger).total();
    long[] ranks = ranks(items);
    items.forEach(ledger::lift);
    for (Cheapest.Target target : targets) {
      for (Item item : target.items()) {
        Layout layout = ledger.validate(item, item.wholeOn(target.cluster()));
        if (layout != null) {
          ledger.land(item, layout);
        }
      }
    }
    boolean all = !targets.isEmpty() && placeTheRest(items);
    if (!all || Arrays.compare(ranks(items), ranks) > 0 || new Bill(ledger).total() >= cost) {
      ledger.restore(before);
    }
  }

  /**
   * One that finds no room goes back to its old layout, and those that have come in its way look
   * again.
   */
  private boolean placeTheRest(List<Item> items) {
    Deque<Item> homeless =
        items.stream().filter(ledger::lifted).collect(Collectors.toCollection(ArrayDeque::new));
    for (int turns = 0; !homeless.isEmpty(); turns++) {
      Item item = homeless.remove();
      Layout old = before[item.rank()].seated(List.of());
      Layout layout = setting.descent().best(item, null);
      for (int i = items.size() - 1; layout == null && i >= 0; i--) {
        Item other = items.get(i);
        if (!ledger.lifted(other)
            && !ledger.layout(other).sameAs(before[other.rank()])
            && inTheWay(other, item, old)) {
          ledger.lift(other);
          homeless.add(other);
          layout = ledger.validate(item, old);
        }
      }
      if (layout == null || turns > 2 * items.size()) {
        return false;
      }
      ledger.land(item, layout);
    }
    return true;
  }

  private boolean inTheWay(Item other, Item item, Layout wanted) {
    int row = ledger.overdrawnRow(item, wanted);
    if (row < 0) {
      return ledger.groups().accepts(item, wanted)
          ? Arrays.stream(wanted.clusters()).anyMatch(ledger.layout(other)::has)
          : !Collections.disjoint(item.groups(), other.groups());
    }
    boolean[] takes = {false};
    LayoutRows.forEach(
        ledger.problem().supply(),
        other,
        ledger.layout(other),
        (each, amount) -> takes[0] |= each == row && amount > 0);
    return takes[0];
  }

  private boolean takesPart(Item item) {
    return item.fitsOneCluster()
        && before[item.rank()].placed()
        && LayoutCost.shortfall(item, before[item.rank()]) == 0;
  }

  /** An earlier affinity term comes before any cost. */
  private boolean asEarly(Item item, int cluster) {
    return setting.reference().rank(item, item.wholeOn(cluster))
        <= setting.reference().rank(item, before[item.rank()]);
  }

  /** What the items cost on the levels above the rules' costs. */
  private long[] ranks(List<Item> items) {
    PreferenceCost preferences = new PreferenceCost(ledger);
    long[] sums = new long[3];
    for (Item item : items) {
      Layout layout = ledger.lift(item);
      sums[0] += setting.reference().shortfall(item, layout);
      sums[1] += preferences.growth(item, layout);
      sums[2] += setting.reference().rank(item, layout);
      ledger.land(item, layout);
    }
    return sums;
  }
}
