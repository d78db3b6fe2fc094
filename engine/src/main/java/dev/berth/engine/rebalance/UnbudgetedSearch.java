package dev.berth.engine.rebalance;

import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Progress;
import dev.berth.engine.search.Deadline;
import dev.berth.engine.threads.Futures;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The search that says what more moves would buy. It runs beside the one that has the budget. */
final class UnbudgetedSearch implements AutoCloseable {
  /** From this many bindings on, a second core is spent before the budget is known to bind. */
  private static final int LARGE_FLEET = 10_000;

  private final RebalanceStart rebalanceStart;
  private final RebalanceOptions wanted;
  private final PlanOptions options;
  private final Deadline deadline;
  private @Nullable CompletableFuture<GoalSearch> search;
  private volatile boolean unwanted;

  UnbudgetedSearch(RebalanceStart rebalanceStart, RebalanceOptions wanted, PlanOptions options) {
    this.rebalanceStart = rebalanceStart;
    this.wanted = wanted;
    Progress progress = options.progress();
    this.options =
        options.withProgress(
            Progress.stoppedBy(() -> unwanted || progress.stopRequested() || progress.abandoned()));
    deadline = new Deadline(this.options);
  }

  /** Goals that only improve mostly use their budget up, but only near the end of their search. */
  void startIfLikelyNeeded() {
    if (rebalanceStart.asPlanned().items().size() >= LARGE_FLEET
        && wanted.goals().stream().anyMatch(Goal::improves)
        && wanted.budget().maxMoves() == null) {
      start();
    }
  }

  /** Starts it, unless that has been done. */
  void start() {
    Budget unlimited = wanted.budget().unlimited();
    if (search == null) {
      search =
          Futures.inBackground(
              "unbudgeted",
              () ->
                  GoalSearch.best(
                      rebalanceStart, wanted.goals(), unlimited, options, deadline, () -> {}));
    }
  }

  /** Waits for it. If it was cut short, the operation's deadline learns of that. */
  GoalSearch result(Deadline ofOperation) {
    start();
    GoalSearch result = Futures.await(Objects.requireNonNull(search));
    if (deadline.ending() != Ending.COMPLETE) {
      var unused = ofOperation.getAsBoolean();
    }
    return result;
  }

  /** Stops it, if it still runs. */
  @Override
  public void close() {
    unwanted = search != null && !search.isDone();
  }
}
