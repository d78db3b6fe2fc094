package dev.berth.engine.layout;

import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Demand;
import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.problem.Tariff;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.Arrays;
import java.util.BitSet;

/** What a lifted item's layout would cost in the rules' preferences, given where all others are. */
public final class PreferenceCost {
  /** Using all of a row's headroom costs this much. */
  private static final double FULL_GROWTH = 1e9;

  private final Ledger ledger;
  private final Supply supply;
  private final Tariff tariff;
  private final double[] added;

  /** Whether any cluster may be dearer than another, for any binding. */
  private final boolean balanced;

  private final BitSet growable = new BitSet();

  public PreferenceCost(Ledger ledger) {
    this.ledger = ledger;
    supply = ledger.problem().supply();
    Rulings rulings = ledger.problem().rulings();
    tariff = ledger.problem().tariff();
    added = new double[supply.resources().size()];
    balanced = tariff.any() || !rulings.fleetWide(Verdict.Balance.class).isEmpty();
    rulings
        .fleetWide(Verdict.Headroom.class)
        .forEach(
            each -> growable.set(ledger.problem().clusterIndex().indexOf(each.cluster().name())));
  }

  /** Whether a booked layout could suit the rules' preferences better, if others made way. */
  public boolean unmet(Item item, Layout layout) {
    return balanced
        || inSoftGroup(item)
        || LayoutCost.dislike(item, layout) > 0
        || reliesOnGrowth(item, layout);
  }

  /** A quick test that is false only if no layout with room suits the rules' preferences better. */
  public boolean mayBeBetterMet(Item item, Layout layout) {
    long worst = 0;
    long least = Long.MAX_VALUE;

    for (int cluster : layout.clusters()) {
      worst = Math.max(worst, item.profile().dislike(cluster));
      least = Math.min(least, item.profile().dislike(cluster));
    }
    if (balanced || least < worst || inSoftGroup(item) || reliesOnGrowth(item, layout)) {
      return true;
    }
    int chunk = item.smallestShare();
    for (int term = 0; worst > 0 && term < item.profile().terms().size(); term++) {
      for (int cluster : item.eligible(term)) {
        if (item.profile().dislike(cluster) < worst
            && (item.current().has(cluster) || ledger.totalsHold(item, cluster, chunk))) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether, once booked, the layout is on a cluster that has to grow in a resource it uses. */
  private boolean reliesOnGrowth(Item item, Layout layout) {
    boolean lifted = ledger.lifted(item);
    Demand demand = item.demand();
    for (int i = 0; i < layout.size(); i++) {
      for (int k = 0; growable.get(layout.clusters()[i]) && k < demand.resources().length; k++) {
        int row = supply.row(layout.clusters()[i], demand.resources()[k]);
        long unbooked = lifted ? Amounts.times(demand.amounts()[k], layout.units()[i]) : 0;
        if (growth(ledger.left(row) - unbooked, supply.headroom(row)) > 0) {
          return true;
        }
      }
    }
    return LayoutCost.podsOnFutureNodes(supply, layout) > 0;
  }

  private static boolean inSoftGroup(Item item) {
    for (int g = 0; g < item.groups().size(); g++) {
      if (!item.groups().get(g).hard()) {
        return true;
      }
    }
    return false;
  }

  /** The cost of a capacity row of which only {@code left} remains. */
  private static long growth(long left, long headroom) {
    return headroom == 0 || left >= headroom
        ? 0
        : (long) Math.ceil(FULL_GROWTH * (headroom - left) / headroom);
  }

  /** Rounded row by row, so that a plan costs the same in whatever order it was booked. */
  private long imbalance(int row, double used) {
    return Math.round(supply.balance(row) * used * used);
  }

  /** To rank clusters: a cluster that would have to grow comes after all that would not. */
  public double costOfUnit(Item item, int cluster) {
    if (!balanced && !growable.get(cluster) && !inSoftGroup(item)) {
      return (double) item.profile().dislike(cluster)
          * Math.max(1, item.divided() ? 1 : item.units());
    }
    boolean whole = !item.divided() || (tariff.any() && item.maxClusters() == 1);
    Layout probe = Layout.single(cluster, Math.max(1, whole ? item.units() : 1), 0);
    return (double) total(item, probe) + (growth(item, probe) > 0 ? tariff.any() ? 4e18 : 1e15 : 0);
  }

  public long growth(Item item, Layout layout) {
    long sum = 0;
    Demand demand = item.demand();
    for (int i = 0; i < layout.size() && !item.profile().waived(); i++) {
      for (int k = 0; k < demand.resources().length; k++) {
        int row = supply.row(layout.clusters()[i], demand.resources()[k]);
        long after = ledger.left(row) - Amounts.times(demand.amounts()[k], layout.units()[i]);
        sum += growth(after, supply.headroom(row)) - growth(ledger.left(row), supply.headroom(row));
      }
    }
    return sum + LayoutCost.podsOnFutureNodes(supply, layout);
  }

  /** All that the rules put a cost on, as {@link Tariff#scaled} counts it. */
  public long total(Item item, Layout layout) {
    if (!tariff.any()) {
      return preferences(item, layout);
    }
    long sum =
        tariff.scaled(preferences(item, layout) / 1000.0)
            + tariff.scaled(tariff.of(item, layout))
            + ledger.penalties().of(item, layout);
    for (int i = 0; i < layout.size(); i++) {
      int cluster = layout.clusters()[i];
      if (tariff.surcharges(cluster).length > 0) {
        Arrays.fill(added, 0);
        sum -= tariff.scaled(tariff.surcharge(ledger, cluster, added));
        Demand demand = item.demandOn(cluster);
        for (int k = 0; k < demand.resources().length; k++) {
          added[demand.resources()[k]] =
              (double) demand.amounts()[k] * item.unitsBooked(cluster, layout.units()[i]);
        }
        sum += tariff.scaled(tariff.surcharge(ledger, cluster, added));
      }
    }
    return sum;
  }

  /** Cluster preferences, soft groups and balance together, in thousandths. */
  private long preferences(Item item, Layout layout) {
    long sum = LayoutCost.dislike(item, layout);
    for (Group group : item.groups()) {
      sum += group.hard() ? 0 : ledger.groups().friction(item, layout, group);
    }
    Demand demand = item.demand();
    for (int i = 0; i < layout.size(); i++) {
      for (int k = 0; k < demand.resources().length; k++) {
        int row = supply.row(layout.clusters()[i], demand.resources()[k]);
        if (supply.balance(row) != 0) {
          double used = (double) (supply.allocatable(row) - ledger.free(row));
          sum +=
              imbalance(row, used + (double) demand.amounts()[k] * layout.units()[i])
                  - imbalance(row, used);
        }
      }
    }
    return sum;
  }
}
