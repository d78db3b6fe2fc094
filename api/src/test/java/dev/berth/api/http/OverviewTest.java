package dev.berth.api.http;

import static dev.berth.api.http.TestServer.json;
import static dev.berth.api.http.TestServer.ok;
import static dev.berth.api.http.TestServer.problem;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.api.Cli;
import dev.berth.api.service.Tokens;
import dev.berth.api.ui.Scene;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The routes that the dashboard reads. */
class OverviewTest {
  private static TestServer berth;

  @BeforeAll
  static void start(@TempDir Path data) throws IOException {
    berth = new TestServer(data, Settings.loopback(Tokens.NONE), List.of(Scene.RULES));
    TestServer.storeUnchecked(berth.service.store(), Scene.FLEET);
  }

  @AfterAll
  static void stop() {
    berth.close();
  }

  /** Takes a list one item at a time. */
  private static List<String> names(String target) {
    List<String> names = new ArrayList<>();
    String next = "";
    do {
      JsonNode page = ok(berth.get(target + "&limit=1&continue=" + next));
      page.get("items").forEach(item -> names.add(item.get("name").asText()));
      next = page.path("continue").asText();
    } while (!next.isEmpty());
    return names;
  }

  @Test
  void theFleetHasHealthUseAndQuotas() {
    JsonNode fleet = ok(berth.get("/v1/fleet"));
    assertThat(fleet.get("states").toString())
        .isEqualTo("{\"placed\":1,\"adrift\":0,\"partial\":0,\"pending\":2,\"suspended\":0}");
    assertThat(fleet.get("causes").findValuesAsText("rule"))
        .containsExactlyInAnyOrder("cluster-capacity", "nothing-odd");
    assertThat(fleet.get("clusters").findValuesAsText("ready"))
        .containsExactly("true", "false", "true");
    assertThat(fleet.get("clusters").findValuesAsText("workloads")).containsExactly("1", "0", "0");
    assertThat(fleet.at("/clusters/1/taints/0").asText()).isEqualTo("repair:NoSchedule");
    assertThat(fleet.findValues("bill")).isEmpty();
    assertThat(fleet.get("quotas"))
        .isEqualTo(
            json(
                """
        [{"namespace": "shop", "name": "cap", "limit": {"cpu": "20"}, "used": {"cpu": "6", "pods": "1"},
          "clusters": [{"name": "east", "limit": {"cpu": "15"}, "used": {"cpu": "6", "pods": "1"}}]}]"""));
  }

  @Test
  void theBillIsWhatAPlanSaysRunsNow(@TempDir Path data) throws IOException {
    Path rules = Files.createDirectory(data.resolve("rules"));
    Files.copy(Cli.PROJECT.resolve("rules/library/cost.drl"), rules.resolve("cost.drl"));
    Path sample = Cli.PROJECT.resolve("samples/lower-the-bill");
    JsonNode cost =
        Cli.run("plan", "-f", sample, "--library", "cost", "-o", "json").json().get("cost");
    try (TestServer priced = new TestServer(data, Settings.loopback(Tokens.NONE), List.of(rules))) {
      for (String file : List.of("clusters.yaml", "running.yaml")) {
        ok(priced.post("/v1/objects", Files.readString(sample.resolve(file))));
      }
      JsonNode fleet = ok(priced.get("/v1/fleet"));
      assertThat(fleet.get("bill")).isEqualTo(cost.get("before"));
      assertThat(fleet.get("clusters").findValuesAsText("bill"))
          .containsExactly("0", "0", cost.at("/beforeByCluster/virginia").asText());
    }
  }

  @Test
  void aQuotasUseHasLimitsAndNoFinishedWork(@TempDir Path data) {
    String finished =
        Manifests.binding("shop", "done", 4, "east")
                .replace("apps/v1", "batch/v1")
                .replace("Deployment", "Job")
            + """
              clusters: [{name: east, replicas: 4}]
            status:
              aggregatedStatus:
                - {clusterName: east, applied: true, status: {conditions: [{type: Complete, status: "True"}]}}
            """;
    String quota =
        """
        ---
        apiVersion: policy.karmada.io/v1alpha1
        kind: FederatedResourceQuota
        metadata: {namespace: shop, name: cap}
        spec: {overall: {limits.cpu: 5}}
        """;
    try (TestServer other = new TestServer(data)) {
      ok(
          other.post(
              "/v1/objects",
              Manifests.cluster("east", 8, 0)
                  + quota
                  + finished
                  + Manifests.binding("shop", "web", 3, "east")));
      assertThat(ok(other.get("/v1/fleet")).at("/quotas/0/used"))
          .isEqualTo(json("{\"cpu\": \"3\", \"limits.cpu\": \"3\", \"pods\": \"3\"}"));
    }
  }

  @Test
  void nodesAreListedAndADeletedQuotaIsNot(@TempDir Path data) {
    String node =
        """
        ---
        apiVersion: v1
        kind: Node
        metadata: {name: %s, annotations: {berth.dev/cluster: east}}
        status: {allocatable: {cpu: 4, pods: 10}}
        """;
    String quota =
        """
        ---
        apiVersion: policy.karmada.io/v1alpha1
        kind: FederatedResourceQuota
        metadata: {namespace: shop, name: cap}
        spec: {overall: {cpu: 1}}
        """;
    try (TestServer other = new TestServer(data)) {
      ok(
          other.post(
              "/v1/objects",
              Manifests.cluster("east", 8, 0) + node.formatted("b") + node.formatted("a") + quota));
      JsonNode first = ok(other.get("/v1/fleet/east/nodes?limit=1"));
      assertThat(first.at("/items/0/free/cpu").asText()).isEqualTo("4");
      assertThat(
              ok(other.get("/v1/fleet/east/nodes?continue=" + first.get("continue").asText()))
                  .findValuesAsText("name"))
          .containsExactly("b");
      problem(other.get("/v1/fleet/west/nodes"), 404);
      assertThat(ok(other.get("/v1/fleet")).get("quotas")).hasSize(1);
      ok(other.delete("/v1/objects/FederatedResourceQuota/shop/cap"));
      assertThat(ok(other.get("/v1/fleet")).get("quotas")).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "search=, odd batch web",
    "search=+WEB++shop, web",
    "search=deployment&kind=deployment, odd batch web",
    "search=.*, ''",
    "kind=Job, ''",
    "namespace=shop, batch web",
    "namespace=-, ''",
    "cluster=east, web",
    "policy=shop/batch-on-east, batch",
    "state=pending, odd batch",
    "cause=not+enough+cpu, batch"
  })
  void workloadsAreFilteredAndPaged(String filter, String expected) {
    List<String> names = names("/v1/workloads?" + filter);
    assertThat(String.join(" ", names)).isEqualTo(expected);
    assertThat(ok(berth.get("/v1/workloads?limit=1&" + filter)).get("total").asInt())
        .isEqualTo(names.size());
  }

  @Test
  void statesAreCountedBeforeTheStateFilter() {
    JsonNode page = ok(berth.get("/v1/workloads?namespace=shop&state=placed"));
    assertThat(page.at("/states/pending").asInt()).isEqualTo(1);
    assertThat(page.get("namespaces").toString()).isEqualTo("[\"odd\",\"shop\"]");
    assertThat(page.at("/items/0")).isEqualTo(ok(berth.get("/v1/workloads/shop/web")));
    problem(berth.get("/v1/workloads?state=Kept"), 400);
  }

  @Test
  void aWorkloadHasAStateOnEachCluster() {
    assertThat(
            ok(berth.get("/v1/workloads/shop/web/status"))
                .get("clusters")
                .findValuesAsText("state"))
        .containsExactly("Waiting", "Unused", "Unused");
  }

  @Test
  void policiesCountWhatTheyOwn() {
    assertThat(names("/v1/policies?search=")).containsExactly("idle", "batch-on-east");
    JsonNode found = ok(berth.get("/v1/policies?search=shop/")).get("items");
    assertThat(found).hasSize(1);
    assertThat(found.at("/0/states/pending").asInt()).isEqualTo(1);
    assertThat(found.at("/0/examples/0").asText()).isEqualTo("shop/batch-deployment");
    assertThat(found.at("/0/object/spec/resourceSelectors/0/name").asText()).isEqualTo("batch");
  }

  private static JsonNode rule(String name) {
    return ok(berth.get("/v1/rules"))
        .get("items")
        .valueStream()
        .filter(each -> each.get("name").asText().equals(name))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void aRuleHasItsSourceAndCountsItsFirings() throws IOException {
    JsonNode before = rule("nothing-odd");
    assertThat(before.get("source").asText())
        .isEqualTo(Files.readString(Scene.RULES.resolve("odd.drl")).strip());
    ok(berth.post("/v1/schedule?dryRun=true", Manifests.binding("odd", "other", 1, "")));
    assertThat(rule("nothing-odd").get("fired").asLong())
        .isGreaterThanOrEqualTo(before.get("fired").asLong() + 3);
    assertThat(rule("static-weights").get("fired").asLong()).isZero();
  }

  @Test
  void theDashboardHasAStrictPolicyAndServesOnlyItsOwnFiles() {
    HttpResponse<String> page = berth.get("/");
    assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
        .doesNotContain("unsafe");
    String tag = berth.get("/ui/dashboard.js").headers().firstValue("ETag").orElseThrow();
    assertThat(
            TestServer.send(berth.to("/ui/dashboard.js").header("If-None-Match", tag)).statusCode())
        .isEqualTo(304);
    problem(berth.get("/ui/report.html"), 404);
  }
}
