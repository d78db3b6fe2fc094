package dev.berth.api.http;

import static dev.berth.api.http.Manifests.binding;
import static dev.berth.api.http.Manifests.cluster;
import static dev.berth.api.http.TestServer.eventually;
import static dev.berth.api.http.TestServer.ok;
import static dev.berth.api.http.TestServer.problem;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test has a cluster and a namespace of its own on one server. */
class SchedulingTest {
  private static TestServer berth;

  @BeforeAll
  static void start(@TempDir Path data) {
    berth = new TestServer(data);
  }

  @AfterAll
  static void stop() {
    berth.close();
  }

  private static String schedule(String body) {
    return ok(berth.post("/v1/schedule", body)).get("status").asText();
  }

  private static String statusOf(String binding) {
    return ok(berth.get("/v1/bindings/" + binding)).get("status").asText();
  }

  @Test
  void twoHundredAtOnceForRoomThatFitsFiftyPlaceExactlyFifty() {
    ok(berth.post("/v1/objects", cluster("rush-a", 70, 10) + cluster("rush-b", 40, 0)));
    List<CompletableFuture<HttpResponse<String>>> answers =
        IntStream.range(0, 200)
            .mapToObj(
                i -> berth.postAsync("/v1/schedule", binding("rush", "w" + i, 2, "rush-a, rush-b")))
            .toList();
    assertThat(
            answers.stream()
                .map(each -> ok(each.join()).get("status").asText())
                .collect(Collectors.groupingBy(each -> each, Collectors.counting())))
        .isEqualTo(Map.of("Placed", 50L, "Pending", 150L));
    assertThat(ok(berth.get("/v1/bindings?namespace=rush&status=Pending")).get("items"))
        .hasSize(150);
    IntStream.range(0, 200)
        .forEach(i -> ok(berth.delete("/v1/objects/ResourceBinding/rush/w" + i)));
  }

  @Test
  void repeatingARequestChangesNothing() {
    ok(berth.post("/v1/objects", cluster("again", 4, 0)));
    JsonNode first = ok(berth.post("/v1/schedule", binding("again", "web", 3, "again")));
    String stored = berth.get("/v1/objects/ResourceBinding/again/web").body();
    JsonNode second = ok(berth.post("/v1/schedule", binding("again", "web", 3, "again")));
    assertThat(List.of(first.get("status").asText(), second.get("status").asText()))
        .containsExactly("Placed", "Kept");
    assertThat(second.get("clusters")).isEqualTo(first.get("clusters"));
    assertThat(berth.get("/v1/objects/ResourceBinding/again/web").body()).isEqualTo(stored);
    assertThat(ok(berth.get("/v1/decisions?namespace=again&name=web")).get("items")).hasSize(1);
    assertThat(schedule(binding("again", "last", 1, "again"))).isEqualTo("Placed");
  }

  @Test
  void aStaleVersionIsAConflict() {
    ok(berth.post("/v1/objects", cluster("stale", 9, 0) + binding("stale", "web", 1, "stale")));
    JsonNode read = ok(berth.get("/v1/objects/resourcebinding/stale/web"));
    ((ObjectNode) read.get("spec")).put("replicas", 2);
    assertThat(schedule(read.toString())).isEqualTo("Placed");
    ((ObjectNode) read.get("spec")).put("replicas", 3);
    assertThat(problem(berth.post("/v1/schedule", read.toString()), 409).get("detail").asText())
        .contains("stale/web");
    problem(
        berth.delete(
            "/v1/objects/ResourceBinding/stale/web?resourceVersion="
                + read.at("/metadata/resourceVersion").asText()),
        409);
    assertThat(ok(berth.get("/v1/bindings/stale/web")).at("/clusters/0/replicas").asInt())
        .isEqualTo(2);
  }

  @Test
  void aDryRunSeesWhatIsPromisedAndPromisesNothing() {
    ok(berth.post("/v1/objects", cluster("dry", 4, 0)));
    for (String name : List.of("one", "two")) {
      assertThat(
              ok(berth.post("/v1/schedule?dryRun=true", binding("dry", name, 4, "dry")))
                  .get("status")
                  .asText())
          .isEqualTo("Placed");
    }
    problem(berth.get("/v1/bindings/dry/one"), 404);
    problem(berth.post("/v1/schedule?dryrun=true", binding("dry", "one", 4, "dry")), 400);
    schedule(binding("dry", "real", 1, "dry"));
    assertThat(
            ok(berth.post("/v1/schedule?dryRun=true", binding("dry", "one", 4, "dry")))
                .get("status")
                .asText())
        .isEqualTo("Pending");
  }

  @Test
  void waitingWorkIsExplainedAndPlacedOnceRoomComesFree() throws InterruptedException {
    ok(berth.post("/v1/objects", cluster("wait", 4, 0) + binding("wait", "first", 4, "wait")));
    assertThat(schedule(binding("wait", "second", 4, "wait"))).isEqualTo("Pending");
    assertThat(ok(berth.get("/v1/bindings/wait/second/explain")).get("clusters").toString())
        .contains("cluster-capacity");
    ok(berth.delete("/v1/objects/ResourceBinding/wait/first"));
    eventually(() -> !statusOf("wait/second").equals("Pending"));
    assertThat(ok(berth.get("/v1/decisions?namespace=wait&name=second")).findValuesAsText("status"))
        .containsExactly("Placed", "Pending");
  }

  @Test
  void anOutsideQueueHoldsABindingAndLetsItGo() {
    ok(berth.post("/v1/objects", cluster("queue", 4, 0)));
    assertThat(schedule(binding("queue", "job", 1, "queue") + "  suspension: {scheduling: true}\n"))
        .isEqualTo("Suspended");
    assertThat(ok(berth.post("/v1/bindings/queue/job/resume", "")).get("status").asText())
        .isEqualTo("Placed");
    assertThat(ok(berth.post("/v1/bindings/queue/job/suspend", "")).get("status").asText())
        .isEqualTo("Suspended");
    JsonNode scaled = ok(berth.post("/v1/schedule", binding("queue", "job", 2, "queue")));
    assertThat(scaled.get("status").asText() + scaled.at("/clusters/0/replicas"))
        .isEqualTo("Suspended1");
    problem(berth.post("/v1/bindings/queue/nothing/resume", ""), 404);
  }

  @Test
  void aWorkloadIsScheduledUnderAStoredPolicyWithItsDependencies() {
    String policy =
        """
        ---
        apiVersion: policy.karmada.io/v1alpha1
        kind: PropagationPolicy
        metadata: {namespace: shop, name: all}
        spec:
          propagateDeps: true
          resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
          placement: {clusterAffinity: {clusterNames: [%s]}}
        """;
    String web =
        """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {namespace: shop, name: web}
        spec:
          replicas: 2
          template: {spec: {containers: [{name: web, envFrom: [{secretRef: {name: keys}}], resources: {requests: {cpu: 1}}}]}}
        """;
    String secret =
        "---\n{apiVersion: v1, kind: Secret, metadata: {namespace: shop, name: keys}, stringData: {key: hunter2}}\n";
    assertThat(problem(berth.post("/v1/schedule", web), 400).get("detail").asText())
        .contains("no stored policy selects it");
    problem(berth.get("/v1/objects/Deployment/shop/web"), 404);
    ok(
        berth.post(
            "/v1/objects",
            cluster("shop-a", 4, 0)
                + cluster("shop-b", 4, 0)
                + policy.formatted("shop-a")
                + secret));
    assertThat(ok(berth.post("/v1/schedule", web)).get("clusters").toString())
        .isEqualTo("[{\"name\":\"shop-a\",\"replicas\":2}]");
    assertThat(ok(berth.get("/v1/bindings/shop/keys-secret")).get("follows").toString())
        .isEqualTo("[\"shop-a\"]");
    String before = berth.get("/v1/objects?namespace=shop").body();
    assertThat(schedule(web)).isEqualTo("Kept");
    assertThat(berth.get("/v1/objects?namespace=shop").body()).isEqualTo(before);
    assertThat(berth.get("/v1/export").body()).contains("\"keys\"").doesNotContain("hunter2");

    ok(berth.post("/v1/objects", policy.formatted("shop-b")));
    assertThat(ok(berth.get("/v1/bindings/shop/keys-secret")).get("follows").toString())
        .isEqualTo("[\"shop-b\"]");
    assertThat(ok(berth.get("/v1/bindings/shop/web-deployment")).at("/clusters/0/name").asText())
        .isEqualTo("shop-b");
    problem(berth.delete("/v1/objects/ResourceBinding/shop/web-deployment"), 409);
    ok(berth.delete("/v1/objects/Deployment.apps/shop/web"));
    assertThat(ok(berth.get("/v1/bindings?namespace=shop")).get("items")).isEmpty();
  }

  @Test
  void oneBadObjectStoresNone() {
    problem(
        berth.post(
            "/v1/objects",
            cluster("none", 4, 0)
                + binding("none", "web", 1, "").replace("replicas: 1", "replicas: many")),
        400);
    problem(berth.get("/v1/objects/Cluster/-/none"), 404);
    problem(berth.post("/v1/schedule", ""), 400);
    problem(berth.post("/v1/schedule", cluster("none", 4, 0)), 400);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/v1/objects?kind=ResourceBinding&", "/v1/bindings?"})
  void pagesCoverAListOnce(String list) {
    ok(
        berth.post(
            "/v1/objects",
            cluster("pages", 9, 0)
                + IntStream.range(0, 7)
                    .mapToObj(i -> binding("pages", "w" + i, 1, "pages"))
                    .collect(Collectors.joining())));
    List<String> names = new ArrayList<>();
    String next = "";
    do {
      JsonNode page = ok(berth.get(list + "namespace=pages&limit=3&continue=" + next));
      page.get("items")
          .forEach(
              item ->
                  names.add(
                      (item.has("metadata") ? item.get("metadata") : item).get("name").asText()));
      next = page.path("continue").asText();
    } while (!next.isEmpty());
    assertThat(names).containsExactly("w0", "w1", "w2", "w3", "w4", "w5", "w6");
    problem(berth.get(list + "continue=%21"), 400);
    problem(berth.get(list + "limit=0"), 400);
  }

  @Test
  void decisionsAreStreamedAndAStreamResumes() throws IOException, InterruptedException {
    ok(berth.post("/v1/objects", cluster("live", 4, 0)));
    String resumeAt;
    try (Stream<String> stream =
        TestServer.CLIENT
            .send(berth.to("/v1/events").build(), HttpResponse.BodyHandlers.ofLines())
            .body()) {
      Iterator<String> lines = stream.iterator();
      resumeAt = lines.next().replace("id: ", "");
      assertThat(lines.next()).isEqualTo("event: reset");
      schedule(binding("live", "web", 1, "live"));
      assertThat(
              Stream.generate(lines::next)
                  .filter(line -> line.contains("\"web\""))
                  .findFirst()
                  .orElseThrow())
          .startsWith("data: ")
          .contains("Placed");
    }
    try (Stream<String> stream =
        TestServer.CLIENT
            .send(
                berth.to("/v1/events").header("Last-Event-ID", resumeAt).build(),
                HttpResponse.BodyHandlers.ofLines())
            .body()) {
      assertThat(stream.takeWhile(line -> !line.contains("\"web\"")))
          .contains("event: decision")
          .doesNotContain("event: reset");
    }
    eventually(() -> berth.service.events().listeners() == 0);
  }

  @Test
  void metricsCountRequestsByRouteAndNotByName() {
    ok(
        berth.post(
            "/v1/objects", cluster("count", 4, 0) + binding("count", "private-name", 1, "count")));
    statusOf("count/private-name");
    assertThat(berth.get("/metrics").body())
        .contains(
            "berth_decisions_total{status=\"Placed\"}",
            "route=\"GET /v1/bindings/{namespace}/{name}\"",
            "berth_batch_planning_seconds_bucket",
            "jvm_memory_used_bytes")
        .doesNotContain("private-name");
  }
}
