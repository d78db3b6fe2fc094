package dev.berth.adapters.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.input.ObjectKey;
import dev.berth.engine.plan.Status;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The service sizes pods and counts quotas as a plan of files does. */
class ServedSizesTest {
  private static final String WEB =
      """
      ---
      apiVersion: policy.karmada.io/v1alpha1
      kind: PropagationPolicy
      metadata: {namespace: ns, name: all}
      spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}], placement: {}}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {namespace: ns, name: web}
      spec: {replicas: 2, template: {spec: {containers: [{name: main}]}}}
      """;
  private static final String RANGE =
      """
      ---
      apiVersion: v1
      kind: LimitRange
      metadata: {namespace: ns, name: sizes}
      spec: {limits: [{type: Container, defaultRequest: {cpu: 2}, default: {cpu: 3}}]}
      """;
  private static final String OVERRIDE =
      """
      ---
      apiVersion: policy.karmada.io/v1alpha1
      kind: ClusterOverridePolicy
      metadata: {name: more}
      spec: {overriders: {plaintext: [{path: /spec/replicas, operator: replace, value: 4}]}}
      """;

  @TempDir Path data;

  @Test
  void defaultsAndOverridesAreSeenAsTheyArriveAfterARestartAndAsTheyGo() {
    try (Desk desk = new Desk(data)) {
      desk.apply(Desk.cluster(10, -1) + WEB);
      desk.apply(RANGE);
      desk.apply(OVERRIDE);
      assertThat(desk.schedule("three", 3)).isEqualTo(Status.PENDING);
      desk.delete("three");
    }
    try (Desk desk = new Desk(data)) {
      assertThat(desk.schedule("three", 3)).isEqualTo(Status.PENDING);

      desk.store
          .delete(
              ObjectKey.of("policy.karmada.io/v1alpha1", "ClusterOverridePolicy", "", "more"), "")
          .decisions()
          .join();
      assertThat(desk.settled("three").running()).isTrue();
    }
  }

  @Test
  void anOverriddenCopyIsReservedAtItsRealSize() {
    try (Desk desk = new Desk(data)) {
      desk.apply(Desk.cluster(10, 0) + RANGE + OVERRIDE);
      desk.apply(WEB);

      assertThat(desk.report(0)).isEqualTo(8);
    }
  }

  @Test
  void anOverrideThatEnlargesARunningCopyIsReservedToo() {
    try (Desk desk = new Desk(data)) {
      desk.apply(Desk.cluster(10, 0) + RANGE + WEB);
      desk.apply(OVERRIDE);
      assertThat(desk.report(0)).isEqualTo(8);
    }
  }

  @Test
  void roomIsSetAsideAtTheOverriddenSize() {
    try (Desk desk = new Desk(data)) {
      desk.apply(Desk.cluster(10, 6) + RANGE + OVERRIDE + WEB);
      desk.passMinutes(6);
      assertThat(desk.schedule("small", 1)).isEqualTo(Status.PENDING);
      assertThat(desk.loop.state().setAside().orElseThrow().amounts().values())
          .extracting(each -> each.amount("cpu"))
          .containsExactly(8.0);
    }
  }

  @Test
  void limitsOfEarlierBatchesCountAgainstAQuota() {
    try (Desk desk = new Desk(data)) {
      desk.apply(
          Desk.cluster(50, 0)
              + RANGE
              + WEB
              + """
          ---
          apiVersion: policy.karmada.io/v1alpha1
          kind: FederatedResourceQuota
          metadata: {namespace: ns, name: budget}
          spec: {overall: {limits.cpu: 8}}
          """);

      assertThat(desk.schedule("three", 3)).isEqualTo(Status.PENDING);
      assertThat(desk.schedule("two", 2)).isEqualTo(Status.PLACED);
    }
  }

  @Test
  void aMembersQuotaCountsWhatItHasYetToReport() {
    try (Desk desk = new Desk(data)) {
      desk.apply(
          Desk.cluster(50, 6)
              + """
          ---
          apiVersion: v1
          kind: ResourceQuota
          metadata: {namespace: ns, name: own, annotations: {berth.dev/cluster: paris}}
          spec: {hard: {requests.cpu: 10}}
          status: {used: {requests.cpu: 6}}
          """);

      assertThat(desk.schedule("first", 3)).isEqualTo(Status.PLACED);
      assertThat(desk.schedule("second", 2)).isEqualTo(Status.PENDING);
    }
  }
}
