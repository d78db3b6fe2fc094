package dev.berth.api.http;

import static dev.berth.api.http.TestServer.ok;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.adapters.store.ObjectStore;
import dev.berth.api.Cli;
import dev.berth.api.service.RuleWatch;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens;
import dev.berth.engine.verdict.Enforcement;
import dev.berth.engine.verdict.RuleMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Soft and warning rules, as the commands and the service show them. */
class AdvisoriesTest {
  private static final String RULES =
      """
      rule "region-40" @enforcement("soft") @penalty(2.5)
      when $w : Workload(namespace == "shop")
      then verdicts.atMostPercent($w, REGION, 40, "at most 40% in a region"); end

      rule "lab-cap" @enforcement("warn")
      when
      then verdicts.limit(Workloads.inNamespace("lab"), Clusters.all(), "cpu=5", "the lab's cap"); end
      """;
  private static final String CLUSTERS = cluster("ap") + cluster("eu") + cluster("us");

  @TempDir Path home;
  private Path rules;

  @BeforeEach
  void writeRules() throws IOException {
    rules = Files.createDirectory(home.resolve("rules"));
    Files.writeString(rules.resolve("own.drl"), RULES);
  }

  private static String cluster(String region) {
    return """
        ---
        apiVersion: cluster.karmada.io/v1alpha1
        kind: Cluster
        metadata: {name: %1$s1}
        spec: {region: %1$s}
        status:
          apiEnablements: [{groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}]
          resourceSummary: {allocatable: {cpu: 100, pods: 500}}
        """
        .formatted(region);
  }

  private static String service(String namespace, String name, int replicas, String clusters) {
    return """
        ---
        apiVersion: work.karmada.io/v1alpha2
        kind: ResourceBinding
        metadata: {namespace: %1$s, name: %2$s}
        spec:
          resource: {apiVersion: apps/v1, kind: Deployment, namespace: %1$s, name: %2$s}
          replicas: %3$d
          replicaRequirements: {resourceRequest: {cpu: 1}}
          clusters: [%4$s]
          placement:
            replicaScheduling:
              replicaSchedulingType: Divided
              replicaDivisionPreference: Weighted
              weightPreference: {dynamicWeight: AvailableReplicas}
        """
        .formatted(namespace, name, replicas, clusters);
  }

  private Cli run(String bindings, Object... arguments) {
    return Cli.runWithInput(
        CLUSTERS + bindings, Stream.concat(Stream.of(arguments), Stream.of("-f", "-")).toArray());
  }

  @Test
  void aSoftPercentagePlacesSmallServicesAndSaysByHowMuchItIsBroken() {
    String services =
        Stream.of(1, 2, 3, 4, 7)
            .map(size -> service("shop", "of" + size, size, ""))
            .collect(Collectors.joining());

    JsonNode plan = run(services, "plan", "--rules", rules, "-o", "json").json();
    JsonNode enforced =
        run(services, "plan", "--rules", rules, "--enforcement", "region-40=enforced", "-o", "json")
            .json();

    assertThat(plan.get("placements"))
        .extracting(each -> each.get("status").asText())
        .containsOnly("Placed");
    assertThat(plan.get("placements"))
        .extracting(each -> each.at("/advisories/0/size").asInt())
        .containsExactly(1, 2, 0, 1, 1);
    assertThat(plan.at("/cost/byRule/region-40").asDouble()).isEqualTo(12.5);
    assertThat(enforced.at("/summary/pending").asInt()).isEqualTo(4);
  }

  @Test
  void aSoftPercentageStrandsNothingWhenARegionIsLost() {
    String web =
        service(
            "shop",
            "web",
            10,
            "{name: ap1, replicas: 3}, {name: eu1, replicas: 4}, {name: us1, replicas: 3}");

    JsonNode drill = run(web, "drill", "--lose", "region", "--rules", rules, "-o", "json").json();

    assertThat(drill.at("/summary/survived").asInt()).isEqualTo(3);
    assertThat(drill.get("losses"))
        .extracting(loss -> loss.at("/workloads/0/advisories/0/size").asInt())
        .containsExactly(2, 2, 2);
  }

  @Test
  void anExplanationAndADiffShowAnAdvisoryWhichIsNoChange() {
    String job = service("lab", "job", 8, "");

    assertThat(run(job, "explain", "job", "--rules", rules).out())
        .contains("Advisories", "the lab's cap (broken by 3 cpu) [lab-cap (warn)]");
    JsonNode diff =
        run(job, "rules", "diff", "--to", rules, "--max-changed", 0, "-o", "json").json();
    assertThat(diff.at("/summary/newAdvisory").asInt()).isEqualTo(1);
    assertThat(diff.at("/changes/0/to/advisories/0/size").asInt()).isEqualTo(3);
  }

  @Test
  void aRuleTestExpectsAnAdvisoryAndItsSize() throws IOException {
    Files.writeString(
        rules.resolve("own.test.yaml"),
        """
        clusters: {one: {capacity: {cpu: 99}}}
        cases:
          - name: right
            workloads: {lab/job: {replicas: 8, requests: {cpu: 1}}, ml/job: {replicas: 8}}
            expect: {lab/job: {advisories: {lab-cap: 3}}, ml/job: {advisories: []}}
          - name: wrong
            workloads: {lab/job: {replicas: 9, requests: {cpu: 1}}}
            expect: {lab/job: {advisories: {lab-cap: 3}}}
        """);

    assertThat(Cli.run("rules", "test", rules).out())
        .contains("actual:   advised that it breaks lab-cap by 4", "1 passed, 1 failed");
    assertThat(Cli.run("rules", "test", rules, "--enforcement", "lab-cap=enforced").out())
        .contains("actual:   no advisory", "0 passed, 2 failed");
  }

  @Test
  void theServiceCountsEarlierBatchesAndKeepsAnOverrideThroughAReload()
      throws IOException, InterruptedException {
    Map<String, RuleMode> modes = Map.of("lab-cap", new RuleMode(Enforcement.SOFT, 1));
    List<Path> folders = List.of(rules);
    Service service =
        new Service(
            ObjectStore.open(Files.createDirectory(home.resolve("data"))),
            RuleLoader.load(folders, List.of()).withModes(modes),
            RuleWatch.Sources.of(folders, List.of(), modes),
            TestServer.DEFAULTS);
    try (TestServer berth = new TestServer(service, Settings.loopback(Tokens.NONE))) {
      ok(berth.post("/v1/objects", CLUSTERS));
      assertThat(ok(berth.post("/v1/schedule", service("lab", "first", 4, ""))).has("advisories"))
          .isFalse();

      JsonNode second = ok(berth.post("/v1/schedule", service("lab", "second", 4, "")));

      assertThat(second.at("/advisories/0/size").asInt()).isEqualTo(3);
      assertThat(berth.get("/metrics").body())
          .contains(
              "berth_advisories{enforcement=\"soft\",rule=\"lab-cap\",unit=\"cpu\"} 1.0",
              "berth_advisory_size{enforcement=\"soft\",rule=\"lab-cap\",unit=\"cpu\"} 3.0");
      Files.writeString(rules.resolve("own.drl"), RULES.replace("the lab's cap", "reworded"));
      TestServer.eventually(() -> berth.get("/v1/rules").body().contains("reworded"));
      assertThat(
              ok(berth.post("/v1/schedule", service("lab", "third", 1, "")))
                  .at("/advisories/0/enforcement")
                  .asText())
          .isEqualTo("soft");
    }
  }
}
