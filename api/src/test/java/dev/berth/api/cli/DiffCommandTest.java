package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiffCommandTest {
  private static final Path FLEET = Cli.PROJECT.resolve("samples/payments");
  private static final Path POLICY = FLEET.resolve("rules");
  private static final String WIDGET =
      """
      {apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: paris},
       status: {resourceSummary: {allocatable: {cpu: 1, pods: 10}}}}
      ---
      {apiVersion: example.com/v1, kind: Widget, metadata: {namespace: shop, name: large}}
      ---
      {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {namespace: shop, name: all},
       spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Widget}], placement: {}}}
      """;

  @TempDir Path folder;

  @Test
  void takingAPolicyAwayMirrorsAddingIt() {
    assertThat(changes("--to", POLICY, "-f", FLEET))
        .containsExactly(
            "fraud-deployment newlyPending",
            "ledger-deployment nowInBreach",
            "checkout-deployment placedDifferently");
    assertThat(changes("--from", POLICY, "-f", FLEET))
        .containsExactly(
            "fraud-deployment newlyPlaced",
            "checkout-deployment placedDifferently",
            "ledger-deployment noLongerInBreach");
    assertThat(changes("--from", POLICY, "--to", POLICY, "-f", FLEET)).isEmpty();
  }

  @Test
  void theNewRulesAreNamedThoughWhatLacksIsRoom() {
    assertThat(Cli.run("rules", "diff", "--to", POLICY, "-f", FLEET).out())
        .contains("Newly pending: payments-only-in-pci + payments-survives-a-region (1)");
  }

  @Test
  void aLibraryPolicyCanBeTriedOnTopOfTodaysRules() {
    assertThat(changes("--from", POLICY, "--to-library", "data-residency", "-f", FLEET)).isEmpty();
    assertThat(changes("--to-library", "level", "-f", FLEET)).isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource({"3, 0", "2, 1", "-1, 2"})
  void maxChangedIsAGate(int most, int exitCode) {
    assertThat(
            Cli.run("rules", "diff", "--to", POLICY, "--max-changed", most, "-f", FLEET).exitCode())
        .isEqualTo(exitCode);
  }

  @Test
  void aPolicyThatOnlyARebalanceActsOnFailsTheGateAndAGoalShowsWhatItStops() throws IOException {
    Path rules = Files.createDirectory(folder.resolve("rules"));
    Files.writeString(
        rules.resolve("a.drl"),
        """
        rule "owed" when $w : Workload(name == "owed")
        then verdicts.prioritize($w, 7, "it is owed"); verdicts.mayPreempt($w, "it reclaims"); end
        """);
    String binding =
        """
        ---
        {apiVersion: work.karmada.io/v1alpha2, kind: ResourceBinding,
         metadata: {namespace: ml, name: NAME, annotations: {policy.karmada.io/applied-placement: '{}'}},
         spec: {resource: {apiVersion: apps/v1, kind: Deployment, namespace: ml, name: NAME}, placement: {},
                replicas: 1, replicaRequirements: {resourceRequest: {cpu: 1}}, clusters: [%s]}}
        """;
    Path fleet =
        Files.writeString(
            folder.resolve("fleet.yaml"),
            WIDGET.substring(0, WIDGET.indexOf("---"))
                + binding.replace("NAME", "borrower").formatted("{name: paris, replicas: 1}")
                + binding.replace("NAME", "owed").formatted(""));

    var gated = Cli.run("rules", "diff", "--to", rules, "--max-changed", 0, "-f", fleet);
    assertThat(gated.exitCode()).isEqualTo(1);
    assertThat(gated.out()).contains("Given another priority: owed (1)", "Pending, priority 7");
    assertThat(changes("--to", rules, "--goal", "place-pending", "-f", fleet))
        .containsExactly(
            "owed priorityChanged", "borrower stoppedByRebalance", "owed placedByRebalance");
    assertThat(changes("--from", rules, "--goal", "place-pending", "-f", fleet))
        .containsExactly(
            "owed priorityChanged", "borrower leftByRebalance", "owed leftByRebalance");
    assertThat(changes("--to", rules, "--goal", "place-pending", "--max-moves", 0, "-f", fleet))
        .containsExactly("owed priorityChanged");
    assertThat(
            Cli.run("rules", "diff", "--to", rules, "--goal", "place-pending", "-f", fleet).out())
        .contains("change 2 of 2 bindings");
    assertThat(Cli.run("rules", "diff", "--to", rules, "--max-moves", 1, "-f", fleet).err())
        .contains("needs --goal");
  }

  @Test
  void markdownKeepsAReasonAsText() throws IOException {
    Files.writeString(
        folder.resolve("a.drl"),
        "rule \"stop\" when $w : Workload(name == \"web\") then verdicts.hold($w, \"a|b <i> @all\\n# x\"); end");

    assertThat(Cli.run("rules", "diff", "--to", folder, "-o", "markdown", "-f", FLEET).out())
        .startsWith("### The new rules change 1 of 4 bindings\n")
        .contains(
            "a\\|b \\<i\\> @&#8203;all\\\\u000a\\# x",
            ", SHA-256 ",
            "<br>Old rules: hash ",
            "<br>New rules: hash ")
        .endsWith("a.drl</sub>\n");
  }

  @Test
  void aChangeToWhatAKindNeedsIsSeenAndAPipeIsNotReadTwice() throws IOException {
    Path rules = Files.createDirectory(folder.resolve("rules"));
    Files.writeString(
        rules.resolve("a.drl"),
        "rule \"widget\" when $t : Template(kind == \"Widget\") then needs.replicas($t, 1, Pod.empty().request(\"cpu\", \"2\")); end");

    assertThat(
            changes("--to", rules, "-f", Files.writeString(folder.resolve("fleet.yaml"), WIDGET)))
        .containsExactly("large-widget newlyPending");
    assertThat(Cli.runWithInput(WIDGET, "rules", "diff", "--to", rules, "-f", "-").err())
        .contains("not a pipe");
    assertThat(Cli.runWithInput(WIDGET, "rules", "diff", "--to", POLICY, "-f", "-").exitCode())
        .isZero();
  }

  private static List<String> changes(Object... arguments) {
    JsonNode diff =
        Cli.run(
                Stream.concat(Stream.of("rules", "diff", "-o", "json"), Stream.of(arguments))
                    .toArray())
            .json();
    List<String> changes = new ArrayList<>();
    diff.get("changes")
        .forEach(
            change ->
                changes.add(change.get("name").asText() + " " + change.get("change").asText()));
    return changes;
  }
}
