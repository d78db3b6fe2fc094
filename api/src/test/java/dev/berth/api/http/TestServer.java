package dev.berth.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.adapters.input.KubeObjects;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.loop.LoopOptions;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.adapters.store.ObjectStore;
import dev.berth.adapters.store.ServedStore;
import dev.berth.api.service.RuleWatch;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** A server in this JVM, on a free port of loopback, and a client for it. */
final class TestServer implements AutoCloseable {
  static final LoopOptions DEFAULTS =
      new LoopOptions(
          PlanOptions.defaults(),
          LoopOptions.DEFAULT_WAIT,
          LoopOptions.DEFAULT_WAIT,
          Clock.systemUTC());

  static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final RuleBook BUILT_IN = RuleLoader.load(List.of(), List.of());
  private static final ObjectMapper JSON = new ObjectMapper();

  final Service service;
  final Server server;

  TestServer(Path data) {
    this(data, Settings.loopback(Tokens.NONE), List.of());
  }

  TestServer(Path data, Settings settings, List<Path> rules) {

    this(service(data, rules), settings);
  }

  TestServer(Service unstarted, Settings settings) {
    service = unstarted;
    service.start(List.of());
    server = Server.start(settings, service);
  }

  /** One that has not started. */
  static Service service(Path data, List<Path> rules) {
    RuleWatch.Sources sources = RuleWatch.Sources.of(rules, List.of(), Map.of());
    return new Service(
        ObjectStore.open(data),
        rules.isEmpty() ? BUILT_IN : RuleLoader.load(rules, List.of()),
        sources,
        DEFAULTS);
  }

  /** Stores objects whatever their names, as a store from an earlier release may hold them. */
  static void storeUnchecked(ServedStore store, Path file) {
    store
        .apply(KubeObjects.parse(List.of(Source.of(file)), List.of()).objects(), false, any -> {})
        .decisions()
        .join();
  }

  HttpRequest.Builder to(String target) {
    return HttpRequest.newBuilder(server.uri().resolve(target)).timeout(Duration.ofMinutes(2));
  }

  static CompletableFuture<HttpResponse<String>> sendAsync(HttpRequest.Builder request) {
    return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  static HttpResponse<String> send(HttpRequest.Builder request) {
    return sendAsync(request).join();
  }

  HttpResponse<String> get(String target) {
    return send(to(target));
  }

  CompletableFuture<HttpResponse<String>> postAsync(String target, String body) {
    return sendAsync(to(target).POST(BodyPublishers.ofString(body)));
  }

  HttpResponse<String> post(String target, String body) {
    return postAsync(target, body).join();
  }

  HttpResponse<String> delete(String target) {
    return send(to(target).DELETE());
  }

  /** The body of a successful answer. */
  static JsonNode ok(HttpResponse<String> response) {
    assertThat(response.statusCode()).as(response.body()).isBetween(200, 202);
    return json(response.body());
  }

  /** The body of a problem document of this status. */
  static JsonNode problem(HttpResponse<String> response, int status) {
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    assertThat(response.headers().firstValue("Content-Type")).contains("application/problem+json");
    JsonNode document = json(response.body());
    assertThat(document.get("status").asInt()).isEqualTo(status);
    return document;
  }

  static JsonNode json(String text) {
    try {
      return JSON.readTree(text);
    } catch (IOException malformed) {
      throw new UncheckedIOException(malformed);
    }
  }

  /** Waits for something that another thread brings about. */
  static void eventually(BooleanSupplier condition) throws InterruptedException {
    for (int tries = 0; !condition.getAsBoolean(); tries++) {
      assertThat(tries).as("the condition never held").isLessThan(6000);
      Thread.sleep(20);
    }
  }

  @Override
  public void close() {
    server.close();
    service.close();
  }
}
