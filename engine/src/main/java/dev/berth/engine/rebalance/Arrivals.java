package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import dev.berth.engine.waves.Change;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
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
  private final ChangeOrder order;
  private final long[] added;
  private final Map<Item, Change> counted = new HashMap<>();

  /** The changes that would not stop first anyway. Only they can be forced to. */
  private int overlapping;

  Arrivals(RebalancePlan working) {
    this.working = working;
    order = working.order();
    added = new long[working.supply().rows()];
    count(working.changed());
  }

  /** Brings the items up to date with the working plan. */
  void count(Collection<Item> items) {
    for (Item item : items) {
      add(counted.remove(item), -1);
      if (working.changed(item)) {
        counted.put(item, order.change(item));
        add(order.change(item), 1);
      }
    }
  }

  private void add(@Nullable Change change, int sign) {
    for (int k = 0; change != null && k < change.rows().length; k++) {
      added[change.rows()[k]] += sign * Math.max(0, change.amounts()[k]);
    }
    overlapping += change != null && change.frees() && !change.dips() ? sign : 0;
  }

  /** Whether each change since the last commit can come first, come last or keep its place. */
  boolean fitIntoOrder() {
    Set<Item> items = working.originals().keySet();
    if (items.size() <= 1 ? items.stream().noneMatch(counted::containsKey) : isNewStep(items)) {
      return true;
    }
    swap(items, 1);
    boolean fit = overlapping == 0 || items.stream().allMatch(this::hasAPlace);
    swap(items, -1);
    return fit;
  }

  /**
   * Members of one component that has not changed yet go last, unless they make way for each other.
   */
  private boolean isNewStep(Set<Item> items) {
    List<Item> members = working.component(items.iterator().next()).members();
    if (!new HashSet<>(members).containsAll(items)
        || members.stream().anyMatch(counted::containsKey)
        || items.stream()
            .flatMap(item -> item.groups().stream())
            .anyMatch(group -> group.hard() && !group.together())) {
      return false;
    }
    BitSet taken = new BitSet();
    BitSet freed = new BitSet();
    for (Item item : items) {
      Change change = order.change(item);
      for (int k = 0; k < change.rows().length; k++) {
        (change.amounts()[k] > 0 ? taken : freed).set(change.rows()[k]);
      }
    }
    return !taken.intersects(freed);
  }

  private void swap(Set<Item> items, int sign) {
    for (Item item : items) {
      add(counted.get(item), -sign);
      add(working.changed(item) ? order.change(item) : null, sign);
    }
  }

  private boolean hasAPlace(Item item) {
    Change before = counted.get(item);
    Change change = order.change(item);
    // Others may count on what it has freed so far.
    boolean last = freesUncontested(change) && (before == null || freesUncontested(before));
    boolean early =
        takesUncontested(change, before) && (before == null || freesAsMuch(change, before));
    return !item.inHardGroup() && (last || early);
  }

  private static boolean freesAsMuch(Change change, Change before) {
    return IntStream.range(0, before.rows().length)
        .allMatch(
            k ->
                before.amounts()[k] > 0
                    || change.amountOf(before.rows()[k]) <= before.amounts()[k]);
  }

  private boolean freesUncontested(Change change) {
    return IntStream.range(0, change.rows().length)
        .allMatch(k -> change.amounts()[k] > 0 || uncontested(change.rows()[k]));
  }

  /** What it took before has its place in the order already. */
  private boolean takesUncontested(Change change, @Nullable Change before) {
    for (int k = 0; k < change.rows().length; k++) {
      int row = change.rows()[k];
      long known = before == null ? 0 : Math.max(0, before.amountOf(row));
      if (change.amounts()[k] > known && !uncontested(row)) {
        return false;
      }
    }
    return true;
  }

  /** Whether all arrivals fit the row. */
  private boolean uncontested(int row) {
    return added[row] <= working.supply().room(row);
  }
}
