package dev.berth.engine.plan;

import java.time.Duration;

/** How to plan. The time limit is a backstop: the search normally ends by its own step counts. */
public record PlanOptions(SolverChoice solver, Duration timeLimit, long seed, Progress progress) {
  public static final Duration DEFAULT_TIME_LIMIT = Duration.ofSeconds(60);

  public static PlanOptions defaults() {
    return new PlanOptions(SolverChoice.named("default"), DEFAULT_TIME_LIMIT, 0, Progress.NONE);
  }

  public PlanOptions withSolver(SolverChoice value) {
    return new PlanOptions(value, timeLimit, seed, progress);
  }

  public PlanOptions withTimeLimit(Duration value) {
    return new PlanOptions(solver, value, seed, progress);
  }

  public PlanOptions withProgress(Progress value) {
    return new PlanOptions(solver, timeLimit, seed, value);
  }
}
