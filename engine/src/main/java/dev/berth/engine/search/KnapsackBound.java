package dev.berth.engine.search;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Supply;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;

/**
 * Uses the prices that showed one tier to be full for every other tier, in one pass. At any prices,
 * what a valid plan places costs no more than all rows are worth.
 */
final class KnapsackBound {
  /** By tier, the least that placing each binding adds to the cost, ascending. */
  private final double[][] costs;

  private final double worth;
  private final boolean[] full;
  private int[] judged = {};

  KnapsackBound(
      Problem problem, LoneOptions loneOptions, Predicate<Item> placeable, double[] prices) {
    Supply supply = problem.supply();
    double sum = 0;
    for (int row = 0; row < prices.length; row++) {
      // Rounding must never turn a binding away.
      sum += prices[row] * loneOptions.room(row) * (1 + 1e-9);
    }
    DoubleStream.Builder[] byTier = new DoubleStream.Builder[problem.priorities().size()];
    Arrays.setAll(byTier, tier -> DoubleStream.builder());
    Map<LoneOptions.Prospect, Double> cheapest = new IdentityHashMap<>();
    for (Item item : problem.movable()) {
      IntToDoubleFunction unit =
          cluster ->
              RowPrices.price(
                  supply,
                  item.leastDemand(),
                  item.limits(),
                  item.profile().waived(),
                  cluster,
                  prices);
      double placed =
          cheapest.computeIfAbsent(
              loneOptions.of(item),
              own -> own.need() * Arrays.stream(own.reachable()).mapToDouble(unit).min().orElse(0));
      double staying =
          Arrays.stream(item.current().clusters())
              .mapToDouble(cluster -> unit.applyAsDouble(cluster) * item.current().unitsOn(cluster))
              .sum();
      sum -= placeable.test(item) ? Math.min(staying, placed) : staying;
      if (placeable.test(item)) {
        byTier[item.tier()].add(Math.max(0, placed - staying));
      }
    }
    worth = sum;
    costs =
        Arrays.stream(byTier).map(each -> each.build().sorted().toArray()).toArray(double[][]::new);
    full = new boolean[costs.length];
  }

  /** Whether it is proved that no more of the tier fit, while each higher one keeps its count. */
  @SuppressWarnings("ReferenceEquality") // A score's counts never change.
  boolean full(int tier, TierScore score) {
    if (judged != score.placed()) {
      judged = score.placed();
      double left = worth;
      for (int each = 0; each < costs.length; each++) {
        left -= Arrays.stream(costs[each], 0, judged[each]).sum();
        full[each] =
            judged[each] == costs[each].length || costs[each][judged[each]] > Math.max(0, left);
      }
    }
    return full[tier];
  }
}
