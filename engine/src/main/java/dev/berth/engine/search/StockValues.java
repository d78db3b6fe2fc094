package dev.berth.engine.search;

import ai.timefold.solver.core.impl.domain.valuerange.AbstractCountableValueRange;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A binding's value range. Its layouts are too many to list, so Timefold's stock moves are offered
 * what it ran and all of it on each cluster, and the range accepts any. The constraints judge them.
 */
final class StockValues extends AbstractCountableValueRange<Booking> {
  private final Subproblem subproblem;
  private final Item item;

  /** Timefold indexes the values, so each must stay the same. */
  private final Map<Long, Booking> values = new HashMap<>();

  StockValues(Subproblem subproblem, Item item) {
    this.subproblem = subproblem;
    this.item = item;
  }

  @Override
  public long getSize() {
    return subproblem.plan().problem().clusterIndex().size() + 1L;
  }

  @Override
  public Booking get(long index) {
    return values.computeIfAbsent(index, this::offer);
  }

  private Booking offer(long index) {
    Layout layout = index == 0 ? item.current() : whole((int) index - 1);
    Booking offered = layout == null ? null : subproblem.stockValues().apply(item, layout);
    return offered == null ? subproblem.plan().booking(item) : offered;
  }

  private @Nullable Layout whole(int cluster) {
    Ledger ledger = subproblem.plan().ledger();
    return item.mayUse(cluster) ? ledger.seat(item, item.wholeOn(cluster)) : null;
  }

  @Override
  public boolean contains(@Nullable Booking booking) {
    return booking != null && booking.item().equals(item);
  }

  @Override
  public Iterator<Booking> createOriginalIterator() {
    return LongStream.range(0, getSize()).mapToObj(this::get).iterator();
  }

  @Override
  public Iterator<Booking> createRandomIterator(Random random) {
    return Stream.generate(() -> get(random.nextLong(getSize()))).iterator();
  }
}
