package dev.berth.api.http;

import static dev.berth.api.http.Manifests.binding;
import static dev.berth.api.http.Manifests.cluster;
import static dev.berth.api.http.TestServer.eventually;
import static dev.berth.api.http.TestServer.json;
import static dev.berth.api.http.TestServer.ok;
import static dev.berth.api.http.TestServer.send;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.berth.adapters.report.Json;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The description against what a running server really answers. */
class OpenApiTest {
  /** Generated clients call these by name, so none may change with a name in Java. */
  private static final String OPERATIONS =
      """
      takeBackup scheduleBinding listBinding getBinding explainBinding suspendBinding
      resumeBinding pageDashboard fileDashboard accessDashboard historyDecision eventsDecision
      listDifference getFleet nodesFleet cordonFleet uncordonFleet rebalanceJob drillJob listJob
      getJob cancelJob applyJob messageMcp applyObject listObject getObject deleteObject
      deleteVersionObject exportObject describeOpenApi planPlan listTeam listPolicy rulesPolicy listRollout
      getRollout approveRollout pauseRollout resumeRollout cancelRollout undoRollout replanRollout
      healthStatus readyStatus liveStatus metricsStatus statusStatus listWorkload getWorkload
      statusWorkload
      deleteRollout finishBinding cancelBinding listHistory traceHistory
      """;

  private static final String POLICY_AND_QUOTA =
      """
      ---
      apiVersion: policy.karmada.io/v1alpha1
      kind: PropagationPolicy
      metadata: {name: all, namespace: ns}
      spec: {resourceSelectors: [{apiVersion: apps/v1, kind: StatefulSet}], placement: {}}
      ---
      apiVersion: policy.karmada.io/v1alpha1
      kind: FederatedResourceQuota
      metadata: {name: cap, namespace: other}
      spec: {overall: {cpu: 9}, staticAssignments: [{clusterName: big, hard: {cpu: 9}}]}
      """;

  private static TestServer berth;
  private static JsonNode description;

  /** Its schemas, closed so that a field which they lack is a fault too. */
  private static JsonNode strict;

  private final Set<String> called = new TreeSet<>();

  @BeforeAll
  static void start(@TempDir Path data) {
    berth = new TestServer(data);
    description = ok(berth.get("/v1/openapi.json"));
    strict = description.get("components").deepCopy();
    strict
        .get("schemas")
        .forEach(schema -> ((ObjectNode) schema).put("additionalProperties", false));
  }

  @AfterAll
  static void stop() {
    berth.close();
  }

  private static List<?> faults(JsonNode schema, JsonNode value) {
    assertThat(schema.isObject()).as("a schema for %s", value).isTrue();
    ObjectNode whole = schema.<ObjectNode>deepCopy().set("components", strict);
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
        .getSchema(whole)
        .validate(value);
  }

  private static JsonNode operation(String id) {
    return description.findParents("operationId").stream()
        .filter(each -> each.get("operationId").asText().equals(id))
        .findFirst()
        .orElseThrow();
  }

  /**
   * Calls a route as a generated client would, with the values of its path and then its query and
   * body.
   */
  private JsonNode call(String id, String query, String body, String... values) {
    JsonNode operation = operation(id);
    for (Map.Entry<String, JsonNode> path : description.get("paths").properties()) {
      for (Map.Entry<String, JsonNode> method : path.getValue().properties()) {
        if (method.getValue().equals(operation)) {
          String target = path.getKey().replaceAll("\\{\\w+}", "%s").formatted((Object[]) values);
          called.add(id);
          return checked(
              operation,
              send(
                  berth
                      .to(target + query)
                      .method(
                          method.getKey().toUpperCase(Locale.ROOT),
                          BodyPublishers.ofString(body))));
        }
      }
    }
    throw new AssertionError(id);
  }

  private JsonNode ask(String id, String... values) {
    JsonNode answer = call(id, "", "", values);
    assertThat(answer.path("type").asText()).as("%s: %s", id, answer).isNotEqualTo("about:blank");
    return answer;
  }

  private static JsonNode checked(JsonNode operation, HttpResponse<String> response) {
    String status = response.statusCode() < 400 ? "" + response.statusCode() : "default";
    String media = response.headers().firstValue("Content-Type").orElseThrow();
    JsonNode answer = json(response.body());
    assertThat(
            faults(
                operation.get("responses").path(status).path("content").path(media).path("schema"),
                answer))
        .as("%s gave %s", operation.get("operationId"), answer)
        .isEmpty();
    return answer;
  }

  private String finished(JsonNode job) throws InterruptedException {
    String id = job.get("id").asText();
    eventually(() -> ok(berth.get("/v1/jobs/" + id)).has("result"));
    ask("getJob", id);
    return id;
  }

  @Test
  void everyAnswerAndEventFitsItsSchema() throws IOException, InterruptedException {
    try (Stream<String> events =
        TestServer.CLIENT.send(berth.to("/v1/events").build(), BodyHandlers.ofLines()).body()) {
      storeAndRead();
      planAndRollOut();
      String version =
          ask("getObject", "Cluster", "-", "little").at("/metadata/resourceVersion").asText();
      ask("deleteVersionObject", version);
      ask("finishBinding", "ns", "large");
      ask("cancelBinding", "ns", "large");
      ask("deleteObject", "ResourceBinding", "ns", "small");
      assertThat(ask("listHistory").get("items")).hasSize(2);
      assertThat(eventsUpToRemoval(events.iterator()))
          .contains("reset", "cluster", "quota", "decision", "job", "rollout");
    }
    assertThat(description.findParents("operationId"))
        .filteredOn(each -> each.get("responses").findValue("application/json") != null)
        .map(each -> each.get("operationId").asText())
        .containsExactlyInAnyOrderElementsOf(called);
  }

  private void storeAndRead() {
    String fleet = cluster("big", 8, 0) + cluster("little", 4, 0) + binding("ns", "small", 4, "");
    assertThat(call("applyObject", "", fleet + POLICY_AND_QUOTA).get("objects")).hasSize(5);
    assertThat(call("scheduleBinding", "", binding("ns", "large", 8, "big")).has("cause")).isTrue();
    assertThat(call("planPlan", "", fleet).get("placements")).hasSize(1);
    assertThat(call("planPlan", "?output=bindings", fleet).get("items")).hasSize(1);
    assertThat(call("listBinding", "?limit=1", "").has("continue")).isTrue();
    assertThat(call("listBinding", "?limit=none", "").has("problems")).isTrue();
    assertThat(
            call("messageMcp", "", "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"ping\"}")
                .has("result"))
        .isTrue();
    Stream.of(
            "listObject",
            "exportObject",
            "historyDecision",
            "listDifference",
            "getFleet",
            "listWorkload",
            "listTeam",
            "listPolicy",
            "rulesPolicy",
            "statusStatus",
            "healthStatus",
            "readyStatus",
            "liveStatus",
            "accessDashboard",
            "describeOpenApi")
        .forEach(this::ask);
    Stream.of(
            "getBinding",
            "explainBinding",
            "getWorkload",
            "statusWorkload",
            "suspendBinding",
            "resumeBinding")
        .forEach(id -> ask(id, "ns", "large"));
    Stream.of("nodesFleet", "cordonFleet", "uncordonFleet").forEach(id -> ask(id, "little"));
  }

  private void planAndRollOut() throws InterruptedException {
    ask("cancelJob", finished(ask("drillJob")));
    String job = finished(ask("rebalanceJob"));
    assertThat(call("approveRollout", "?wave=1", "", job).get("done").asInt()).isEqualTo(1);
    finished(ask("replanRollout", job));
    Stream.of("resumeRollout", "pauseRollout", "resumeRollout", "applyJob", "getRollout", "getJob")
        .forEach(id -> ask(id, job));
    String undo = ask("undoRollout", job).get("id").asText();
    Stream.of("getRollout", "cancelRollout").forEach(id -> ask(id, undo));
    Stream.of("listJob", "listRollout").forEach(this::ask);
    ask("deleteRollout", undo);
  }

  private static Set<String> eventsUpToRemoval(Iterator<String> lines) {
    JsonNode schema =
        operation("eventsDecision").at("/responses/200/content/text~1event-stream/schema");
    Set<String> seen = new TreeSet<>();
    ObjectNode event = Json.MAPPER.createObjectNode();
    for (int read = 0; !seen.containsAll(Set.of("removed", "ended")); read++) {
      assertThat(read).as("lines before a removal").isLessThan(500);
      String[] field = lines.next().split(": ?", 2);
      if (field.length == 1) {
        assertThat(faults(schema, event)).as("%s", event).isEmpty();
        seen.add(event.get("event").asText());
        event.removeAll();
      } else {
        event.set(field[0], field[0].equals("data") ? json(field[1]) : event.textNode(field[1]));
      }
    }
    return seen;
  }

  @Test
  void aSchemaRefusesWhatTheServerWouldNeverSendOrTake() {
    JsonNode placement = description.at("/components/schemas/Placement");
    assertThat(placement.get("required"))
        .map(JsonNode::asText)
        .containsExactlyInAnyOrder("kind", "namespace", "name", "status", "clusters");
    assertThat(
            faults(
                placement,
                json(
                    "{\"kind\": \"Pod\", \"namespace\": \"\", \"name\": \"a\", \"status\": \"PLACED\", \"clusters\": [{\"name\": \"b\"}]}")))
        .hasSize(3);
    JsonNode order = operation("rebalanceJob").at("/requestBody/content/application~1json/schema");
    assertThat(faults(order, json("{\"maxMoves\": 1}"))).isEmpty();
    assertThat(faults(order, json("{\"maxmoves\": 1}"))).hasSize(1);
    assertThat(description.at("/components/schemas/Job/properties/result").findValuesAsText("$ref"))
        .containsExactly("#/components/schemas/Operation", "#/components/schemas/Drill");
  }

  @Test
  void operationsKeepTheirNamesAndNoTwoSchemasShareOne() {
    assertThat(description.findValuesAsText("operationId"))
        .containsExactlyInAnyOrderElementsOf(
            Pattern.compile("\\s+").splitAsStream(OPERATIONS).toList());
    assertThat(description.at("/components/schemas").fieldNames())
        .toIterable()
        .allMatch(name -> name.matches("[A-Za-z]+"));
  }
}
