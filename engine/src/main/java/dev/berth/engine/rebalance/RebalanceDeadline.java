package dev.berth.engine.rebalance;

import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.PlanOptions;
import java.time.Duration;

/** Tells a rebalance when to stop early, and remembers why it did. */
final class RebalanceDeadline {
  private final long start = System.nanoTime();
  private final PlanOptions options;
  private Ending ending = Ending.COMPLETE;

  RebalanceDeadline(PlanOptions options) {
    this.options = options;
  }

  boolean expired() {
    if (ending == Ending.COMPLETE && options.progress().stopRequested()) {
      ending = Ending.INTERRUPTED;
    } else if (ending == Ending.COMPLETE
        && Duration.ofNanos(System.nanoTime() - start).compareTo(options.timeLimit()) >= 0) {
      ending = Ending.TIME_LIMIT;
    }
    return ending != Ending.COMPLETE;
  }

  Duration left() {
    Duration left = options.timeLimit().minusNanos(System.nanoTime() - start);
    return left.isNegative() ? Duration.ZERO : left;
  }

  Ending ending() {
    return ending;
  }
}
