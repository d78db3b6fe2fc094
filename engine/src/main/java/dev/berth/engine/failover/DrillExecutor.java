package dev.berth.engine.failover;

import dev.berth.engine.plan.Progress;
import dev.berth.engine.threads.Futures;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntConsumer;

/** Plays losses through side by side. The results do not depend on how many threads there are. */
final class DrillExecutor implements AutoCloseable {
  /** Each thread holds a copy of the fleet and its verdicts. */
  private static final int MOST_THREADS = 4;

  private final ExecutorService threads =
      Executors.newFixedThreadPool(
          Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors()),
          Futures.daemons("drill"));
  private final Progress progress;
  private final BooleanSupplier late;

  /** Once {@code late}, it starts no task but a list's first. */
  DrillExecutor(Progress progress, BooleanSupplier late) {
    this.late = late;
    this.progress = progress;
  }

  /** The results in order, up to the first that a stop cut short. {@code done} gets their count. */
  <T, R> List<R> each(List<T> tasks, Function<T, R> work, IntConsumer done) {
    List<CompletableFuture<Optional<R>>> started = new ArrayList<>();
    for (T task : tasks) {
      boolean first = started.isEmpty();
      started.add(
          CompletableFuture.supplyAsync(
              () ->
                  progress.stopRequested() || (!first && late.getAsBoolean())
                      ? Optional.empty()
                      : Optional.of(work.apply(task)).filter(result -> !progress.stopRequested()),
              threads));
    }
    List<R> results = new ArrayList<>();
    try {
      for (CompletableFuture<Optional<R>> each : started) {
        Optional<R> result = each.join();
        if (result.isEmpty()) {
          break;
        }
        results.add(result.get());
        done.accept(results.size());
      }
    } catch (CompletionException failed) {
      if (failed.getCause() instanceof Error error) {
        throw error;
      }
      throw failed.getCause() instanceof RuntimeException cause ? cause : failed;
    }
    return results;
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
