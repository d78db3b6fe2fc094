package dev.berth.engine.threads;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;

/** Starts work on other threads, and waits for it without wrapping its failure. */
public final class Futures {
  private Futures() {}

  /** Runs work on a thread of its own, which does not keep the process alive. */
  public static <T> CompletableFuture<T> inBackground(String name, Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> daemons(name).newThread(task).start());
  }

  public static <T> T await(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException failed) {
      throw failed.getCause() instanceof RuntimeException cause ? cause : failed;
    }
  }

  /** Makes threads that do not keep the process alive. */
  public static ThreadFactory daemons(String name) {
    return work -> {
      Thread thread = new Thread(work, "berth-" + name);
      thread.setDaemon(true);
      return thread;
    };
  }
}
