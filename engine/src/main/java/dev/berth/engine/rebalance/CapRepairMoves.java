package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.search.MoveFactory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;

/** Takes work out from under the caps that it exceeds, and no more than they need. */
record CapRepairMoves(
    RebalancePlan working, Fitting fitting, ExceededCaps caps, Rounds rounds, String goal) {

  /** Nothing loses a copy or goes to a later term while another could move without. */
  MoveFactory moves() {
    Map<Integer, List<Item>> users = new HashMap<>();
    for (Item item : working.problem().movable()) {
      if (item.workload().running() && working.mobile(item) && !working.pending(item)) {
        caps.use(item, working.layout(item))
            .keySet()
            .forEach(row -> users.computeIfAbsent(row, first -> new ArrayList<>()).add(item));
      }
    }
    return MoveFactory.each(
        () -> List.of(Relocator.Latitude.AS_GOOD, Relocator.Latitude.ANY),
        latitude ->
            MoveFactory.each(
                caps::rows,
                row ->
                    MoveFactory.each(
                        () -> inOrder(users.getOrDefault(row, List.of()), row),
                        item ->
                            excess(row) > 0
                                ? MoveFactory.of(() -> relieve(item, row, latitude))
                                : MoveFactory.NONE)));
  }

  /** What loses no progress, then the lowest priority, the best fit, and the youngest. */
  private List<Item> inOrder(List<Item> users, int row) {
    long excess = excess(row);
    if (excess <= 0) {
      return List.of();
    }
    Map<Item, Long> use = new HashMap<>();
    users.forEach(item -> use.put(item, use(item, row)));
    return users.stream()
        .filter(item -> avoidable(item, row))
        .sorted(
            Comparator.comparing(working::costsARestart)
                .thenComparingInt(Item::priority)
                .thenComparingLong(item -> -Math.min(excess, use.getOrDefault(item, 0L)))
                .thenComparingLong(item -> use.getOrDefault(item, 0L))
                .thenComparingInt(item -> -item.rank()))
        .toList();
  }

  /** Only less work would meet a cap on the whole fleet. */
  private static boolean avoidable(Item item, int row) {
    for (Limit limit : item.limits().wide()) {
      if (limit.everywhere() && item.resources().stream().anyMatch(at -> limit.row(at) == row)) {
        return false;
      }
    }
    return true;
  }

  private boolean relieve(Item item, int row, Relocator.Latitude latitude) {
    Layout was = working.layout(item);
    long before = caps.cost();
    boolean mayShrink =
        item.costLimits().stream().noneMatch(limit -> limit.row() == row && limit.everywhere());
    BooleanSupplier accepted =
        () ->
            caps.cost() < before
                && (mayShrink || working.layout(item).total() >= was.total())
                && rounds.allow();
    List<Item> items = List.of(item);
    long wanted = Math.min(excess(row), use(item, row));
    Fitting.Request whole = new Fitting.Request(latitude, goal, accepted);
    if (wanted > 0 && caps.relieving(row, wanted, () -> fitting.fit(items, whole))) {
      return true;
    }
    // A part is better than nothing, since others may do the rest.
    BooleanSupplier relay = () -> fitting.relocator().relay(items, latitude, goal);
    return wanted > 1
        && LongStream.of(wanted / 2, 1)
            .anyMatch(
                part ->
                    working.attempt(
                        () -> caps.relieving(row, part, relay) && accepted.getAsBoolean()));
  }

  private long excess(int row) {
    return working.ledger().exceeded(row);
  }

  private long use(Item item, int row) {
    return caps.use(item, working.layout(item)).getOrDefault(row, 0L);
  }
}
