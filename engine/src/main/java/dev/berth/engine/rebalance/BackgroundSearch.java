package dev.berth.engine.rebalance;

import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Progress;
import dev.berth.engine.search.Deadline;
import dev.berth.engine.threads.Futures;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A search that runs on another core beside the main one, which may turn out not to need it. */
final class BackgroundSearch implements AutoCloseable {
  private final String name;
  private final PlanOptions options;
  private final Deadline deadline;
  private final BiFunction<PlanOptions, Deadline, GoalSearch> work;
  private @Nullable CompletableFuture<GoalSearch> search;
  private volatile boolean unwanted;

  BackgroundSearch(
      String name, PlanOptions options, BiFunction<PlanOptions, Deadline, GoalSearch> work) {
    this.name = name;
    this.work = work;
    Progress progress = options.progress();
    this.options =
        options.withProgress(
            Progress.stoppedBy(() -> unwanted || progress.stopRequested() || progress.abandoned()));
    deadline = new Deadline(this.options);
  }

  /** Starts it, unless that has been done. */
  void start() {
    if (search == null) {
      search = Futures.inBackground(name, () -> work.apply(options, deadline));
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
