package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.adapters.binding.Handover;
import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.adapters.saved.SavedPlan;
import dev.berth.api.Cli;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.plan.Status;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RebalanceCommandTest {
  private static final Path SAMPLE = Cli.PROJECT.resolve("samples/weighted-migration");
  private static final String REBALANCER =
      """
      apiVersion: apps.karmada.io/v1alpha1
      kind: WorkloadRebalancer
      metadata: {name: again, creationTimestamp: "%s"}
      spec:
        workloads:
          - {apiVersion: apps/v1, kind: Deployment, namespace: ml, name: web}
          - {apiVersion: apps/v1, kind: Deployment, namespace: ml, name: gone}
      """;

  @TempDir Path folder;

  private static String cluster(String name, int cpu) {
    return "---\n{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: "
        + name
        + "}, status: {resourceSummary: {allocatable: {cpu: "
        + cpu
        + ", pods: 99}}}}\n";
  }

  private static String binding(String name, int priority, int running) {
    String placement =
        "{\"replicaScheduling\":{\"replicaSchedulingType\":\"Divided\",\"replicaDivisionPreference\":\"Weighted\",\"weightPreference\":{\"dynamicWeight\":\"AvailableReplicas\"}}}";
    return String.format(
        Locale.ROOT,
        """
        ---
        apiVersion: work.karmada.io/v1alpha2
        kind: ResourceBinding
        metadata: {namespace: ml, name: %s-deployment, resourceVersion: "7", annotations: {policy.karmada.io/applied-placement: '%s'}}
        spec:
          resource: {apiVersion: apps/v1, kind: Deployment, namespace: ml, name: %s}
          replicas: 8
          replicaRequirements: {resourceRequest: {cpu: 1}}
          schedulePriority: {priority: %d}
          placement: %s
          clusters: %s
        status: {lastScheduledTime: "2026-03-01T00:00:00Z"}
        """,
        name,
        placement,
        name,
        priority,
        placement,
        running == 0 ? "[]" : "[{name: a, replicas: " + running + "}]");
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --goal tidy                          | unknown goal "tidy"; choose from place-pending
          --goal drain                         | is written drain=CLUSTER
          --goal drain=dubiln                  | there is no cluster "dubiln" in the input; did you mean dublin?
          --goal survive=planet                | survive=cluster
          --goal level=gpus                    | no workload requests "gpus"
          --goal level --max-moves -1          | cannot be negative
          --goal level --min-gain 200%         | not a percentage
          --goal level --preempt               | needs --goal place-pending
          --goal level --solver karmada        | cannot rebalance
          --goal level --out no/such/plan.json | not in a folder that can be written to
          """)
  void misuseIsExitTwo(String options, String message) {
    Cli run =
        Cli.run(
            Stream.concat(
                    Stream.of("rebalance", "-f", SAMPLE),
                    Pattern.compile(" ").splitAsStream(options))
                .toArray());
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains(message);
    assertThat(run.out()).isEmpty();
  }

  @Test
  void preemptionIsOptInAndItsVictimLosesItsClusters() throws IOException {
    Path input = file("in.yaml", cluster("a", 8) + binding("low", 1, 8) + binding("urgent", 9, 0));
    assertThat(Cli.run("rebalance", "-f", input, "--goal", "place-pending").out())
        .startsWith("Nothing moves.");

    JsonNode bindings =
        Cli.run("rebalance", "-f", input, "--goal", "place-pending", "--preempt", "-o", "bindings")
            .json()
            .path("items");
    assertThat(bindings.at("/0/spec").has("clusters")).isFalse();
    assertThat(bindings.at("/0/status/conditions/0/message").asText())
        .isEqualTo("preempted by ml/urgent-deployment");
    assertThat(bindings.at("/1/spec/clusters/0/replicas").asInt()).isEqualTo(8);
  }

  @Test
  void anUnmetGoalIsNamedAndFailsOnlyWhenAsked() throws IOException {
    Path input =
        file(
            "in.yaml",
            cluster("a", 16) + cluster("b", 9) + binding("first", 1, 8) + binding("second", 0, 8));
    Cli table = Cli.run("rebalance", "-f", input, "--goal", "drain=a");
    assertThat(table.exitCode()).isZero();
    assertThat(table.out()).containsPattern("STAYS \\(drain=a\\).*\nml/second-deployment .*cpu");

    Cli json =
        Cli.run("rebalance", "-f", input, "--goal", "drain=a", "--fail-on-unmet", "-o", "json");
    assertThat(json.exitCode()).isEqualTo(1);
    assertThat(json.err()).contains("drain=a is not met: ml/second-deployment");
    assertThat(json.out()).contains("\"met\": false");
    assertThat(Cli.run("rebalance", "-f", input, "--goal", "drain=b", "--fail-on-unmet").exitCode())
        .isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "2026-03-01T00:59:00Z, 1h, 0",
    "2026-03-01T01:00:00Z, 1h, 1",
    "2026-03-01T00:00:01Z, 0, 1"
  })
  void theCooldownRunsFromTheLastScheduling(String now, String cooldown, int moves)
      throws IOException {
    Path input = file("in.yaml", cluster("a", 8) + cluster("b", 8) + binding("web", 0, 8));
    JsonNode result =
        Cli.run(
                "rebalance",
                "-f",
                input,
                "--goal",
                "level",
                "--now",
                now,
                "--cooldown",
                cooldown,
                "-o",
                "json")
            .json();
    assertThat(result.path("moves").asInt()).isEqualTo(moves);
    assertThat(result.at("/goals/0/staying").findValuesAsText("rule"))
        .isEqualTo(moves == 0 ? List.of("cooldown") : List.of());
  }

  @Test
  void preservedStateReachesTheSavedPlanAndTheBindings() throws IOException {
    String stream =
        binding("stream", 0, 8)
            .replace(
                "status: {",
                "  failover: {application: {decisionConditions: {tolerationSeconds: 60}, purgeMode: Directly, statePreservation: {rules: [{aliasLabelName: offset, jsonPath: '{.offset}'}]}}}\n"
                    + "status: {aggregatedStatus: [{clusterName: a, applied: true, health: Healthy, status: {offset: p42}}], ");
    Path input = file("in.yaml", cluster("a", 8) + cluster("b", 8) + stream);
    Path out = folder.resolve("plan.json");
    JsonNode task =
        Cli.run("rebalance", "-f", input, "--goal", "drain=a", "--out", out, "-o", "bindings")
            .json()
            .at("/items/0/spec/gracefulEvictionTasks/0");
    assertThat(task.path("fromCluster").asText()).isEqualTo("a");
    assertThat(task.path("purgeMode").asText()).isEqualTo("Directly");
    assertThat(task.at("/preservedLabelState/offset").asText()).isEqualTo("p42");

    // The service, and the undo of a plan, have no saved task to go by.
    Workload workload = snapshot(Files.readString(input)).fleet().workloads().get(0);
    KubeObject stored =
        KubeObject.served(
            Map.of(
                "apiVersion",
                "work.karmada.io/v1alpha2",
                "kind",
                "ResourceBinding",
                "metadata",
                Map.of("namespace", "ml", "name", "stream-deployment")));
    Decision moved =
        Decision.builder(workload, Status.PLACED).clusters(List.of(new Share("b", 8))).build();
    assertThat(Handover.patch(stored, moved, List.of(), true, Instant.EPOCH).toString())
        .contains("preservedLabelState={offset=p42}");

    Path migration = folder.resolve("migration.json");
    Cli.run("migrate", "-f", input, "--from", "a", "--to", "b", "--out", migration);
    for (Path saved : List.of(out, migration)) {
      SavedPlan plan = SavedPlan.read("plan.json", Files.newInputStream(saved));
      assertThat(plan.details(new WorkloadId("ml", "stream-deployment")).evictions())
          .extracting(each -> each.get("preservedLabelState"))
          .containsExactly(Map.of("offset", "p42"));
    }
  }

  @Test
  void aSavedPlanReplacesAnEarlierOneButNoInput() throws IOException {
    String fleet = cluster("a", 8) + cluster("b", 8) + binding("web", 0, 8);
    Path input = file("in.yaml", fleet);
    Path solver = file("solver.xml", SolverChoice.named("fast").xml());
    for (Cli refused :
        List.of(
            Cli.run("plan", "-f", input, "--out", folder.resolve("./in.yaml")),
            Cli.run("plan", "-f", input, "--solver", solver, "--out", solver),
            Cli.run("snapshot", "--kubeconfig", input, "--out", input),
            Cli.run("rules", "test", folder, "--junit", input),
            Cli.run("rebalance", "-f", folder, "--goal", "drain=a", "--out", input))) {
      assertThat(refused.exitCode()).isEqualTo(ExitCode.BAD_INPUT);
      assertThat(refused.err()).contains("would replace part of the input");
    }
    assertThat(input).hasContent(fleet);

    for (int run = 0; run < 2; run++) {
      assertThat(Cli.run("plan", "-f", folder, "--out", folder.resolve("plan.json")).exitCode())
          .isZero();
    }
  }

  @Test
  void aSavedPlanWithoutTheLaterFieldsOpens() throws IOException {
    Path input = file("in.yaml", cluster("a", 8) + cluster("b", 8) + binding("web", 0, 8));
    Path out = folder.resolve("plan.json");
    Cli.run("rebalance", "-f", input, "--goal", "drain=a", "--out", out);
    String earlier = Files.readString(out).replace("\"restarts\": false,", "");
    assertThat(earlier).doesNotContain("restarts");
    assertThat(SavedPlan.read("earlier.json", Files.newInputStream(file("earlier.json", earlier))))
        .isEqualTo(SavedPlan.read("plan.json", Files.newInputStream(out)));
  }

  @Test
  void aWorkloadRebalancerIsHonouredOnce() throws IOException {
    Path clusters = file("clusters.yaml", cluster("a", 8) + cluster("b", 8));
    Path bindings = file("bindings.yaml", binding("web", 0, 8));
    Path stale = file("stale.yaml", REBALANCER.replace("%s", "2026-02-01T00:00:00Z"));
    Path fresh = file("fresh.yaml", REBALANCER.replace("%s", "2026-04-01T00:00:00Z"));
    assertThat(Cli.run("rebalance", "-f", clusters, bindings, stale, "--goal", "fix-drift").out())
        .startsWith("Nothing moves.");

    Cli run =
        Cli.run(
            "rebalance", "-f", clusters, bindings, fresh, "--goal", "fix-drift", "-o", "bindings");
    assertThat(run.json().at("/items/0/spec/clusters").findValuesAsText("replicas"))
        .containsExactly("4", "4");
    assertThat(run.err()).contains("names ml/gone-deployment, a binding that is not in the input");

    Path roomier = file("roomier.yaml", cluster("a", 8) + cluster("b", 80));
    assertThat(
            Cli.run(
                    "rebalance",
                    "-f",
                    roomier,
                    file("after.json", run.out()),
                    fresh,
                    "--goal",
                    "fix-drift")
                .out())
        .startsWith("Nothing moves.");
  }

  @Test
  void aSavedPlanReadsBackAndKnowsWhatHasChanged() throws IOException {
    String clusters = cluster("a", 8) + cluster("b", 8);
    Path input = file("in.yaml", clusters + binding("web", 0, 8));
    Path out = folder.resolve("plan.json");
    assertThat(
            Cli.run("rebalance", "-f", input, "--goal", "drain=a", "--seed", 5, "--out", out)
                .exitCode())
        .isZero();

    SavedPlan saved = SavedPlan.read("plan.json", Files.newInputStream(out));
    assertThat(saved.seed()).isEqualTo(5);
    assertThat(saved.rules()).isEqualTo(RuleLoader.load(List.of(), List.of()).hash());
    assertThat(saved.waves())
        .containsExactly(
            new Wave(
                List.of(
                    new Move(
                        new WorkloadId("ml", "web-deployment"),
                        List.of(new Share("a", 8)),
                        List.of(new Share("b", 8)),
                        false,
                        "drain=a"))));
    assertThat(saved.objects())
        .map(each -> each + " " + each.resourceVersion())
        .containsExactly("Cluster a ", "Cluster b ", "ResourceBinding ml/web-deployment 7");
    assertThat(saved.stale(snapshot(cluster("a", 9) + cluster("b", 9) + binding("web", 0, 8))))
        .isEmpty();
    assertThat(saved.stale(snapshot(cluster("a", 8) + binding("web", 1, 8))))
        .map(String::valueOf)
        .containsExactly("Cluster b", "ResourceBinding ml/web-deployment");
  }

  @Test
  void planSavesItsWavesButNotTheBaselines() throws IOException {
    Path input = file("in.yaml", cluster("a", 8) + binding("web", 0, 0));
    Path out = folder.resolve("plan.json");
    assertThat(Cli.run("plan", "-f", input, "--solver", "karmada", "--out", out).exitCode())
        .isEqualTo(2);
    assertThat(out).doesNotExist();

    assertThat(Cli.run("plan", "-f", input, "--out", out).exitCode()).isZero();
    assertThat(SavedPlan.read("plan.json", Files.newInputStream(out)).waves().get(0).moves())
        .map(Move::to)
        .containsExactly(List.of(new Share("a", 8)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                                                  | empty, cut short or not JSON
          {"placements": []}                                                  | is not a saved plan
          {"format": "berth-plan", "version": 2}                              | of version 2, and this Berth reads version 1
          {"format": "berth-plan", "version": 1, "waves": [{"moves": [{}]}]}  | waves[0].moves[0].to: is required
          """)
  void aFileThatIsNoSavedPlanIsRefused(String text, String message) {
    assertThatThrownBy(
            () ->
                SavedPlan.read(
                    "plan.json", new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8))))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("plan.json", message);
  }

  private Snapshot snapshot(String text) throws IOException {
    return SnapshotReader.read(List.of(Source.of(file("now.yaml", text))), RuleBook::builtIn);
  }
}
