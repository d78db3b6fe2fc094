package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.Cli;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplanationWordingTest {
  private static final String FLEET =
      """
      apiVersion: cluster.karmada.io/v1alpha1
      kind: Cluster
      metadata: {name: only}
      status:
        apiEnablements: [{groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}]
        resourceSummary:
          allocatable: {cpu: 4, memory: 65838292Ki, pods: 100}
          allocated: {cpu: 0, memory: "40123456789", pods: 0}
      ---
      apiVersion: work.karmada.io/v1alpha2
      kind: ResourceBinding
      metadata: {namespace: shop, name: web}
      spec:
        resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web}
        replicas: %d
        replicaRequirements: {resourceRequest: {%s}}
        placement:
          replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 | cpu: 3              | room for 1 replica
          1 | memory: 33333333333 | needs 31.25Gi memory
          3 | memory: 11111111111 | run 2 replicas instead of 3
          """)
  void oneIsSingularAndAmountsHaveFewDigits(int replicas, String requests, String words) {
    assertThat(
            Cli.runWithInput(FLEET.formatted(replicas, requests), "explain", "web", "-f", "-")
                .out())
        .contains(words)
        .doesNotContainPattern("\\b1 (eligible )?(cluster|replica)s|\\d{6}");
  }
}
