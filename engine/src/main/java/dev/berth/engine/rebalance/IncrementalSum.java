package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;

/** A sum over all items that is kept up as they move. */
final class IncrementalSum implements WorkingPlan.Watcher {
  /** What one item's layout costs. */
  interface Cost {
    long of(Item item, Layout layout);
  }

  private final Cost cost;
  private long sum;
  private int items;

  private IncrementalSum(Cost cost) {
    this.cost = cost;
  }

  static IncrementalSum on(WorkingPlan working, Cost cost) {
    IncrementalSum tally = new IncrementalSum(cost);
    working.watch(tally);
    return tally;
  }

  @Override
  public void count(Item item, Layout layout, int sign) {
    long own = cost.of(item, layout);
    sum += sign * own;
    items += own > 0 ? sign : 0;
  }

  long sum() {
    return sum;
  }

  /** How many items cost anything. */
  int items() {
    return items;
  }
}
