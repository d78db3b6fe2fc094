package dev.berth.api.http;

import dev.berth.adapters.input.Source;
import dev.berth.adapters.store.ServedStore;
import dev.berth.api.cli.CommandException;
import dev.berth.api.cli.ExitCode;
import dev.berth.api.service.Service;
import dev.berth.engine.threads.Futures;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The life of a server's process: start, serve, and stop in order when it is told to end. */
final class Serving {
  private static final Logger LOG = LoggerFactory.getLogger(Serving.class);

  private Serving() {}

  /** Returns once the process is ending and all is closed. */
  static void run(Settings settings, Service service, List<Source> seed)
      throws InterruptedException {
    CompletableFuture<Boolean> told = new CompletableFuture<>();
    CompletableFuture<Boolean> closed = new CompletableFuture<>();
    // From the first, since a replica takes its Lease before it is ready.
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  told.complete(true);
                  closed.join();
                },
                "berth-shutdown"));
    CompletableFuture<Void> started =
        CompletableFuture.runAsync(
            () -> service.start(seed), work -> Futures.daemons("start").newThread(work).start());
    try (service;
        Server server = Server.start(settings, service)) {
      boolean live = service.store().mode() != ServedStore.Mode.STANDALONE;
      // A control plane may never answer, whereas a seed is soon stored.
      CompletableFuture<?> awaited = live ? CompletableFuture.anyOf(started, told) : started;
      CompletableFuture<Throwable> termination = service.loop().termination();
      Futures.await(CompletableFuture.anyOf(termination, awaited));
      failIfDead(termination);
      if (told.isDone()) {
        return;
      }
      if (settings.tls() == null && !settings.address().isLoopbackAddress()) {
        LOG.warn(
            "tokens cross the network in the clear; give --tls-cert and --tls-key, or put a TLS proxy in front");
      }
      LOG.info("listening on {}", server.uri());
      Futures.await(CompletableFuture.anyOf(termination, told));
      failIfDead(termination);
      LOG.info("stopping once the requests in hand are answered");
    } finally {
      closed.complete(true);
    }
  }

  /** Without its loop a server is of no use, whereas a new process goes on from the store. */
  private static void failIfDead(CompletableFuture<Throwable> termination) {
    if (termination.isDone()) {
      LOG.error("the scheduling loop has died", termination.join());
      throw new CommandException(
          ExitCode.FAULT, "the scheduling loop has died: " + termination.join());
    }
  }
}
