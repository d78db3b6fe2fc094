package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import dev.berth.engine.waves.Change;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What all changes so far add to each row. Where that fits the room before any change, no move
 * waits for another, which tells of most steps that they can be ordered without ordering them.
 */
final class Arrivals {
  private final RebalancePlan working;
  private final long[] added;
  private final Map<Item, Change> counted = new HashMap<>();

  /** The changes that would not stop first anyway. Only they can be forced to. */
  private int overlapping;

  Arrivals(RebalancePlan working) {
    this.working = working;
    added = new long[working.problem().supply().rows()];
    count(working.changed());
  }

  /** Brings the items up to date with the working plan. */
  void count(Collection<Item> items) {
    for (Item item : items) {
      add(counted.remove(item), -1);
      if (working.changed(item)) {
        counted.put(item, working.change(item));
        add(working.change(item), 1);
      }
    }
  }

  private void add(@Nullable Change change, int sign) {
    for (int k = 0; change != null && k < change.rows().length; k++) {
      added[change.rows()[k]] += sign * Math.max(0, change.amounts()[k]);
    }
    overlapping += change != null && change.frees() && !change.dips() ? sign : 0;
  }

  /** Whether each change since the last commit can come before all earlier ones, or after them. */
  boolean fitIntoOrder() {
    Set<Item> items = working.originals().keySet();
    if (items.size() <= 1 && items.stream().noneMatch(counted::containsKey)) {
      return true;
    }
    swap(items, 1);
    boolean fit = overlapping == 0 || items.stream().allMatch(this::comesFirstOrLast);
    swap(items, -1);
    return fit;
  }

  private void swap(Set<Item> items, int sign) {
    for (Item item : items) {
      add(counted.get(item), -sign);
      add(working.changed(item) ? working.change(item) : null, sign);
    }
  }

  private boolean comesFirstOrLast(Item item) {
    Change before = counted.get(item);
    Change change = working.change(item);
    // Others may count on what it has freed so far.
    boolean last = uncontested(change, -1) && (before == null || uncontested(before, -1));
    boolean first = uncontested(change, 1) && (before == null || freesAsMuch(change, before));
    return !item.inHardGroup() && (last || first);
  }

  private static boolean freesAsMuch(Change change, Change before) {
    return IntStream.range(0, before.rows().length)
        .allMatch(
            k ->
                before.amounts()[k] > 0
                    || change.amountOf(before.rows()[k]) <= before.amounts()[k]);
  }

  /** Whether all arrivals fit the rows that the change takes of (1), or frees (-1). */
  private boolean uncontested(Change change, int direction) {
    for (int k = 0; k < change.rows().length; k++) {
      int row = change.rows()[k];
      if (direction * change.amounts()[k] > 0
          && added[row] > working.problem().supply().room(row)) {
        return false;
      }
    }
    return true;
  }
}
