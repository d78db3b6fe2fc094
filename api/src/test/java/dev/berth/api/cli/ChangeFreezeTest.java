package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeFreezeTest {
  private static final String FROZEN = "2030-12-24T00:00:00Z";
  private static final String THAWED = "2031-01-04T00:00:00Z";

  @TempDir Path rules;
  @TempDir Path fleet;

  @BeforeEach
  void freeze() throws IOException {
    Files.writeString(
        rules.resolve("change-freeze.data.yaml"), "winter: {from: 2030-12-20, until: 2031-01-04}");
  }

  private void runningOnParis(String taints) throws IOException {
    Files.writeString(
        fleet.resolve("fleet.yaml"),
        """
        {apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: paris}, spec: {taints: [%s]}}
        ---
        {apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: ohio}}
        ---
        apiVersion: work.karmada.io/v1alpha2
        kind: ResourceBinding
        metadata:
          namespace: shop
          name: web
          annotations:
            policy.karmada.io/applied-placement: '{"replicaScheduling": {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Aggregated"}}'
        spec:
          resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web}
          replicas: 3
          placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}
          clusters: [{name: paris, replicas: 3}]
        """
            .formatted(taints));
  }

  private String at(String now, Object... command) {
    Stream<Object> options =
        Stream.of("--rules", rules, "--library", "change-freeze", "-f", fleet, "--now", now);
    Cli result = Cli.run(Stream.concat(Stream.of(command), options).toArray());
    assertThat(result.err()).doesNotContain("error");
    return result.out();
  }

  @Test
  void aFailoverGoesAheadAndSaysThatItBreaksTheFreeze() throws IOException {
    runningOnParis("{key: cluster.karmada.io/not-ready, effect: NoExecute}");

    assertThat(at(FROZEN, "failover")).contains("1 workload fails over", "ohio:3");
    assertThat(at(FROZEN, "failover", "-o", "json"))
        .contains("it has to leave paris, though the change freeze winter lasts until 2031-01-04")
        .doesNotContain("its data");
  }

  @Test
  void aDrainOrMigrationWaitsForTheThaw() throws IOException {
    runningOnParis("");

    assertThat(at(FROZEN, "rebalance", "--goal", "drain=paris"))
        .contains("the change freeze winter")
        .doesNotContain("ohio:3");
    assertThat(at(FROZEN, "migrate", "--from", "paris", "--to", "ohio")).doesNotContain("ohio:3");
    assertThat(at(THAWED, "rebalance", "--goal", "drain=paris")).contains("ohio:3");
    assertThat(at(THAWED, "migrate", "--from", "paris", "--to", "ohio")).contains("ohio:3");
  }

  @Test
  void aDiffGoesByTheGivenTime() throws IOException {
    runningOnParis("");

    assertThat(Stream.of(FROZEN, THAWED))
        .map(
            now ->
                Cli.run(
                        "rules",
                        "diff",
                        "--from",
                        rules,
                        "--to-library",
                        "change-freeze",
                        "-f",
                        fleet,
                        "--goal",
                        "drain=paris",
                        "--max-changed",
                        "0",
                        "--now",
                        now)
                    .exitCode())
        .containsExactly(1, 0);
  }

  @Test
  void aTestTakesTheGivenTimeAndFailsOnAWrongPriorityOrCost() throws IOException {
    Files.writeString(
        rules.resolve("a.test.yaml"),
        """
        library: change-freeze
        clusters: {paris: {}, ohio: {}}
        cases:
          - name: frozen
            rebalance: drain=paris
            workloads: {web: {strategy: aggregated, running: {paris: 1}}}
            expect: {web: {clusters: [paris]}}
          - {name: ranked, cost: 3, workloads: {web: {priority: 4}}, expect: {web: {priority: 5}}}
        """);

    assertThat(Cli.run("rules", "test", rules, "--now", FROZEN).out())
        .contains("priority 5", "priority 4", "no rule sets a price", "1 passed, 1 failed");
    assertThat(Cli.run("rules", "test", rules, "--now", THAWED).out())
        .contains("0 passed, 2 failed");
  }
}
