package dev.berth.api.http;

import dev.berth.api.cli.CommandException;
import dev.berth.api.cli.ExitCode;
import io.micronaut.context.ApplicationContext;
import io.micronaut.http.server.exceptions.ServerStartupException;
import io.micronaut.runtime.server.EmbeddedServer;
import java.net.URI;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;

/** The running HTTP server. */
final class Server implements AutoCloseable {
  static final long LARGEST_BODY = 128L << 20;
  static final String PLANNING_THREADS = "planning";

  private static final String LOOPBACK = "127.0.0.1";

  private final ApplicationContext context;
  private final URI uri;

  private Server(ApplicationContext context, int port) {
    this.context = context;
    this.uri = URI.create("http://" + LOOPBACK + ":" + port);
  }

  /** Listens on loopback; port 0 takes any free one. */
  static Server start(int port, long largestBody, PlanService service) {
    Map<String, Object> settings = new TreeMap<>();
    settings.put("micronaut.server.host", LOOPBACK);
    settings.put("micronaut.server.port", port);
    settings.put("micronaut.server.max-request-size", largestBody);
    settings.put("micronaut.server.max-request-buffer-size", largestBody);
    String threads = "micronaut.executors." + PLANNING_THREADS;
    settings.put(threads + ".type", "fixed");
    settings.put(
        threads + ".number-of-threads", Math.max(2, Runtime.getRuntime().availableProcessors()));
    // Without the default sources, no stray variable or file can move the server off loopback.
    ApplicationContext context =
        ApplicationContext.builder()
            .deduceEnvironment(false)
            .enableDefaultPropertySources(false)
            .properties(settings)
            .singletons(service)
            .start();
    try {
      return new Server(context, context.getBean(EmbeddedServer.class).start().getPort());
    } catch (ServerStartupException refused) {
      context.close();
      Throwable cause = Objects.requireNonNullElse(refused.getCause(), refused);
      throw new CommandException(
          ExitCode.FAULT, "cannot listen on " + LOOPBACK + ":" + port + ": " + cause.getMessage());
    }
  }

  URI uri() {
    return uri;
  }

  /** Returns once the process is told to end and the server has stopped. */
  void awaitShutdown() throws InterruptedException {
    CountDownLatch stopped = new CountDownLatch(1);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  close();
                  stopped.countDown();
                },
                "shutdown"));
    stopped.await();
  }

  @Override
  public void close() {
    context.close();
  }
}
