package dev.berth.engine.rebalance;

import dev.berth.engine.search.Booking;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A figure that is slow to work out. A move is drafted, scored and then taken, and needs it thrice.
 */
final class StepMemo<T> implements Supplier<T> {
  private final RebalancePlan working;
  private final Supplier<T> figure;
  private List<Booking> changes = List.of();
  private long commits = -1;
  private @Nullable T known;

  StepMemo(RebalancePlan working, Supplier<T> figure) {
    this.working = working;
    this.figure = figure;
  }

  @Override
  public T get() {
    List<Booking> now = working.since(0);
    if (known == null || commits != working.commits() || !changes.equals(now)) {
      known = figure.get();
      changes = now;
      commits = working.commits();
    }
    return known;
  }
}
