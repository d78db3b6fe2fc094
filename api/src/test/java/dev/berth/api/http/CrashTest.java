package dev.berth.api.http;

import static dev.berth.api.http.Manifests.binding;
import static dev.berth.api.http.Manifests.cluster;
import static dev.berth.api.http.TestServer.ok;
import static dev.berth.api.http.TestServer.send;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.verify.Proposal;
import dev.berth.engine.verify.Verifier;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a real server under load. Each start takes seconds, so -Dberth.kills asks for more kills.
 */
class CrashTest {
  private static final int KILLS = Integer.getInteger("berth.kills", 2);
  private static final int CLIENTS = 6;

  /**
   * Room for less than the clients keep asking for. One cluster reports its use, and one does not.
   */
  private static final String CLUSTERS =
      cluster("reports", 30, 5) + cluster("silent", 25, 0).replaceAll(" +allocated:.*\n", "");

  /**
   * The clusters of each binding that was answered as placed, and that nobody has asked to delete.
   */
  private final Map<String, JsonNode> promised = new ConcurrentHashMap<>();

  private final Set<String> answered = ConcurrentHashMap.newKeySet();
  private final Set<String> deleted = ConcurrentHashMap.newKeySet();
  private final AtomicInteger names = new AtomicInteger();

  @TempDir Path data;

  @Test
  void whatWasAcknowledgedSurvivesAndNothingIsOverbooked() throws Exception {
    Random moments = new Random(20);
    Path seed = Files.writeString(data.resolve("clusters.yaml"), CLUSTERS);
    ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
    for (int life = 0; life <= KILLS; life++) {
      Process server = ServerProcess.start(data, seed);
      try {
        URI uri = ServerProcess.awaitReady(server);
        check(uri);
        if (life < KILLS) {
          CountDownLatch enough = new CountDownLatch(40 + moments.nextInt(60));
          List<Future<?>> load = new ArrayList<>();
          IntStream.range(0, CLIENTS)
              .forEach(client -> load.add(clients.submit(() -> load(uri, enough))));
          assertThat(enough.await(2, TimeUnit.MINUTES)).isTrue();
          Thread.sleep(moments.nextInt(30));
          server.destroyForcibly();
          for (Future<?> each : load) {
            each.get();
          }
        }
      } finally {
        server.destroyForcibly().waitFor();
      }
    }
    clients.shutdown();
    assertThat(promised).isNotEmpty();
    assertThat(deleted).isNotEmpty();
  }

  /** Schedules, and deletes once much is there, until the server is gone. */
  private void load(URI uri, CountDownLatch enough) {
    try {
      while (true) {
        int number = names.getAndIncrement();
        String name = "w" + number;
        JsonNode answer =
            ok(
                send(
                    HttpRequest.newBuilder(uri.resolve("/v1/schedule"))
                        .POST(BodyPublishers.ofString(binding("ns", name, 1 + number % 3, "")))));
        if (answer.get("status").asText().equals("Placed")) {
          promised.put(name, answer.get("clusters"));
        }
        answered.add(name);
        String old = "w" + (number - 26);
        if (number % 40 != 0 && answered.remove(old)) {
          promised.remove(old);
          ok(
              send(
                  HttpRequest.newBuilder(uri.resolve("/v1/objects/ResourceBinding/ns/" + old))
                      .DELETE()));
          deleted.add(old);
        }
        enough.countDown();
      }
    } catch (CompletionException killed) {
      assertThat(killed).hasCauseInstanceOf(IOException.class);
    }
  }

  private void check(URI uri) {
    JsonNode export = ok(send(HttpRequest.newBuilder(uri.resolve("/v1/export"))));
    RuleBook rules = RuleLoader.load(List.of(), List.of());
    Map<String, Workload> stored =
        SnapshotReader.read(List.of(Source.of("export", export)), () -> rules)
            .fleet()
            .workloads()
            .stream()
            .collect(Collectors.toMap(Workload::name, each -> each));
    assertThat(stored.keySet()).containsAll(answered).noneMatch(deleted::contains);
    promised.forEach(
        (name, clusters) ->
            assertThat(stored.get(name).clusters())
                .as(name)
                .containsExactlyElementsOf(
                    clusters
                        .valueStream()
                        .map(
                            each ->
                                new Share(each.get("name").asText(), each.get("replicas").asInt()))
                        .toList()));

    // All that is stored, as if it were one plan on the clusters as they reported themselves.
    List<Cluster> clusters =
        SnapshotReader.read(
                List.of(
                    Source.of(
                        "clusters",
                        new ByteArrayInputStream(CLUSTERS.getBytes(StandardCharsets.UTF_8)))),
                () -> rules)
            .fleet()
            .clusters();
    Fleet empty =
        Fleet.of(
            clusters,
            stored.values().stream()
                .map(each -> each.toBuilder().clusters(List.of()).build())
                .toList(),
            List.of());
    List<Proposal> proposals =
        empty.workloads().stream()
            .map(
                each ->
                    new Proposal(
                        each,
                        stored.get(each.name()).clusters(),
                        stored.get(each.name()).running(),
                        List.of()))
            .toList();
    assertThat(Verifier.violations(empty, rules.evaluate(empty), proposals)).isEmpty();
  }
}
