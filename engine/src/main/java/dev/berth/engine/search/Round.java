package dev.berth.engine.search;

import dev.berth.engine.constraint.ResidualCapacity;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import java.math.BigDecimal;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** One run of Timefold over the contested part of a batch. All other bindings stay as they are. */
final class Round {
  /** What the round is after, beyond placing more. */
  enum Goal {
    /** Leave the least bulk pending, so that what is left fits the gaps. */
    SQUEEZE,
    /** Use the least of what is scarce, so that more fit. */
    TRADE,
    /** Nothing: any plan that places as many is as good. */
    WANDER,
    /** Nothing, but it starts from partial bindings and goes on until they are complete. */
    COMPLETE,
    /** The older bindings, and then everything else that makes one plan better than another. */
    REFINE
  }

  /** What every round of one search shares. */
  record Setting(
      Ledger ledger,
      LoneOptions loneOptions,
      Reference reference,
      SingleBindingDescent descent,
      SplittableRandom random,
      BooleanSupplier stop) {}

  private static final double GUIDE_PRECISION = 1e6;

  private final Setting setting;
  private final Goal goal;
  private final List<Item> items;
  private final double[] prices;
  private final int[] bounds;
  private final BigDecimal[] tierWeights;
  private final BigDecimal[] missingWeights;
  private final ResidualCapacity residual;
  private Effort effort = new Effort(0, 0, 0);

  /**
   * {@code items} are in rank order. The round ends early if the tiers reach their {@code bounds}.
   */
  Round(Setting setting, Goal goal, List<Item> items, double[] prices, int[] bounds) {
    this.setting = setting;
    this.goal = goal;
    this.items = items;
    this.prices = prices;
    this.bounds = bounds;
    residual = new ResidualCapacity(setting.ledger, items);
    tierWeights = new BigDecimal[bounds.length];
    int[] counts = new int[bounds.length];
    long[] mostMissing = new long[bounds.length];
    missingWeights = new BigDecimal[bounds.length];
    int clusters = setting.ledger.problem().clusterIndex().size();
    for (Item item : items) {
      counts[item.tier()]++;
      if (completeness().counts(item)) {
        mostMissing[item.tier()] += item.fanOut() ? clusters : item.units();
      }
    }
    BigDecimal weight = BigDecimal.ONE;
    for (int tier = bounds.length - 1; tier >= 0; tier--) {
      missingWeights[tier] = weight;
      weight =
          mostMissing[tier] == 0
              ? weight
              : weight.multiply(BigDecimal.valueOf(mostMissing[tier] + 1));
      tierWeights[tier] = weight;
      weight = counts[tier] == 0 ? weight : weight.multiply(BigDecimal.valueOf(counts[tier] + 1L));
    }
  }

  Setting setting() {
    return setting;
  }

  Goal goal() {
    return goal;
  }

  List<Item> items() {
    return items;
  }

  double[] prices() {
    return prices;
  }

  int[] bounds() {
    return bounds;
  }

  ResidualCapacity residualCapacity() {
    return residual;
  }

  /** The solver configuration's effort, known once its moves have been set up. */
  Effort effort() {
    return effort;
  }

  void effort(Effort configured) {
    effort = configured;
  }

  Completeness completeness() {
    return setting.loneOptions.completeness();
  }

  /** For a missing copy or replica: more than all of the round's lower-priority bindings. */
  BigDecimal missingWeight(Item item) {
    return missingWeights[item.tier()];
  }

  /** More than all that its tier can miss and all lower-priority bindings together. */
  BigDecimal tierWeight(Item item) {
    return tierWeights[item.tier()];
  }

  /** What steers the search between plans that place equally many. */
  long guide(Item item, Layout layout) {
    double cost =
        switch (goal) {
          case SQUEEZE -> layout.placed() ? 0 : setting.loneOptions.of(item).size();
          case TRADE -> RowPrices.price(setting.ledger.problem().supply(), item, layout, prices);
          case WANDER, COMPLETE, REFINE -> 0;
        };
    return (long) Math.min(1e15, cost * GUIDE_PRECISION);
  }
}
