package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.api.Cli;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What manifests and the objects beside them say of running work, through to the written binding.
 */
class RunningWorkInputTest {
  private static final String FLEET =
      """
      apiVersion: cluster.karmada.io/v1alpha1
      kind: Cluster
      metadata: {name: kiel}
      ---
      apiVersion: policy.karmada.io/v1alpha1
      kind: PropagationPolicy
      metadata: {namespace: news, name: all}
      spec:
        resourceSelectors: [{apiVersion: apps/v1, kind: StatefulSet}]
        placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}
      """;
  private static final String SPARE =
      """
      ---
      {apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: ulm}}
      """;
  private static final String AUTOSCALER =
      """
      ---
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {namespace: news, name: feed}
      spec: {scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: feed}, minReplicas: 4, maxReplicas: 40}
      """;

  private static String manifest(String fields) {
    return """
        ---
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {namespace: news, name: feed}
        spec:
          template: {spec: {containers: [{name: main, resources: {requests: {cpu: 1}}}]}}
          %s
        """
        .formatted(fields);
  }

  /** The binding alone, as Berth writes it. */
  private static String placed(String fields) {
    return "---\n"
        + Cli.runWithInput(FLEET + manifest(fields), "plan", "-f", "-", "-o", "bindings").out();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      no count leaves the running one alone | 17 |             | false | 17
      with an autoscaler too                | 17 |             | true  | 17
      an autoscaler raises it to its least  | 2  |             | true  | 4
      new work starts at that least         |    |             | true  | 4
      or else at the default of its kind    |    |             | false | 1
      a count that is given holds           | 17 | replicas: 9 | true  | 9
      """)
  void whoOwnsTheCount(
      String behaviour, Integer running, String fields, boolean autoscaled, int expected) {
    String input =
        FLEET
            + manifest(Objects.toString(fields, ""))
            + (autoscaled ? AUTOSCALER : "")
            + (running == null ? "" : placed("replicas: " + running));

    JsonNode plan = Cli.runWithInput(input, "plan", "-f", "-", "-o", "json").json();

    assertThat(plan.at("/placements/0/clusters/0/replicas").asInt()).isEqualTo(expected);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      volumeClaimTemplates: [{metadata: {name: posts}}] | kiel
      serviceName: feed                                 | ulm
      """)
  void aWrittenBindingRemembersWhetherItHoldsData(String fields, String expected) {
    JsonNode plan =
        Cli.runWithInput(
                FLEET + SPARE + placed(fields),
                "rebalance",
                "-f",
                "-",
                "--goal",
                "drain=kiel",
                "-o",
                "json")
            .json();

    assertThat(plan.at("/placements/0/clusters/0/name").asText()).isEqualTo(expected);
  }
}
