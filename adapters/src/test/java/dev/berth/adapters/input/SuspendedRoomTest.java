package dev.berth.adapters.input;

import static dev.berth.adapters.input.Inputs.APP;
import static dev.berth.adapters.input.Inputs.cluster;
import static dev.berth.adapters.input.Inputs.object;
import static dev.berth.adapters.input.Inputs.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.Planner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The room that a Job takes as it is suspended and resumed. */
class SuspendedRoomTest {
  private static final String JOBS = "resourceSelectors: [{apiVersion: batch/v1, kind: Job}]";
  private static final String EAST =
      cluster(
          "east",
          "status: {resourceSummary: {allocatable: {cpu: 20, pods: 50}, allocated: {cpu: 10, pods: 9}}}");

  private static String job(boolean suspend, int version) {
    return object(
        "batch/v1",
        "Job",
        "sum, namespace: shop, resourceVersion: '" + version + "'",
        "spec: {suspend: " + suspend + ", parallelism: 3, template: {spec: {" + APP + "}}}");
  }

  private static String policy(String kind, String spec) {
    return object(
        "policy.karmada.io/v1alpha1",
        kind,
        "jobs, namespace: shop",
        "spec: {" + JOBS + ", " + spec + "}");
  }

  private static String override(String patch) {
    return policy(
        "OverridePolicy",
        "overrideRules: [{overriders: {plaintext: [{path: /spec/suspend, " + patch + "}]}}]");
  }

  private static double cpuAfter(String... documents) {
    return Planner.plan(read(documents).fleet()).clusters().get(0).after().amount("cpu");
  }

  @ParameterizedTest
  @CsvSource({
    "True, true, 2, 10",
    "True, false, 2, 13",
    "True, false, 1, 13",
    "False, true, 2, 7",
    "False, false, 2, 10",
    "Unknown, true, 1, 10"
  })
  void onlyAChangeOfSuspensionChangesTheUse(
      String reported, boolean suspend, int version, double cpu) {
    String binding =
        object(
            "work.karmada.io/v1alpha2",
            "ResourceBinding",
            "sum-job, namespace: shop",
            "spec: {resource: {apiVersion: batch/v1, kind: Job, namespace: shop, name: sum, resourceVersion: '1'},"
                + " placement: {}, replicas: 3, replicaRequirements: {resourceRequest: {cpu: 1}},"
                + " clusters: [{name: east, replicas: 3}]}, status: {aggregatedStatus: [{clusterName: east,"
                + " applied: true, status: {conditions: [{type: Suspended, status: '"
                + reported
                + "'}]}}]}");

    assertThat(cpuAfter(EAST, binding, job(suspend, version))).isEqualTo(cpu);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "operator: replace, value: false | 13",
        "operator: remove | 13",
        "operator: replace, value: true | 10"
      })
  void anOverrideThatResumesTakesRoom(String patch, double cpu) {
    assertThat(
            cpuAfter(
                EAST, policy("PropagationPolicy", "placement: {}"), job(true, 1), override(patch)))
        .isEqualTo(cpu);
  }

  @Test
  void anOverrideThatSuspendsIsNamed() {
    assertThat(
            read(
                    EAST,
                    policy("PropagationPolicy", "placement: {}"),
                    job(false, 1),
                    override("operator: add, value: true"))
                .warnings())
        .anyMatch(each -> each.contains("/spec/suspend, which Berth cannot evaluate"));
  }
}
