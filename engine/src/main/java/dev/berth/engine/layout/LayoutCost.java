package dev.berth.engine.layout;

import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.NodeAssignment;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Spread;
import dev.berth.engine.problem.Supply;
import java.util.Objects;

/**
 * How good one item's layout is on each count that does not depend on the others. Lower is better.
 */
public final class LayoutCost {
  /** Any spill into an overflow tier weighs more than fewer copies. */
  private static final long SPILL = 10_000;

  private static final long TERM = 1_000_000_000L;
  private static final long TIER = 1_000_000L;

  private LayoutCost() {}

  /** The clusters that a fan-out leaves out, or the replicas that a partial placement does. */
  public static long shortfall(Item item, Layout layout) {
    if (item.fanOut() && (layout.placed() || item.role() == Item.Role.GROWING)) {
      int term = layout.placed() ? layout.term() : Problem.termOfCurrent(item);
      // An earlier term is better even if it is the less complete.
      return (long) term * item.profile().terms().get(0).tiers().length
          + item.eligible(term).length
          - layout.size();
    }
    return layout.placed() && item.divided() ? item.units() - layout.total() : 0;
  }

  /** A later term, then later overflow tiers, then a duplicate's groups short of its maximum. */
  public static long rank(Item item, Layout layout) {
    if (!layout.placed() || layout.size() == 0 || item.fanOut()) {
      return 0;
    }
    byte[] tiers = item.profile().terms().get(layout.term()).tiers();
    long spilled = 0;
    for (int i = 0; i < layout.size(); i++) {
      spilled += (long) Math.max(0, tiers[layout.clusters()[i]]) * layout.units()[i];
    }
    long rank =
        layout.term() * TERM
            + (spilled == 0
                ? 0
                : SPILL + (long) Math.ceil((double) TIER * spilled / layout.total()));
    if (!item.divided()) {
      rank +=
          Math.max(
              0, Math.min(item.maxClusters(), item.eligible(layout.term()).length) - layout.size());
      for (Spread spread : item.profile().spreads()) {
        if (spread.limited() && !spread.domains().singly()) {
          rank +=
              Math.max(
                  0,
                  Math.min(spread.max(), tiers.length)
                      - spread.domains().reachedBy(layout.clusters()));
        }
      }
    }
    return rank;
  }

  /** Running units that leave their cluster. A copy that runs no pods counts as one. */
  public static long moved(Item item, Layout layout) {
    Layout current = item.current();
    long moved = 0;
    for (int i = 0; i < current.size(); i++) {
      int cluster = current.clusters()[i];
      moved +=
          layout.has(cluster)
              ? Math.max(0, current.units()[i] - layout.unitsOn(cluster))
              : Math.max(1, current.units()[i]);
    }
    return moved;
  }

  public static long dislike(Item item, Layout layout) {
    long sum = 0;
    for (int i = 0; i < layout.size() && item.profile().hasPreferences(); i++) {
      sum =
          Amounts.plus(
              sum,
              Amounts.times(
                  item.profile().dislike(layout.clusters()[i]), Math.max(1, layout.units()[i])));
    }
    return sum;
  }

  public static long podsOnFutureNodes(Supply supply, Layout layout) {
    long pods = 0;
    for (NodeAssignment seat : layout.seats()) {
      pods +=
          Objects.requireNonNull(supply.pool(seat.cluster())).original(seat.node()) < 0
              ? seat.count()
              : 0;
    }
    return pods;
  }

  /** The units, and the clusters, that one of two layouts has and the other lacks. */
  public static long distance(Layout one, Layout other) {
    long distance = one.term() == other.term() ? 0 : 1;
    for (int i = 0; i < one.size(); i++) {
      distance +=
          Math.abs((long) one.units()[i] - other.unitsOn(one.clusters()[i]))
              + (other.has(one.clusters()[i]) ? 0 : 1);
    }
    for (int i = 0; i < other.size(); i++) {
      distance += one.has(other.clusters()[i]) ? 0 : other.units()[i] + 1L;
    }
    return distance;
  }
}
