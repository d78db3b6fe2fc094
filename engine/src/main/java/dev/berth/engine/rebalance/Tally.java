package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;

/** A sum over all items that is kept up as they move. */
final class Tally implements Board.Watcher {
  /** What one item's layout costs. */
  interface Cost {
    long of(Item item, Layout layout);
  }

  private final Cost cost;
  private long sum;
  private int items;

  private Tally(Cost cost) {
    this.cost = cost;
  }

  static Tally on(Board board, Cost cost) {
    Tally tally = new Tally(cost);
    board.watch(tally);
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
