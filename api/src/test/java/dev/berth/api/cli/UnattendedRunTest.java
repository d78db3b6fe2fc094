package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.Cli;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a cron job or a pipeline relies on. */
class UnattendedRunTest {
  private static final String FLEET =
      """
      ---
      {apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: old}}
      ---
      {apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: spare}}
      ---
      apiVersion: work.karmada.io/v1alpha2
      kind: ResourceBinding
      metadata:
        namespace: web
        name: front_end
        annotations: {policy.karmada.io/applied-placement: '%1$s'}
      spec:
        resource: {apiVersion: apps/v1, kind: Deployment, namespace: web, name: front}
        replicas: 2
        clusters: [{name: old, replicas: 2}]
        placement: %1$s
      """
          .formatted(
              "{\"replicaScheduling\":{\"replicaSchedulingType\":\"Divided\",\"replicaDivisionPreference\":\"Aggregated\"}}");

  private static Cli run(String input, String command) {
    return Cli.runWithInput(input, (Object[]) (command + " -f -").split(" ", -1));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rebalance --goal level",
        "migrate --from old --to spare",
        "failover",
        "drill",
        "onboard --cluster spare",
        "rules diff --to-library pack --max-changed 0",
        "rules check --library pack --strict ../rules/library"
      })
  void anInputWithNoClusterPassesNoGateOrOperation(String command) {
    for (String input :
        List.of(
            "",
            "{apiVersion: v1, kind: List, items: []}",
            FLEET.substring(FLEET.lastIndexOf("---")))) {
      Cli result = run(input, command);

      assertThat(result.exitCode()).as(result.err()).isEqualTo(2);
      assertThat(result.err()).contains("has no Cluster");
      assertThat(result.out()).isEmpty();
      assertThat(run(input, "plan").exitCode()).isZero();
    }
  }

  @Test
  void anEmptyInputIsNotOnboardedOntoAClusterFromAFile() {
    Cli result =
        Cli.runWithInput(
            "",
            "onboard",
            "-f",
            "-",
            "--cluster",
            Cli.PROJECT.resolve("samples/ordered-onboarding/lisbon.yaml"));

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains("has no Cluster");
  }

  @ParameterizedTest
  @CsvSource({
    "rebalance --goal drain=old, 0",
    "rebalance --goal drain=old --detailed-exit-code, 4",
    "rebalance --goal drain=spare --detailed-exit-code, 0",
    "rebalance --goal drain=nowhere --detailed-exit-code, 2",
    "failover --detailed-exit-code, 0"
  })
  void theDetailedExitCodeTellsMovesFromNothingToDo(String command, int exitCode) {
    assertThat(run(FLEET, command).exitCode()).isEqualTo(exitCode);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "plan",
        "rebalance --goal drain=old",
        "migrate --from old --to spare",
        "failover --now 2026-03-01T09:30:00Z",
        "drill",
        "onboard --cluster spare"
      })
  void markdownIsHeadedByTheTablesFirstLineAndEndsWithWhatMadeIt(String command) {
    assertThat(run(FLEET, command + " -o markdown").out())
        .startsWith("### " + run(FLEET, command).out().lines().findFirst().orElseThrow() + "\n")
        .contains(
            "<sub>Command: berth "
                + command
                + " -o markdown -f -<br>Input: standard input<br>Rules: hash ")
        .endsWith(": the built-in rules</sub>\n");
  }

  @Test
  void whatADrainLeavesIsNotCalledPending() {
    assertThat(run(FLEET, "rebalance --goal drain=old --max-moves 0").out())
        .contains("STAYS (drain=old)")
        .doesNotContain("Pending", "Drift");
  }

  @Test
  void markdownListsTheMoves() {
    assertThat(run(FLEET, "rebalance --goal drain=old -o markdown").out())
        .contains("\n\n| WAVE 1 | FROM | TO | WHY |", "\n| web/front\\_end | old:2 | spare:2 |");
  }
}
