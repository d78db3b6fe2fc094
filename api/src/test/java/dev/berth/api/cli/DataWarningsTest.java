package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataWarningsTest {
  @TempDir Path rules;
  @TempDir Path fleet;

  @BeforeEach
  void writeFleet() throws IOException {
    Files.writeString(
        fleet.resolve("fleet.yaml"),
        """
        apiVersion: cluster.karmada.io/v1alpha1
        kind: Cluster
        metadata: {name: paris, labels: {tier: gold, k8s: v1.30.2}}
        spec: {region: eu-west}
        status: {resourceSummary: {allocatable: {cpu: 10, pods: 10, nvidia.com/gpu: 8}}}
        ---
        apiVersion: work.karmada.io/v1alpha2
        kind: ResourceBinding
        metadata: {namespace: vision, name: train, labels: {berth.dev/team: ml}}
        spec:
          resource: {apiVersion: batch/v1, kind: Job, namespace: vision, name: train}
          replicas: 1
          placement: {}
        """);
  }

  private Cli check(String library) {
    return Cli.run("rules", "check", rules, "--library", library, "-f", fleet, "--strict");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a: {team: ml, region: eu-wets, caps: {cpu: 1}}    | a.region: no cluster has the region "eu-wets"; did you mean eu-west?
          a: {team: ml, caps: {nvidia.com/gpus: 1}}         | the resource "nvidia.com/gpus"; did you mean nvidia.com/gpu?
          a: {team: ml, caps: {requests.cpu: 1}}            | the resource "requests.cpu"; did you mean cpu?
          a: {team: ML, caps: {cpu: 1}}                     | a.team: no workload has the label berth.dev/team="ML"; did you mean ml?
          search: {caps: {cpu: 1}}                          | search: no workload has the label berth.dev/team="search"; there is ml
          ml: {team: , caps: {cpu: 1}}                      | ml.team: has no value
          ml: {regoin: eu-west, caps: {cpu: 1}}             | ml.regoin: no rule reads this key; did you mean region?
          """)
  void aSlipInACapIsNamedByCheckAndByPlan(String entry, String warning) throws IOException {
    Files.writeString(rules.resolve("team-caps.data.yaml"), entry);

    Cli check = check("team-caps");
    Cli plan = Cli.run("plan", "--rules", rules, "--library", "team-caps", "-f", fleet);

    assertThat(check.exitCode()).isEqualTo(1);
    assertThat(check.out())
        .contains("team-caps.data.yaml: ", warning, "in 1 file: no errors, 1 warning");
    assertThat(plan.exitCode()).isZero();
    assertThat(plan.err()).contains(warning);
  }

  @Test
  void soundCapsPassButOnlyWithTheirPolicy() throws IOException {
    Files.writeString(
        rules.resolve("team-caps.data.yaml"),
        """
        ml: {caps: {memory: 1Gi, limits.cpu: 4}}
        in-europe: {team: ml, region: eu-west, caps: {nvidia.com/gpu: 4}}
        """);

    assertThat(check("team-caps").out()).endsWith("no errors\n");
    assertThat(Cli.run("plan", "--rules", rules, "-f", fleet).err())
        .contains("team-caps.data.yaml: no rule reads it; add --library team-caps");
  }

  @Test
  void aCapWithNoAmountIsRefused() throws IOException {
    Files.writeString(rules.resolve("team-caps.data.yaml"), "ml: {caps: {cpu: }}");

    assertThat(check("team-caps").out()).contains("error: ", "ml.caps.cpu: has no value");
  }

  @Test
  void aWindowIsCheckedAtAnyHourAndItsRuleNeedNotFire() throws IOException {
    Path data = rules.resolve("maintenance-windows.data.yaml");
    Files.writeString(data, "a: {during: Sat 22:00-22:01, clusters: [paris], namespaces: vision}");
    assertThat(check("maintenance-windows").exitCode()).isZero();

    Files.writeString(
        data, "a: {during: Sat,Sun 01:00-02:00, clusters: [pariss], namespaces: [ml]}");
    assertThat(check("maintenance-windows").out())
        .contains(
            "a.Sun 01:00-02:00: no rule reads this key",
            "a.clusters: no cluster has the name \"pariss\"",
            "a.namespaces: no workload has the namespace \"ml\"");

    Files.writeString(data, "a: {during: Sat 22:00-02:00 Paris, namespaces: [vision]}");
    assertThat(Cli.run("rules", "check", rules, "--library", "maintenance-windows").out())
        .contains("a.during: \"Paris\" is not a time zone");
  }

  @Test
  void ownRulesTakeListsAndVersionsFromDataAndAreCheckedAlike() throws IOException {
    Files.writeString(
        rules.resolve("own.drl"),
        """
        rule "lists"
        when
            Data(table == "settings", key == "enabled", text == "true")
            $items : Data(table == "settings", key == "items")
            $e : Data(table == "teams", $team : key)
            $w : Workload(labels["berth.dev/team"] == $team)
            exists Cluster(version("k8s") >= $e.version("since"), version("k8s") > "1.9", version("k8s") == Version.of("1.30.2"))
        then
            verdicts.confine($w, Clusters.labelled("tier", $e.list("tiers")), "its tiers");
            verdicts.limit(Workloads.inNamespace($items.list()), Clusters.in(REGION, $e.list("regions")), "pods=0", "closed");
            verdicts.pack($e.has("by") ? $e.text("by") : "cpu", 1, "packed");
        end
        """);
    Path settings = rules.resolve("settings.data.yaml");
    Path teams = rules.resolve("teams.data.yaml");
    Files.writeString(settings, "items: [shop, vision]\nenabled: true");
    Files.writeString(teams, "ml: {since: 1.30, tiers: [tin, gold], regions: [us, eu-west]}");

    Cli plan = Cli.run("plan", "--rules", rules, "-f", fleet);
    assertThat(plan.out()).contains("Pending", "closed");
    assertThat(plan.err())
        .contains("the namespace \"shop\"", "the label tier=\"tin\"", "the region \"us\"")
        .doesNotContain("no rule reads", "enabled");

    Files.writeString(settings, "item: [vision]\nenabled: Yes");
    Files.writeString(teams, "nl: {by: memroy, since: 1.30, tiers: gold, regions: eu-west}");
    assertThat(Cli.run("plan", "--rules", rules, "-f", fleet).err())
        .contains(
            "item: no rule reads this key; did you mean items?",
            "the resource \"memroy\"; did you mean memory?",
            "enabled: no rule looks for \"Yes\"; did you mean true?",
            "berth.dev/team=\"nl\"; did you mean ml?");
  }
}
