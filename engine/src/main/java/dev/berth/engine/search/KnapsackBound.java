package dev.berth.engine.search;

import dev.berth.engine.bound.RowPrices;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Supply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Uses the prices that showed one tier to be full for every other tier, in one pass. At any prices,
 * what a valid plan places costs no more than all rows are worth.
 */
final class KnapsackBound {
  /** By tier, the least that placing each binding adds to the cost, ascending. */
  private final double[][] costs;

  /**
   * By tier, the copies or replicas beyond its least that each has when it misses none, ascending.
   */
  private final long[][] extras;

  /** By tier, the least that one of those costs. */
  private final double[] extraCosts;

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
    record Claim(double cost, long extra) {}
    Map<Integer, List<Claim>> byTier = new HashMap<>();
    extraCosts = new double[problem.priorities().size()];
    Arrays.fill(extraCosts, Double.MAX_VALUE);
    IdentityHashMap<LoneOptions.ItemOptions, Double> cheapest = new IdentityHashMap<>();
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
      double each =
          cheapest.computeIfAbsent(
              loneOptions.of(item),
              own -> Arrays.stream(own.reachable()).mapToDouble(unit).min().orElse(0));
      double placed = each * loneOptions.of(item).need();
      double staying =
          Arrays.stream(item.current().clusters())
              .mapToDouble(cluster -> unit.applyAsDouble(cluster) * item.current().unitsOn(cluster))
              .sum();
      sum -= placeable.test(item) ? Math.min(staying, placed) : staying;
      if (placeable.test(item)) {
        long extra = extra(item, loneOptions.completeness());
        byTier
            .computeIfAbsent(item.tier(), tier -> new ArrayList<>())
            .add(new Claim(Math.max(0, placed - staying), extra));
        if (extra > 0) {
          extraCosts[item.tier()] =
              Math.min(extraCosts[item.tier()], item.fanOut() ? placed : each);
        }
      }
    }
    worth = sum;
    full = new boolean[extraCosts.length];
    costs = new double[full.length][];
    extras = new long[full.length][];
    for (int tier = 0; tier < full.length; tier++) {
      List<Claim> claims = byTier.getOrDefault(tier, List.of());
      costs[tier] = claims.stream().mapToDouble(Claim::cost).sorted().toArray();
      extras[tier] = claims.stream().mapToLong(Claim::extra).sorted().toArray();
    }
  }

  private static long extra(Item item, Completeness completeness) {
    if (!completeness.counts(item)) {
      return 0;
    }
    long most =
        item.fanOut()
            ? IntStream.range(0, item.profile().terms().size())
                    .map(term -> item.eligible(term).length)
                    .min()
                    .orElse(0)
                - 1
            : item.units() - item.minUnits();
    return Math.max(0, most - completeness.unavoidable(item));
  }

  /** Whether it is proved that no more of the tier fit, while each higher one is served as well. */
  @SuppressWarnings("ReferenceEquality") // A score's counts never change.
  boolean full(int tier, TierScore score) {
    if (judged != score.placed()) {
      judged = score.placed();
      double left = worth;
      for (int each = 0; each < costs.length; each++) {
        left -= Arrays.stream(costs[each], 0, judged[each]).sum();
        full[each] =
            judged[each] == costs[each].length || costs[each][judged[each]] > Math.max(0, left);
        left -=
            Math.max(0, Arrays.stream(extras[each], 0, judged[each]).sum() - score.missing(each))
                * extraCosts[each];
      }
    }
    return full[tier];
  }
}
