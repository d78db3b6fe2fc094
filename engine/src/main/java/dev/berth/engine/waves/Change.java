package dev.berth.engine.waves;

import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.LayoutRows;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verdict.Verdict;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/**
 * One item's way from what it runs now to a new layout, with what that does to the ledger's rows.
 *
 * @param amounts what it takes of each of {@code rows}; negative where it gives room back
 * @param dips whether it runs short for a while in whatever order the moves are made
 */
public record Change(Item item, Layout to, int[] rows, long[] amounts, boolean dips) {

  public static Change of(Problem problem, Item item, Layout to) {
    Map<Integer, Long> taken = new TreeMap<>();
    LayoutRows.forEach(
        problem.supply(), item, to, (row, amount) -> taken.merge(row, amount, Amounts::plus));
    LayoutRows.forEach(
        problem.supply(),
        item,
        item.current(),
        (row, amount) -> taken.merge(row, -amount, Amounts::plus));
    taken.values().removeIf(amount -> amount == 0);
    return new Change(
        item,
        to,
        taken.keySet().stream().mapToInt(Integer::intValue).toArray(),
        taken.values().stream().mapToLong(Long::longValue).toArray(),
        dips(item, to, problem.rulings().binds(item.workload(), Verdict.StopFirst.class)));
  }

  /** Whether the layout gives the item other clusters or counts than it has. */
  public static boolean differs(Item item, Layout layout) {
    Layout current = item.current();
    return !Arrays.equals(layout.clusters(), current.clusters())
        || !Arrays.equals(layout.units(), current.units())
        || (layout.placed() && current.size() < item.workload().clusters().size());
  }

  public static boolean dips(Item item, Layout to, boolean stopsFirst) {
    Layout from = item.current();
    if (from.size() == 0) {
      return false;
    }
    if (!to.placed() || (item.divided() && to.total() < Math.min(from.total(), item.units()))) {
      return true;
    }
    return stopsFirst && leaves(from, to) && leaves(to, from);
  }

  /** Whether some cluster loses its copy or replicas. */
  public static boolean leaves(Layout from, Layout to) {
    for (int i = 0; i < from.size(); i++) {
      if (!to.has(from.clusters()[i]) || to.unitsOn(from.clusters()[i]) < from.units()[i]) {
        return true;
      }
    }
    return false;
  }

  /** Whether the change loses the item's progress. Scaling where it runs does not. */
  public static boolean restarts(Item item, Layout from, Layout to) {
    return item.restarts() && leaves(from, to) && (leaves(to, from) || to.size() < from.size());
  }

  public boolean preempted() {
    return !to.placed();
  }

  public boolean frees() {
    return item.current().size() > 0;
  }

  public long amountOf(int row) {
    int at = Arrays.binarySearch(rows, row);
    return at < 0 ? 0 : amounts[at];
  }
}
