package dev.berth.api.http;

import static dev.berth.api.http.Callers.OPERATOR;
import static dev.berth.api.http.Callers.SPEECH;
import static dev.berth.api.http.Callers.VISION;
import static dev.berth.api.http.Manifests.binding;
import static dev.berth.api.http.Manifests.cluster;
import static dev.berth.api.http.TestServer.eventually;
import static dev.berth.api.http.TestServer.json;
import static dev.berth.api.http.TestServer.ok;
import static dev.berth.api.http.TestServer.problem;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job from its submission to its entry in the history, as a client of the queue sees it. */
class JobLifeTest {
  private static final String SCHEDULE = "POST /v1/schedule";
  private static final String KEY = "Idempotency-Key";
  private static final String[] CREATE = {"If-None-Match", "*"};
  private static final String POLICY =
      """
      apiVersion: policy.karmada.io/v1alpha1
      kind: PropagationPolicy
      metadata: {name: all, namespace: vision}
      spec:
        resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
        placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}
      """;

  @TempDir Path data;
  private Callers callers;

  @BeforeEach
  void start() throws IOException {
    callers = new Callers(data, List.of());
    callers.ok(OPERATOR, "POST /v1/objects", cluster("paris", 8, 0));
  }

  @AfterEach
  void stop() {
    callers.close();
  }

  private static String job(String name, int replicas) {
    return binding("vision", name, replicas, "").replaceFirst("(resource: .*)-deployment", "$1");
  }

  private static String deployment(String naming) {
    return """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {namespace: vision, %s, labels: {berth.dev/team: research}}
        spec: {replicas: 1, template: {spec: {containers: [{name: main, resources: {requests: {cpu: 1}}}]}}}
        """
        .formatted(naming);
  }

  private List<String> names(String caller, String list) {
    return callers
        .get(caller, list)
        .get("items")
        .valueStream()
        .map(each -> each.findValue("name").asText())
        .toList();
  }

  private int replicas(String name) {
    return callers.get(VISION, "/v1/bindings/vision/" + name).at("/clusters/0/replicas").asInt();
  }

  @Test
  void aReusedNameNeverShrinksARunningJob() {
    ok(callers.send(VISION, SCHEDULE, job("web-deployment", 3), CREATE));
    problem(callers.send(VISION, SCHEDULE, job("web-deployment", 1), CREATE), 412);
    problem(
        callers.send(VISION, "POST /v1/objects", job("new", 1) + job("web-deployment", 1), CREATE),
        412);
    problem(callers.send(VISION, SCHEDULE, job("web-deployment", 1), KEY, "another"), 409);
    problem(callers.send(VISION, SCHEDULE, job("new", 1), "If-None-Match", "\"7\""), 400);
    callers.ok(VISION, "POST /v1/objects", POLICY);
    problem(callers.send(VISION, SCHEDULE, deployment("name: web"), CREATE), 412);
    assertThat(names(VISION, "/v1/bindings")).containsExactly("web-deployment");
    assertThat(replicas("web-deployment")).isEqualTo(3);

    ObjectNode stored =
        (ObjectNode) callers.get(VISION, "/v1/objects/ResourceBinding/vision/web-deployment");
    stored.withObjectProperty("spec").put("replicas", 1);
    ok(callers.send(VISION, SCHEDULE, stored.toString(), KEY, "another"));
    assertThat(replicas("web-deployment")).isEqualTo(1);
  }

  @Test
  void aKeyOutlivesADeletionAndARestartAndIsItsCallersOwn() throws IOException {
    String[] headers = {KEY, "k", "If-None-Match", "*"};
    ok(callers.send(VISION, SCHEDULE + "?dryRun=true", job("train", 2), headers));
    HttpResponse<String> first = callers.send(VISION, SCHEDULE, job("train", 3), headers);
    assertThat(first.headers().firstValue("Idempotent-Replayed")).isEmpty();
    JsonNode finished =
        ok(callers.send(VISION, "POST /v1/bindings/vision/train/finish", "", KEY, "end"));
    callers.close();
    callers = new Callers(data, List.of());

    HttpResponse<String> retry = callers.send(VISION, SCHEDULE, job("train", 3), headers);
    assertThat(ok(retry)).isEqualTo(ok(first));
    assertThat(retry.headers().firstValue("Idempotent-Replayed")).contains("true");
    assertThat(
            problem(callers.send(VISION, SCHEDULE, job("train", 1), headers), 422)
                .get("detail")
                .asText())
        .contains("another request");
    assertThat(names(VISION, "/v1/bindings")).isEmpty();

    ok(callers.send(OPERATOR, SCHEDULE, job("train", 1), headers));
    assertThat(ok(callers.send(VISION, "POST /v1/bindings/vision/train/finish", "", KEY, "end")))
        .isEqualTo(finished);
    assertThat(replicas("train")).isEqualTo(1);
  }

  @Test
  void retriesThatOverlapMakeOneJobOfAGeneratedName() {
    callers.ok(VISION, "POST /v1/objects", POLICY);
    var tries =
        Stream.generate(
                () ->
                    TestServer.sendAsync(
                        callers.request(
                            VISION, SCHEDULE, deployment("generateName: run-"), KEY, "k")))
            .limit(8)
            .toList();
    assertThat(tries.stream().map(each -> ok(each.join()).get("name").asText()).distinct())
        .containsExactlyElementsOf(names(VISION, "/v1/bindings"))
        .hasSize(1);
  }

  @Test
  void theHistoryTellsFinishingFromCancelling() {
    callers.ok(VISION, "POST /v1/objects", POLICY);
    callers.ok(VISION, SCHEDULE, deployment("name: web"));
    callers.ok(VISION, SCHEDULE, job("huge", 9));
    callers.ok(SPEECH, SCHEDULE, binding("speech", "talk", 2, ""));
    problem(callers.send(VISION, "POST /v1/bindings/vision/huge/finish", ""), 409);
    problem(callers.send(VISION, "POST /v1/bindings/vision/none/finish", ""), 404);
    assertThat(callers.ok(VISION, "POST /v1/bindings/vision/huge/cancel", "").has("started"))
        .isFalse();
    JsonNode web = callers.ok(OPERATOR, "POST /v1/bindings/vision/web-deployment/finish", "");
    callers.ok(SPEECH, "DELETE /v1/objects/ResourceBinding/speech/talk", "");

    assertThat(
            web.<ObjectNode>deepCopy()
                .<ObjectNode>without(List.of("submitted", "started", "ended")))
        .isEqualTo(
            json(
                """
            {"sequence": 2, "namespace": "vision", "name": "web-deployment", "team": "research", "priority": 0,
             "replicas": 1, "requests": {"cpu": "1", "pods": "1"}, "clusters": [{"name": "paris", "replicas": 1}],
             "outcome": "finished", "caller": "vision", "endedBy": "root"}"""));
    assertThat(
            Stream.of("submitted", "started", "ended")
                .map(each -> Instant.parse(web.get(each).asText())))
        .isSorted();
    assertThat(callers.ok(VISION, "POST /v1/bindings/vision/web-deployment/finish", ""))
        .isEqualTo(web);
    assertThat(names(VISION, "/v1/objects")).containsExactly("all");
    assertThat(names(OPERATOR, "/v1/history")).containsExactly("talk", "web-deployment", "huge");
    assertThat(names(OPERATOR, "/v1/history?outcome=cancelled")).containsExactly("talk", "huge");
    assertThat(names(OPERATOR, "/v1/history?team=research")).containsExactly("web-deployment");
    assertThat(names(OPERATOR, "/v1/history?namespace=speech&since=2020-01-01T00:00:00Z"))
        .containsExactly("talk");
    assertThat(names(OPERATOR, "/v1/history?since=2999-01-01T00:00:00Z")).isEmpty();
    assertThat(names(OPERATOR, "/v1/decisions?caller=speech")).containsExactly("talk");
    assertThat(names(OPERATOR, "/v1/decisions?status=Pending")).containsExactly("huge");
    problem(callers.send(OPERATOR, "GET /v1/history?since=today", ""), 400);
    assertThat(callers.send(VISION, "GET /v1/trace", "").body())
        .hasLineCount(2)
        .contains("\nweb-deployment,vision,research,");
  }

  @Test
  void aLongPollEndsWithAPlacementADeletionOrItsTime() throws IOException, InterruptedException {
    callers.ok(VISION, "POST /v1/objects", job("first", 8));
    callers.ok(VISION, "POST /v1/objects", job("second", 8) + job("huge", 9));
    var polls =
        Stream.of("second?wait=120", "huge?wait=120", "huge?wait=1")
            .map(
                each ->
                    TestServer.sendAsync(
                        callers.request(VISION, "GET /v1/bindings/vision/" + each, "")))
            .toList();
    assertThat(ok(polls.get(2).join()).get("status").asText()).isEqualTo("Pending");
    eventually(() -> callers.berth.service.waits().count() == 2);
    try (Stream<String> events = callers.events(VISION, "?type=ended&name=huge")) {
      callers.ok(VISION, "POST /v1/bindings/vision/first/finish", "");
      assertThat(ok(polls.get(0).join()).get("status").asText()).isEqualTo("Placed");
      callers.ok(VISION, "POST /v1/bindings/vision/huge/cancel", "");
      problem(polls.get(1).join(), 404);
      assertThat(events.filter(line -> line.startsWith("data")).skip(1).findFirst().orElseThrow())
          .contains("\"huge\"", "\"cancelled\"");
    }
    problem(callers.send(VISION, "GET /v1/bindings/vision/second?wait=121", ""), 400);
    problem(callers.send(VISION, "GET /v1/events?type=decisions", ""), 400);
  }
}
