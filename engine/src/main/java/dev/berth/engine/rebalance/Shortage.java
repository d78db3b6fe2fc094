package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.LayoutRows;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.Supply;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** The rows that some layouts overdraw, and by how much. */
public record Shortage(Supply supply, int[] rows, long[] amounts) {

  public static Shortage of(RebalancePlan working, List<Item> items) {
    Supply supply = working.supply();
    BitSet overdrawn = new BitSet();
    for (Item item : items) {
      LayoutRows.forEach(
          supply,
          item,
          working.layout(item),
          (row, amount) -> overdrawn.set(row, working.ledger().left(row) < 0));
    }
    int[] rows = overdrawn.stream().toArray();
    return new Shortage(
        supply, rows, Arrays.stream(rows).mapToLong(row -> -working.ledger().left(row)).toArray());
  }

  public boolean none() {
    return rows.length == 0;
  }

  boolean ofExceededCap() {
    return Arrays.stream(rows).anyMatch(row -> supply.exceeded(row) > 0);
  }

  /** Adds, row by row, the share of the shortage that the item's units on the cluster hold. */
  void addRelief(Item item, int cluster, int units, double[] relief) {
    if (rows[rows.length - 1] < supply.capacityRows()) {
      int first = supply.row(cluster, 0);
      for (int at = 0; at < rows.length && !item.profile().waived(); at++) {
        relief[at] +=
            (double) item.demand().amountOf(rows[at] - first) * units / (double) amounts[at];
      }
      return;
    }
    LayoutRows.forEach(
        supply,
        item,
        cluster,
        units,
        (row, amount) -> {
          int at = Arrays.binarySearch(rows, row);
          if (at >= 0) {
            relief[at] += (double) amount / (double) amounts[at];
          }
        });
  }

  /** The mean share of the rows that the relief mends. */
  static double mended(double[] relief) {
    double sum = 0;
    for (double share : relief) {
      sum += Math.min(1, share);
    }
    return sum / relief.length;
  }

  /** From 0 to 1, how much room it frees beyond the shortage. */
  static double surplus(double[] relief) {
    double least = Double.MAX_VALUE;
    for (double share : relief) {
      least = Math.min(least, share);
    }
    return least <= 1 ? 0 : 1 - 1 / least;
  }

  /** The clusters on which leaving could help: those that are short, or under a limit that is. */
  BitSet clusters(List<Item> items, int count) {
    BitSet clusters = new BitSet();
    for (int row : rows) {
      if (row < supply.capacityRows()) {
        clusters.set(row / supply.resources().size());
      }
    }
    for (Limit limit : limits(items)) {
      IntStream.range(0, count).filter(limit::covers).forEach(clusters::set);
    }
    return clusters;
  }

  /** The items' limits that are overdrawn. */
  public List<Limit> limits(List<Item> items) {
    return rows[rows.length - 1] < supply.capacityRows()
        ? List.of()
        : items.stream()
            .flatMap(item -> item.limits().all().stream())
            .distinct()
            .filter(
                limit ->
                    IntStream.range(0, supply.resources().size())
                        .anyMatch(resource -> Arrays.binarySearch(rows, limit.row(resource)) >= 0))
            .toList();
  }
}
