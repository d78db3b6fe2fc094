package dev.berth.api.live;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.berth.api.cli.CommandException;
import dev.berth.api.cli.ExitCode;
import dev.berth.api.service.Service;
import dev.berth.engine.threads.Futures;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** karmada-scheduler's two plain listeners, for the kubelet and Prometheus, which have no token. */
public final class Probes implements AutoCloseable {
  private final Map<InetSocketAddress, HttpServer> servers = new HashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool(Futures.daemons("probe"));

  private Probes() {}

  public static Probes start(
      Optional<InetSocketAddress> health, Optional<InetSocketAddress> metrics, Service service) {
    Probes probes = new Probes();
    health.ifPresent(
        address -> {
          probes.serve(address, "/healthz", () -> service.alive() ? "ok" : null);
          probes.serve(address, "/readyz", () -> service.ready() ? "ok" : null);
        });
    metrics.ifPresent(address -> probes.serve(address, "/metrics", service.metrics()::scrape));
    return probes;
  }

  /** A null body is a 503. */
  private void serve(InetSocketAddress address, String path, Supplier<@Nullable String> body) {
    servers
        .computeIfAbsent(address, this::listen)
        .createContext(path, exchange -> answer(exchange, body.get()));
  }

  private HttpServer listen(InetSocketAddress address) {
    try {
      HttpServer server = HttpServer.create(address, 0);
      server.setExecutor(threads);
      server.start();
      return server;
    } catch (IOException refused) {
      close();
      throw new CommandException(
          ExitCode.FAULT,
          "cannot listen on "
              + address.getHostString()
              + ":"
              + address.getPort()
              + ": "
              + refused.getMessage());
    }
  }

  private static void answer(HttpExchange exchange, @Nullable String body) throws IOException {
    try (exchange) {
      byte[] bytes = Objects.requireNonNullElse(body, "not ok").getBytes(StandardCharsets.UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
      exchange.sendResponseHeaders(body == null ? 503 : 200, bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }

  @Override
  public void close() {
    servers.values().forEach(server -> server.stop(0));
    threads.shutdown();
  }
}
