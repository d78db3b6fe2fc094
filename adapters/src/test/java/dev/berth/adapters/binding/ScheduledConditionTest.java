package dev.berth.adapters.binding;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.input.Source;
import dev.berth.engine.Planner;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.Status;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.verdict.Clusters;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.verdict.Workloads;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ScheduledConditionTest {
  private static final Map<Cause, String> WHATEVER_THE_PLACEMENT =
      Map.of(
          Cause.NO_CLUSTERS,
          "NoClusterFit",
          Cause.NO_ELIGIBLE_CLUSTER,
          "NoClusterFit",
          Cause.CLOSED_BY_GROUP,
          "NoClusterFit",
          Cause.OVER_QUOTA,
          "QuotaExceeded",
          Cause.GANG_INCOMPLETE,
          "Unschedulable",
          Cause.GANG_DOES_NOT_FIT,
          "Unschedulable",
          Cause.LATER_WAVE,
          "Unschedulable",
          Cause.TOO_FEW_DOMAINS,
          "SchedulerError",
          Cause.RULE_FAILED,
          "SchedulerError",
          Cause.FAULT,
          "SchedulerError");

  private static final String FLEET =
      """
      apiVersion: cluster.karmada.io/v1alpha1
      kind: Cluster
      metadata: {name: oslo}
      spec: {region: north}
      status:
        conditions: [{type: Ready, status: 'True'}]
        apiEnablements: [{groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}]
        resourceSummary: {allocatable: {cpu: 8, pods: 100}, allocated: {cpu: 2}}
      ---
      apiVersion: policy.karmada.io/v1alpha1
      kind: FederatedResourceQuota
      metadata: {name: cap, namespace: capped}
      spec: {overall: {cpu: 1}}
      ---
      apiVersion: work.karmada.io/v1alpha2
      kind: ResourceBinding
      metadata: {name: web, namespace: %s}
      spec:
        resource: {apiVersion: apps/v1, kind: Deployment, name: web}
        replicas: %d
        replicaRequirements: {resourceRequest: {cpu: 1}}
        placement: {%s}
      """;

  private static Snapshot fleet(String namespace, int replicas, String placement) {
    byte[] yaml = FLEET.formatted(namespace, replicas, placement).getBytes(StandardCharsets.UTF_8);
    return SnapshotReader.read(
        List.of(Source.of("fleet.yaml", new ByteArrayInputStream(yaml))), RuleBook::builtIn);
  }

  private static String reason(Cause cause, String placement) {
    Workload workload = fleet("shop", 1, placement).fleet().workloads().get(0);
    return ScheduledCondition.of(
            Decision.builder(workload, Status.PENDING)
                .cause(cause)
                .rule("named-like-a-quota")
                .build())
        .reason();
  }

  @ParameterizedTest
  @EnumSource
  void everyCauseHasKarmadasReason(Cause cause) {
    assertThat(reason(cause, ""))
        .isEqualTo(WHATEVER_THE_PLACEMENT.getOrDefault(cause, "Unschedulable"));
    assertThat(reason(cause, "spreadConstraints: [{spreadByField: cluster, maxGroups: 1}]"))
        .isEqualTo(WHATEVER_THE_PLACEMENT.getOrDefault(cause, "SchedulerError"));
  }

  @ParameterizedTest(name = "{4}: {3}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          shop   | 2 | ''                                                         | ''                               | Success
          shop   | 2 | clusterAffinity: {exclude: [oslo]}                         | no eligible cluster              | NoClusterFit
          shop   | 7 | ''                                                         | not enough cpu                   | Unschedulable
          shop   | 9 | ''                                                         | larger than any eligible cluster | Unschedulable
          shop   | 2 | spreadConstraints: [{spreadByField: region, minGroups: 2}] | too few groups to spread over    | SchedulerError
          capped | 2 | ''                                                         | over a limit on cpu              | QuotaExceeded
          """)
  void aWrittenPlanHasTheReasonsThatAControlPlaneGets(
      String namespace, int replicas, String placement, String cause, String reason)
      throws IOException {
    Snapshot snapshot = fleet(namespace, replicas, placement);
    Plan plan = Planner.plan(snapshot.fleet());
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    BindingsWriter.write(snapshot, plan, out);

    assertThat(plan.decisions().get(0).cause()).isEqualTo(cause);
    assertThat(
            new ObjectMapper()
                .readTree(out.toByteArray())
                .at("/items/0/status/conditions/0/reason")
                .asText())
        .isEqualTo(reason);
  }

  @Test
  void onlyALimitOnAWholeNamespaceIsAQuota() {
    Reason why = new Reason("team-quota", false, "", List.of());
    assertThat(
            Stream.of(
                    Workloads.inNamespace("shop"),
                    Workloads.inNamespace("shop").withLabel("team", "ml"),
                    Workloads.all())
                .map(
                    some ->
                        new Verdict.Limit(some, Clusters.all(), Resources.NONE, Resources.NONE, why)
                            .isQuota()))
        .containsExactly(true, false, false);
  }
}
