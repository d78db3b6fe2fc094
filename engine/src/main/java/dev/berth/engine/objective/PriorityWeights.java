package dev.berth.engine.objective;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Problem;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.ToLongFunction;

/** Weights under which no number of lower priorities outweighs one higher, among some bindings. */
public final class PriorityWeights {
  private final BigDecimal[] placed;
  private final BigDecimal[] missing;

  /** {@code mostMissing} is how many copies or replicas a partial binding may lack. */
  public PriorityWeights(Problem problem, List<Item> items, ToLongFunction<Item> mostMissing) {
    int tiers = problem.priorities().size();
    placed = new BigDecimal[tiers];
    missing = new BigDecimal[tiers];
    long[] counts = new long[tiers];
    long[] lacks = new long[tiers];
    for (Item item : items) {
      counts[item.tier()]++;
      lacks[item.tier()] += mostMissing.applyAsLong(item);
    }
    BigDecimal weight = BigDecimal.ONE;
    for (int tier = tiers - 1; tier >= 0; tier--) {
      missing[tier] = weight;
      placed[tier] = weight.multiply(BigDecimal.valueOf(lacks[tier] + 1));
      weight = placed[tier].multiply(BigDecimal.valueOf(counts[tier] + 1));
    }
  }

  /** More than all that its tier can miss and all lower priorities together. */
  public BigDecimal ofBinding(Item item) {
    return placed[item.tier()];
  }

  /** For a missing copy or replica: more than all lower priorities together. */
  public BigDecimal ofMissing(Item item) {
    return missing[item.tier()];
  }
}
