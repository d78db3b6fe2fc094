package dev.berth.adapters.loop;

import dev.berth.engine.plan.PlanOptions;
import java.time.Clock;
import java.time.Duration;

/**
 * How the loop plans.
 *
 * @param setAsideAfter how long a binding waits before room is kept for it
 * @param reportWithin a cluster's report that comes this long after a placement includes it
 * @param simulated whether no decision reaches a cluster, and nobody waits for one
 */
public record LoopOptions(
    PlanOptions plan,
    Duration setAsideAfter,
    Duration reportWithin,
    Clock clock,
    boolean simulated) {
  public static final Duration DEFAULT_WAIT = Duration.ofMinutes(5);

  public LoopOptions(PlanOptions plan, Duration setAsideAfter, Duration reportWithin, Clock clock) {
    this(plan, setAsideAfter, reportWithin, clock, false);
  }

  /** Callers wait while a batch is solved, so a small one gets little time. */
  public PlanOptions forBatch(int bindings) {
    Duration enough = Duration.ofMillis(2000 + 5L * bindings);
    return !simulated && enough.compareTo(plan.timeLimit()) < 0 ? plan.withTimeLimit(enough) : plan;
  }
}
