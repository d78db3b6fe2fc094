package dev.berth.api.http;

import static dev.berth.api.http.Callers.OPERATOR;
import static dev.berth.api.http.Callers.SPEECH;
import static dev.berth.api.http.Callers.VISION;
import static dev.berth.api.http.Manifests.binding;
import static dev.berth.api.http.Manifests.cluster;
import static dev.berth.api.http.TestServer.eventually;
import static dev.berth.api.http.TestServer.json;
import static dev.berth.api.http.TestServer.problem;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.adapters.report.Json;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The team vision's token against a fleet that also holds the work of the team speech. */
class ScopeTest {
  /** It joins the teams' work, so that reasons have cause to name the other's. */
  private static final String RULES =
      """
      rule "rivals-apart"
      when
          $workload : Workload(name == "mine" || name == "secret-running")
      then
          verdicts.apart($workload, "rivals", CLUSTER, "of team speech and/or others, like speech/secret-running");
      end
      """;

  private static final String POLICY_AND_QUOTA =
      """
      ---
      apiVersion: policy.karmada.io/v1alpha1
      kind: PropagationPolicy
      metadata: {name: secret-policy, namespace: speech}
      spec: {resourceSelectors: [{apiVersion: apps/v1, kind: StatefulSet}], placement: {}}
      ---
      apiVersion: policy.karmada.io/v1alpha1
      kind: ClusterPropagationPolicy
      metadata: {name: secret-everywhere}
      spec: {resourceSelectors: [{apiVersion: apps/v1, kind: DaemonSet, namespace: speech}], placement: {}}
      ---
      apiVersion: policy.karmada.io/v1alpha1
      kind: FederatedResourceQuota
      metadata: {name: secret-quota, namespace: speech}
      spec: {overall: {cpu: 99}}
      """;

  private static final String MINE = binding("vision", "mine", 1, "");
  private static final String THEIRS = binding("speech", "secret-running", 1, "");

  private static Callers callers;
  private static String job;

  @BeforeAll
  static void start(@TempDir Path data, @TempDir Path rules)
      throws IOException, InterruptedException {
    Files.writeString(rules.resolve("rivals.drl"), RULES);
    callers = new Callers(data, List.of(rules));
    callers.ok(OPERATOR, "POST /v1/objects", cluster("paris", 8, 0) + POLICY_AND_QUOTA);
    callers.ok(
        SPEECH,
        "POST /v1/objects",
        binding("speech", "secret-running", 4, "") + binding("speech", "secret-over", 1, ""));
    callers.ok(SPEECH, "POST /v1/bindings/speech/secret-over/finish", "");
    callers.ok(SPEECH, "POST /v1/schedule", binding("speech", "secret-waiting", 7, ""));
    job = callers.ok(OPERATOR, "POST /v1/jobs/drill", "").get("id").asText();
    eventually(() -> callers.get(OPERATOR, "/v1/jobs/" + job).has("result"));
  }

  @AfterAll
  static void stop() {
    callers.close();
  }

  private static void assertNoLeak(String what, String answer) {
    assertThat(answer).as(what).doesNotContain("secret", "speech");
  }

  /** All that is not the team vision's. */
  private static List<JsonNode> others() {
    return Stream.of("/v1/objects", "/v1/history", "/v1/jobs", "/v1/rollouts")
        .flatMap(list -> callers.get(OPERATOR, list).get("items").valueStream())
        .filter(each -> !each.findValuesAsText("namespace").contains("vision"))
        .toList();
  }

  private static String filled(String route, String namespace, String name) {
    String version =
        callers
            .get(OPERATOR, "/v1/objects/ResourceBinding/speech/secret-running")
            .at("/metadata/resourceVersion")
            .asText();
    return route
        .replace("{namespace}", namespace)
        .replace("{name}", name)
        .replace("{kind}", "ResourceBinding")
        .replace("{cluster}", "paris")
        .replace("{id}", job)
        .replace("{resourceVersion}", version)
        .replaceAll("\\{\\w+}", "x");
  }

  @Test
  void noRouteShowsOrChangesWhatIsAnothersOwn() {
    callers.ok(VISION, "POST /v1/schedule", MINE);
    assertThat(callers.get(OPERATOR, "/v1/bindings/vision/mine/explain").toString())
        .contains("speech/secret-running");
    assertThat(callers.get(OPERATOR, "/v1/bindings/vision/mine").toString())
        .contains("secret-waiting");
    List<JsonNode> before = others();
    List<String> answered = new ArrayList<>();
    for (var path : callers.get(VISION, "/v1/openapi.json").get("paths").properties()) {
      for (var method : path.getValue().properties()) {
        String route = method.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey();
        if (route.equals("GET /v1/events")) {
          continue;
        }
        boolean operators = method.getValue().get("security").toString().contains("operator");
        boolean hasBody = method.getValue().has("requestBody");
        if (route.contains("{namespace}")) {
          problem(callers.send(VISION, filled(route, "speech", "secret-running"), ""), 403);
        } else if (method
            .getValue()
            .get("parameters")
            .findValuesAsText("name")
            .contains("namespace")) {
          problem(callers.send(VISION, route + "?namespace=speech", ""), 403);
        } else if (hasBody) {
          assertThat(callers.send(VISION, filled(route, "", ""), THEIRS).statusCode())
              .as(route)
              .isIn(400, 403);
        }
        callers.ok(VISION, "POST /v1/schedule", MINE);
        HttpResponse<String> own =
            callers.send(VISION, filled(route, "vision", "mine"), hasBody ? MINE : "");
        assertThat(own.statusCode() == 403).as(route).isEqualTo(operators);
        assertThat(own.statusCode()).as(route).isLessThan(500);
        assertNoLeak(route, own.body());
        assertThat(others()).as(route).isEqualTo(before);
        if (own.statusCode() == 200 && own.body().contains("mine")) {
          answered.add(route);
        }
      }
    }
    assertThat(answered)
        .contains("GET /v1/export", "GET /v1/decisions", "GET /v1/history", "GET /v1/workloads");
    callers.ok(VISION, "POST /v1/schedule", MINE);
    assertThat(callers.get(VISION, "/v1/status").get("bindings").asInt()).isEqualTo(1);
    assertThat(callers.get(VISION, "/v1/fleet").at("/states/placed").asInt()).isZero();
    assertThat(callers.get(VISION, "/v1/bindings/vision/mine/explain").toString())
        .contains("of another team and/or others, like a workload of another namespace");
  }

  private static JsonNode mcp(String method, Map<String, ?> params) {
    return callers
        .ok(
            VISION,
            "POST /mcp",
            Json.text(Map.of("jsonrpc", "2.0", "id", 1, "method", method, "params", params)))
        .get("result");
  }

  private static JsonNode call(JsonNode tool, Map<String, String> values) {
    Map<String, String> arguments = new HashMap<>(values);
    arguments.keySet().removeIf(key -> !tool.at("/inputSchema/properties").has(key));
    return mcp("tools/call", Map.of("name", tool.get("name"), "arguments", arguments));
  }

  @Test
  void norDoesAnyTool() {
    callers.ok(VISION, "POST /v1/schedule", MINE);
    List<JsonNode> before = others();
    List<String> open = new ArrayList<>();
    for (JsonNode tool : mcp("tools/list", Map.of()).get("tools")) {
      String name = tool.get("name").asText();
      JsonNode own = call(tool, Map.of("workload", "vision/mine", "manifest", MINE));
      assertNoLeak(name, own.toString());
      if (!own.get("isError").asBoolean()) {
        open.add(name);
      }
      // It may say back what it was told, but must answer as it does of what is not there.
      assertThat(
              call(
                      tool,
                      Map.of(
                          "workload", "secret-running", "manifest", THEIRS, "namespace", "speech"))
                  .toString()
                  .replace("secret-running", "secret-missing"))
          .isEqualTo(
              call(
                      tool,
                      Map.of(
                          "workload",
                          "secret-missing",
                          "manifest",
                          THEIRS.replace("running", "missing"),
                          "namespace",
                          "speech"))
                  .toString());
    }
    assertThat(open)
        .containsExactly("summarise_fleet", "list_pending", "explain_workload", "try_manifest");
    assertThat(others()).isEqualTo(before);
  }

  @Test
  void norDoesTheStream() throws IOException, InterruptedException {
    try (Stream<String> events = callers.events(VISION, "")) {
      callers.ok(SPEECH, "POST /v1/schedule", binding("speech", "secret-brief", 1, ""));
      callers.ok(SPEECH, "POST /v1/bindings/speech/secret-brief/cancel", "");
      callers.ok(VISION, "POST /v1/schedule", MINE);
      callers.ok(VISION, "POST /v1/bindings/vision/mine/cancel", "");
      callers.ok(VISION, "POST /v1/schedule", MINE);
      callers.ok(VISION, "POST /v1/schedule", binding("vision", "last", 9, ""));
      callers.ok(VISION, "POST /v1/bindings/vision/last/cancel", "");
      String seen =
          events.takeWhile(line -> !line.contains("\"last\"")).collect(Collectors.joining("\n"));
      assertThat(seen).contains("\"mine\"", "another team");
      assertNoLeak("events", seen);
    }
  }

  @Test
  void norDoesARuleThatPrintsABareName(@TempDir Path data, @TempDir Path rules) throws IOException {
    Files.writeString(
        rules.resolve("alone.drl"),
        """
        rule "alone"
        when
            $cluster : Cluster()
            $mine    : Workload(name == "mine")
            $other   : Workload(this != $mine, runsOn($cluster))
        then
            verdicts.deny($mine, $cluster, "%s of %s runs there", $other.name(), $other.team());
        end
        """);
    try (Callers own = new Callers(data, List.of(rules))) {
      own.ok(OPERATOR, "POST /v1/objects", cluster("paris", 8, 0) + THEIRS);
      own.ok(VISION, "POST /v1/schedule", MINE);

      for (String route :
          List.of(
              "/v1/bindings/vision/mine", "/v1/bindings/vision/mine/explain", "/v1/decisions")) {
        assertThat(own.get(OPERATOR, route).toString()).contains("speech/secret-running");
        assertThat(own.get(VISION, route).toString()).contains("runs there");
        assertNoLeak(route, own.get(VISION, route).toString());
      }
    }
  }

  @Test
  void anObjectOfItsOwnNamespaceMayNotReachBeyondIt() {
    List<JsonNode> before = others();
    String fresh = binding("vision", "fresh", 1, "");
    String labelled = fresh.replace("metadata: {", "metadata: {labels: {berth.dev/team: TEAM}, ");
    String[] policies = POLICY_AND_QUOTA.replaceAll("speech}\n", "vision}\n").split("---\n", -1);
    for (String body :
        List.of(
            cluster("paris", 1, 0),
            policies[1].replace("StatefulSet", "Deployment, namespace: speech"),
            policies[2],
            policies[3],
            fresh + THEIRS,
            labelled.replace("TEAM", "speech"),
            fresh + "  clusters: [{name: paris, replicas: 1}]\n",
            fresh + "  requiredBy: [{namespace: speech, name: secret-running}]\n")) {
      problem(callers.send(VISION, "POST /v1/objects", body), 403);
      problem(callers.send(VISION, "POST /v1/objects?dryRun=true", body), 403);
    }
    problem(callers.send(VISION, "DELETE /v1/objects/Cluster/-/paris", ""), 403);
    problem(
        callers.send(SPEECH, "DELETE /v1/objects/FederatedResourceQuota/speech/secret-quota", ""),
        403);
    callers.ok(VISION, "POST /v1/objects?dryRun=true", labelled.replace("TEAM", "research"));
    assertThat(others()).isEqualTo(before);
  }

  @Test
  void anEditOfTheTokensTakesEffectUnlessItIsFaulty() throws IOException, InterruptedException {
    Files.writeString(callers.tokens, Callers.LINES + Callers.line("guest", "namespaces=vision"));
    eventually(() -> callers.send("guest", "GET /v1/access", "").statusCode() == 200);
    assertThat(callers.get("guest", "/v1/access"))
        .isEqualTo(
            json(
                "{\"access\": \"read-write\", \"name\": \"guest\", \"namespaces\": [\"vision\"]}"));
    try (Stream<String> events = callers.events("guest", "")) {
      Files.writeString(callers.tokens, Callers.LINES + Callers.line("guest", "namespace=vision"));
      eventually(() -> callers.get("guest", "/health").has("tokens"));
      problem(callers.send("guest", "GET /metrics", ""), 403);
      Files.writeString(callers.tokens, Callers.LINES);
      eventually(() -> callers.send("guest", "GET /v1/access", "").statusCode() == 401);
      callers.ok(VISION, "POST /v1/schedule", binding("vision", "late", 9, ""));
      callers.ok(VISION, "POST /v1/bindings/vision/late/cancel", "");
      assertThat(events.limit(99)).noneMatch(line -> line.contains("late"));
    }
  }
}
