package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailoverCommandsTest {
  private static final Path FLINK = Cli.PROJECT.resolve("samples/flink-failover");
  private static final Path LOSS = Cli.PROJECT.resolve("samples/survive-a-loss");
  private static final Path ONBOARDING = Cli.PROJECT.resolve("samples/ordered-onboarding");
  private static final String NOW = "--now=2026-03-01T10:00:00Z";

  @Test
  void theFlinkJobFailsOverWithItsJobId() throws IOException {
    assertThat(Cli.run("failover", "-f", FLINK, NOW))
        .isEqualTo(new Cli(0, Files.readString(FLINK.resolve("expected-failover.txt")), ""));
    JsonNode plan = Cli.run("failover", "-f", FLINK, NOW, "-o", "json").json();
    assertThat(plan.at("/displaced/0/state/example.com~1job-id").asText())
        .isEqualTo("e6fdb5c0997c11b0c62d796b3df25e86");
    assertThat(plan.at("/waves/0/moves/0/from/0/name").asText()).isEqualTo("paris");
    assertThat(plan.at("/upcoming/0/due").asText()).isEqualTo("2026-03-01T10:50:00Z");
  }

  @Test
  void theBindingsCarryTheEvictionTaskAndASecondRunMovesNothing(@TempDir Path folder) {
    Cli first =
        Cli.run(
            "failover", "-f", FLINK, NOW, "-o", "bindings", "--out", folder.resolve("plan.json"));
    JsonNode moved = first.json().at("/items/0/spec");

    assertThat(moved.at("/clusters/0/name").asText()).isEqualTo("dublin");
    assertThat(moved.at("/gracefulEvictionTasks/0").toString())
        .contains(
            "\"fromCluster\":\"paris\"",
            "\"purgeMode\":\"Directly\"",
            "\"reason\":\"TaintUntolerated\"",
            "\"preservedLabelState\":{\"example.com/job-id\":\"e6fdb5c0997c11b0c62d796b3df25e86\"}");
    assertThat(first.json().at("/items/1/spec/gracefulEvictionTasks").isMissingNode()).isTrue();
    assertThat(folder.resolve("plan.json")).content().contains("clicks-flinkdeployment");
    assertThat(
            Cli.runWithInput(
                    first.out(),
                    "failover",
                    "-f",
                    FLINK.resolve("clusters.yaml"),
                    "-",
                    NOW,
                    "-o",
                    "bindings")
                .out())
        .isEqualTo(first.out());
  }

  @Test
  void aFaultyTaintPolicyGetsEveryProblemAtOnce() {
    Cli result =
        Cli.runWithInput(
            """
        apiVersion: policy.karmada.io/v1alpha1
        kind: ClusterTaintPolicy
        metadata: {name: broken}
        spec:
          addOnConditions: [{conditionType: Ready, operator: Is, statusValues: [False]}]
          taints: []
        """,
            "failover",
            "-f",
            FLINK,
            "-");

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err())
        .contains(
            "standard input, ClusterTaintPolicy broken, spec.addOnConditions[0].operator: must be In or NotIn",
            "spec.taints: must list");
  }

  @Test
  void theFleetSurvivesALossOnlyUnderTheQuotaThatTheDrillRecommends() throws IOException {
    Path clusters = LOSS.resolve("clusters.yaml");
    Path workloads = LOSS.resolve("workloads.yaml");
    String unlimited = Cli.run("plan", "-f", clusters, workloads, "-o", "bindings").out();
    assertThat(Cli.runWithInput(unlimited, "drill", "-f", clusters, "-", "--fail-on-stranded"))
        .isEqualTo(new Cli(1, Files.readString(LOSS.resolve("expected-without.txt")), ""));
    assertThat(
            Cli.runWithInput(unlimited, "drill", "-f", clusters, "-", "-o", "json")
                .json()
                .at("/losses/0/short/cpu")
                .asText())
        .isEqualTo("8");

    String quotas = Cli.runWithInput(unlimited, "drill", "-f", clusters, "-", "-o", "quotas").out();
    String limited =
        Cli.runWithInput(quotas, "plan", "-f", clusters, workloads, "-", "-o", "bindings").out();
    Cli drill =
        Cli.runWithInput(
            limited,
            "drill",
            "-f",
            clusters,
            LOSS.resolve("quota.yaml"),
            "-",
            "--fail-on-stranded");
    assertThat(drill.exitCode()).isZero();
    assertThat(drill.out()).isEqualTo(Files.readString(LOSS.resolve("expected-with.txt")));
  }

  @Test
  void onboardingGoesInOrderWhetherTheClusterIsAFileOrAName() throws IOException {
    Cli expected = new Cli(0, Files.readString(ONBOARDING.resolve("expected-onboard.txt")), "");

    assertThat(
            Cli.run(
                "onboard",
                "-f",
                ONBOARDING.resolve("workloads.yaml"),
                "--cluster",
                ONBOARDING.resolve("lisbon.yaml")))
        .isEqualTo(expected);
    assertThat(Cli.run("onboard", "-f", ONBOARDING, "--cluster", "lisbon")).isEqualTo(expected);
    assertThat(
            Cli.run("onboard", "-f", ONBOARDING, "--cluster", "lisbon", "-o", "json")
                .json()
                .path("arrivals")
                .findValuesAsText("wave"))
        .containsExactly("1", "1", "2", "2", "3");
  }

  @Test
  void statusJoinsReportsAndThePlan() {
    assertThat(Cli.run("status", "clicks", "-f", FLINK).out())
        .startsWith("streams/clicks-flinkdeployment is ready on 1 of 1 cluster.");
    assertThat(
            Cli.run("status", "cni", "-f", ONBOARDING, "-o", "json")
                .json()
                .at("/clusters/0/state")
                .asText())
        .isEqualTo("Planned");
  }

  @ParameterizedTest
  @CsvSource({
    "drill, --lose=oslo, no cluster \"oslo\"",
    "drill, --solver=karmada, only a baseline",
    "failover, --now=yesterday, is not a time",
    "failover, --unhealthy-since=9999-01-01T00:00:00Z, later than now",
    "onboard, --cluster=oslo, no cluster of the input",
    "status, klicks, no workload"
  })
  void misuseIsExitTwo(String command, String argument, String message) {
    Cli result = Cli.run(command, argument, "-f", FLINK);

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains(message);
    assertThat(result.out()).isEmpty();
  }
}
