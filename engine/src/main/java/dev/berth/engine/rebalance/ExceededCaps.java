package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.LayoutRows;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.search.Booking;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The caps that running work exceeds. A plan may use again what leaves such a cap, since that is no
 * growth. Here it is withheld until the cap is met.
 */
final class ExceededCaps {
  /** What a cap weighs while it is exceeded by as much as at first. */
  static final long WHOLE = 1_000_000_000L;

  private final Ledger ledger;
  private final Supply supply;
  private final Function<Item, Layout> planned;
  private final List<Integer> rows;
  private final long[] freed;
  private final long[] demanded;

  /** {@code planned} gives the layouts of a plan that mends nothing. */
  ExceededCaps(Ledger ledger, Function<Item, Layout> planned) {
    this.ledger = ledger;
    this.planned = planned;
    supply = ledger.problem().supply();
    rows =
        IntStream.range(supply.capacityRows(), supply.rows())
            .filter(row -> supply.exceeded(row) > 0)
            .boxed()
            .toList();
    freed = new long[supply.rows()];
    demanded = new long[supply.rows()];
  }

  List<Integer> rows() {
    return rows;
  }

  /** What the layout takes of each of those rows. */
  Map<Integer, Long> use(Item item, Layout layout) {
    Map<Integer, Long> use = new HashMap<>();
    LayoutRows.forEach(
        supply,
        item,
        layout,
        (row, amount) -> {
          if (amount > 0 && supply.exceeded(row) > 0) {
            use.merge(row, amount, Long::sum);
          }
        });
    return use;
  }

  void count(Booking booking, int sign) {
    Item item = booking.item();
    if (booking.layout().placed()) {
      Map<Integer, Long> after = use(item, booking.layout());
      use(item, planned.apply(item).placed() ? planned.apply(item) : item.current())
          .forEach(
              (row, before) -> {
                freed[row] += sign * Math.max(0, before - after.getOrDefault(row, 0L));
                withhold(row);
              });
    }
  }

  /** Makes the attempt while a layout fits only if it leaves the row that much less exceeded. */
  boolean relieving(int row, long relief, BooleanSupplier attempt) {
    demanded[row] = supply.exceeded(row) - ledger.exceeded(row) + relief;
    withhold(row);
    boolean done = attempt.getAsBoolean();
    demanded[row] = 0;
    withhold(row);
    return done;
  }

  private void withhold(int row) {
    ledger.withhold(row, withheld(row));
  }

  private long withheld(int row) {
    return Math.max(demanded[row], Math.min(supply.exceeded(row), freed[row]));
  }

  boolean withholdsAny() {
    return rows.stream().anyMatch(row -> withheld(row) > 0);
  }

  /** Withholds the same on another ledger of this fleet. */
  void withholdOn(Ledger other) {
    rows.forEach(row -> other.withhold(row, withheld(row)));
  }

  /** How far the caps are from being met. */
  long cost() {
    long sum = 0;
    for (int row : rows) {
      sum +=
          (long)
              Math.ceil((double) Math.max(0, ledger.exceeded(row)) / supply.exceeded(row) * WHOLE);
    }
    return sum;
  }
}
