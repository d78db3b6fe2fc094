package dev.berth.engine.search;

import dev.berth.engine.cost.Bill;
import dev.berth.engine.cost.Cheapest;
import dev.berth.engine.cost.Freedom;
import dev.berth.engine.layout.LayoutCost;
import dev.berth.engine.layout.PreferenceCost;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import java.util.Arrays;
import java.util.List;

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
  void run() {
    List<Item> items = ledger.problem().movable().stream().filter(this::takesPart).toList();
    if (items.size() < 2) {
      return;
    }
    List<Cheapest.Target> targets =
        Cheapest.whole(
                ledger,
                item -> takesPart(item) ? Freedom.PLACED : Freedom.FIXED,
                this::asEarly,
                0,
                setting.stop())
            .targets(setting.random());
    double cost = new Bill(ledger).total();
    long[] ranks = ranks(items);
    items.forEach(ledger::lift);
    for (Cheapest.Target target : targets) {
      for (Item item : target.items()) {
        Layout layout = ledger.validate(item, whole(item, target.cluster()));
        if (layout != null) {
          ledger.land(item, layout);
        }
      }
    }
    boolean all = !targets.isEmpty();
    for (Item item : items) {
      if (ledger.lifted(item)) {
        Layout layout = all ? setting.descent().best(item, null) : null;
        all = layout != null;
        ledger.land(item, layout == null ? item.current() : layout);
      }
    }
    if (!all || Arrays.compare(ranks(items), ranks) > 0 || new Bill(ledger).total() >= cost) {
      ledger.restore(before);
    }
  }

  private boolean takesPart(Item item) {
    return item.fitsOneCluster()
        && before[item.rank()].placed()
        && LayoutCost.shortfall(item, before[item.rank()]) == 0;
  }

  /** An earlier affinity term comes before any cost. */
  private boolean asEarly(Item item, int cluster) {
    return setting.reference().rank(item, whole(item, cluster))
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

  private static Layout whole(Item item, int cluster) {
    return Layout.single(cluster, item.units(), LoneOptions.termFor(item, cluster));
  }
}
