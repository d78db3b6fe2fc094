package dev.berth.engine.plan;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How to plan. The time limit is a backstop: the search normally ends by its own step counts. A
 * limit of zero asks for the one-at-a-time start alone, unhurried.
 *
 * @param startNanos the {@link System#nanoTime} from which the limit counts; null to count from the
 *     call
 */
public record PlanOptions(
    SolverChoice solver,
    Duration timeLimit,
    long seed,
    Progress progress,
    @Nullable Long startNanos) {
  /** How long past the limit large inputs still get their cheapest treatment. */
  public static final Duration GRACE = Duration.ofSeconds(2);

  public static final Duration DEFAULT_TIME_LIMIT = Duration.ofSeconds(60);

  public PlanOptions(SolverChoice solver, Duration timeLimit, long seed, Progress progress) {
    this(solver, timeLimit, seed, progress, null);
  }

  public static PlanOptions defaults() {
    return new PlanOptions(SolverChoice.named("default"), DEFAULT_TIME_LIMIT, 0, Progress.NONE);
  }

  public PlanOptions withSolver(SolverChoice value) {
    return new PlanOptions(value, timeLimit, seed, progress, startNanos);
  }

  public PlanOptions withTimeLimit(Duration value) {
    return new PlanOptions(solver, value, seed, progress, startNanos);
  }

  /** Starts the clock, so that all plans made with the result share what is left of the limit. */
  public PlanOptions started() {
    Duration limit = startNanos != null && spent() ? Duration.ofNanos(1) : left();
    return new PlanOptions(solver, limit, seed, progress, System.nanoTime());
  }

  /** What is left of the limit; negative once it has passed. */
  public Duration left() {
    return startNanos == null || timeLimit.isZero()
        ? timeLimit
        : timeLimit.minusNanos(System.nanoTime() - startNanos);
  }

  public boolean spent() {
    return left().isNegative();
  }

  public PlanOptions withProgress(Progress value) {
    return new PlanOptions(solver, timeLimit, seed, value, startNanos);
  }
}
