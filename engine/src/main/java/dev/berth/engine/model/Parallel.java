package dev.berth.engine.model;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Shares work that changes nothing among the cores. Results keep their order. */
public final class Parallel {
  /** For fewer objects than this, waking another thread costs more than it saves. */
  private static final int FROM = 2000;

  private Parallel() {}

  /** The items, in parallel if the work on them covers enough objects. */
  public static <T> Stream<T> stream(List<T> items, int objects) {
    return objects < FROM ? items.stream() : items.parallelStream();
  }

  public static <T> Stream<T> stream(List<T> items) {
    return stream(items, items.size());
  }

  /** Starts the work on another core if it covers enough objects. The supplier waits for it. */
  public static <T> Supplier<T> ahead(Supplier<T> work, int objects) {
    ForkJoinTask<T> task = ForkJoinTask.adapt(work::get);
    if (objects < FROM) {
      task.invoke();
    } else {
      task.fork();
    }
    return task::join;
  }

  /** One result for each run of {@code size} items, and one for the rest. */
  public static <T, R> List<R> inSlices(List<T> items, int size, Function<List<T>, R> work) {
    return stream(slices(items, size), items.size()).map(work).toList();
  }

  /** Each run of {@code size} items, and the rest. */
  public static <T> List<List<T>> slices(List<T> items, int size) {
    List<List<T>> slices = new ArrayList<>();
    for (int from = 0; from < items.size(); from += size) {
      slices.add(items.subList(from, Math.min(items.size(), from + size)));
    }
    return slices;
  }
}
