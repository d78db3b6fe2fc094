package dev.berth.engine.search;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Runs work on a second thread, which never keeps the process alive. */
final class Background {
  private Background() {}

  static <T> CompletableFuture<T> supply(String name, Supplier<T> work) {
    return CompletableFuture.supplyAsync(
        work,
        task -> {
          Thread thread = new Thread(task, name);
          thread.setDaemon(true);
          thread.start();
        });
  }
}
