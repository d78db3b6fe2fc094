package dev.berth.adapters.input;

import static dev.berth.adapters.input.Inputs.binding;
import static dev.berth.adapters.input.Inputs.bindingOf;
import static dev.berth.adapters.input.Inputs.cluster;
import static dev.berth.adapters.input.Inputs.file;
import static dev.berth.adapters.input.Inputs.object;
import static dev.berth.adapters.input.Inputs.only;
import static dev.berth.adapters.input.Inputs.problems;
import static dev.berth.adapters.input.Inputs.read;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.NodeClaim;
import dev.berth.engine.model.NodeGrade;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Taint;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTest {
  private static final String DIVIDED = "replicaScheduling: {replicaSchedulingType: Divided}";

  @ParameterizedTest
  @CsvSource({
    "example.com/v1, Cache, true, 1",
    "flink.apache.org/v1beta1, FlinkDeployment, true, 1",
    "example.com/v1, Cache, false, 0",
    "apps/v1, Deployment, true, 0"
  })
  void anExportedDependencyStaysUnlessRulesKnowBetter(
      String apiVersion, String kind, boolean propagates, int parents) {
    String binding = "work.karmada.io/v1alpha2";
    Snapshot snapshot =
        read(
            object(
                apiVersion,
                kind,
                "app, namespace: shop",
                "spec: {template: {spec: {" + Inputs.APP + "}}}"),
            object(
                binding,
                "ResourceBinding",
                "app, namespace: shop",
                "spec: {resource: {apiVersion: %s, kind: %s, namespace: shop, name: app}, propagateDeps: %s, placement: {}}"
                    .formatted(apiVersion, kind, propagates)),
            object(
                binding,
                "ResourceBinding",
                "login, namespace: shop",
                "spec: {resource: {apiVersion: v1, kind: Secret, namespace: shop, name: login}, requiredBy: [{namespace: shop, name: app}]}"));
    assertThat(Inputs.workload(snapshot, "login").requiredBy()).hasSize(parents);
  }

  @Test
  void readsEveryFieldOfABinding() {
    Workload web =
        only(
            binding(
                "creationTimestamp: '2026-03-01T09:00:00+01:00', labels: {tier: 1.10}",
                """
            replicas: 3, replicaRequirements: {resourceRequest: {cpu: 0.5}, nodeClaim: {nodeSelector: {disk: ssd}}},
            clusters: [{name: b, replicas: 2}, {name: a}], placement: {}, schedulePriority: {priority: -5},
            suspension: {scheduling: yes, dispatchingOnClusters: {clusterNames: [a]}},
            gracefulEvictionTasks: [{fromCluster: c}], workloadAffinityGroups: {antiAffinityGroup: app=web},
            requiredBy: [{name: parent}], rescheduleTriggeredAt: '2026-03-02T00:00:01Z'
            """,
                "lastScheduledTime: '2026-03-02T00:00:00Z', schedulerObservingAffinityName: backup"));

    NodeClaim claim = new NodeClaim(Map.of("disk", "ssd"), List.of(), List.of());
    assertThat(web)
        .isEqualTo(
            Workload.builder(
                    new WorkloadId("shop", "web-deployment"),
                    new ResourceType("apps/v1", "Deployment"))
                .name("web")
                .labels(Map.of("tier", "1.10"))
                .created(Instant.parse("2026-03-01T08:00:00Z"))
                .needs(
                    new Needs(
                        3, new Requirements(Resources.parse("cpu=500m"), claim, ""), List.of()))
                .clusters(List.of(new Share("b", 2), new Share("a", 0)))
                .priority(-5)
                .suspended(true)
                .dispatchSuspendedOn(List.of("a"))
                .evictedFrom(List.of("c"))
                .antiAffinityGroup("app=web")
                .requiredBy(List.of(new WorkloadId("shop", "parent")))
                .rescheduleRequested(true)
                .lastMoved(Instant.parse("2026-03-02T00:00:00Z"))
                .currentTerm("backup")
                .build());
  }

  @ParameterizedTest(name = "{0} is {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                                                                         | DUPLICATED
      replicaScheduling: {}                                                      | WEIGHTED
      replicaScheduling: {replicaSchedulingType: Duplicated, replicaDivisionPreference: Aggregated} | DUPLICATED
      replicaScheduling: {replicaDivisionPreference: Aggregated}                 | AGGREGATED
      replicaScheduling: {weightPreference: {dynamicWeight: AvailableReplicas}}  | DYNAMIC
      """)
  void strategy(String placement, Strategy expected) {
    assertThat(only(binding("placement: {" + placement + "}")).placement().strategy())
        .isEqualTo(expected);
  }

  @Test
  void aBindingGetsNoWebhookDefaults() {
    assertThat(
            only(binding("placement: {spreadConstraints: [{spreadByField: zone}]}"))
                .placement()
                .spreadConstraints())
        .containsExactly(new Placement.SpreadConstraint(Topology.ZONE, 0, 0));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      no annotation            | ``                                                  | ``                                                   | `` | true
      unparseable              | clusterAffinity: {exclude: [a]}                     | {"cluster                                            | `` | false
      equal, in another order  | spreadConstraints: [{minGroups: 1, maxGroups: 2}]   | {"spreadConstraints":[{"maxGroups":2,"minGroups":1}]} | `` | false
      zero is absent           | spreadConstraints: [{minGroups: 0}]                 | {"spreadConstraints":[{}]}                           | `` | false
      zero seconds is not      | clusterTolerations: [{tolerationSeconds: 0}]        | {"clusterTolerations":[{}]}                          | `` | true
      list order counts        | clusterAffinity: {clusterNames: [a, b]}             | {"clusterAffinity":{"clusterNames":["b","a"]}}       | `` | true
      empty is not absent      | clusterTolerations: []                              | {}                                                   | `` | true
      another term is edited   | clusterAffinities: [{affinityName: x}, {affinityName: y}] | {"clusterAffinities":[{"affinityName":"x"}]}   | x  | false
      the term in use is new   | clusterAffinities: [{affinityName: x}, {affinityName: y}] | {"clusterAffinities":[{"affinityName":"x"}]}   | y  | true
      the term in use differs  | clusterAffinities: [{affinityName: x, exclude: [a]}] | {"clusterAffinities":[{"affinityName":"x"}]}        | x  | true
      no term is recorded      | clusterAffinities: [{affinityName: x}, {affinityName: y}] | {"clusterAffinities":[{"affinityName":"x"}]}   | `` | true
      """)
  void placementChanged(
      String behaviour, String placement, String applied, String term, boolean changed) {
    Workload web =
        only(
            binding(
                "annotations: {policy.karmada.io/applied-placement: '" + applied + "'}",
                "placement: {" + placement + "}",
                "schedulerObservingAffinityName: '" + term + "'"));

    assertThat(web.placementChanged()).as(behaviour).isEqualTo(changed);
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      replicas: 1                                             | has no spec.placement
      placement: {}, clusters: [{name: gone}]                 | names the cluster gone, which does not exist
      placement: {clusterAffinity: {clusterNames: [pariss]}}  | did you mean paris?
      placement: {}, futureField: 1                           | spec.futureField is not a known field
      placement: {spreadConstraints: [{minGroups: -1}]}       | is negative
      placement: {clusterTolerations: [{effect: Noschedule}]} | did you mean NoSchedule?
      placement: {}, clusters: [{name: paris}, {name: paris}] | lists paris twice
      """)
  void anOddBindingOnlyWarns(String spec, String warning) {
    assertThat(read(cluster("paris"), binding(spec)).warnings())
        .singleElement()
        .asString()
        .contains("ResourceBinding shop/web-deployment", warning);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{key: a, operator: NotIn}",
        "{key: a, operator: notin, values: [x]}",
        "{key: a, operator: DoesNotExist, values: [x]}",
        "{key: 'a b', operator: DoesNotExist}"
      })
  void aMalformedSelectorMatchesNothing(String expression) {
    Snapshot snapshot =
        read(
            cluster("paris"),
            binding(
                "placement: {clusterAffinity: {labelSelector: {matchExpressions: ["
                    + expression
                    + "]}}}"));

    assertThat(
            snapshot
                .fleet()
                .placements()
                .get(0)
                .affinity()
                .matches(snapshot.fleet().clusters().get(0)))
        .isFalse();
    assertThat(snapshot.warnings()).singleElement().asString().contains("matches nothing");
  }

  @Test
  void aBindingThatIsBeingDeletedIsNotPlanned() {
    assertThat(
            only(binding("deletionTimestamp: '2026-03-01T00:00:00Z'", "placement: {}", ""))
                .hasPlacement())
        .isFalse();
  }

  @Test
  void equalPlacementsAndNeedsAreOneObject() {
    String spec =
        "placement: {"
            + DIVIDED
            + "}, replicas: 1, replicaRequirements: {resourceRequest: {cpu: %s}}";
    List<Workload> both =
        read(
                binding(spec.formatted("1")),
                binding(spec.formatted("1000m").replace(DIVIDED, "replicaScheduling: {}"))
                    .replace("web", "cart"))
            .fleet()
            .workloads();

    assertThat(both.get(0).placement()).isSameAs(both.get(1).placement());
    assertThat(both.get(0).needs()).isSameAs(both.get(1).needs());
  }

  @Test
  void readsACluster() {
    Cluster paris =
        read(cluster(
                "paris",
                """
            spec: {zone: a, taints: [{key: k, effect: NoExecute, timeAdded: '2026-03-01T00:00:00Z'}],
              resourceModels: [{grade: 1, ranges: [{name: cpu, min: 4}]}, {ranges: [{name: cpu, min: 0}]}]},
            status: {resourceSummary: {allocatable: {cpu: 16, pods: 9}, allocated: {cpu: 2}, allocating: {cpu: 500m},
              allocatableModelings: [{grade: 1, count: 2}, {grade: 1, count: 1}, {grade: 7, count: 5}]}}
            """))
            .fleet()
            .clusters()
            .get(0);

    assertThat(paris.zones()).containsExactly("a");
    assertThat(paris.taints())
        .containsExactly(new Taint("k", "", "NoExecute", Instant.parse("2026-03-01T00:00:00Z")));
    assertThat(paris.free()).isEqualTo(Resources.parse("cpu=13.5, pods=9"));
    assertThat(paris.grades())
        .containsExactly(
            new NodeGrade(0, Resources.parse("cpu=0"), 0),
            new NodeGrade(1, Resources.parse("cpu=4"), 3, Resources.parse("cpu=666m")));
  }

  @Test
  void warnsOfWhatItAssumesAboutAHandWrittenCluster() {
    assertThat(read(cluster("b", ""), cluster("a", "")).warnings())
        .containsExactly(
            "Cluster a, b: no status.apiEnablements, so it is taken to serve every API",
            "Cluster a, b: no status.resourceSummary, so it is taken to have room");
  }

  @Test
  void reportsEveryProblemByFileObjectAndField() {
    assertThat(
            problems(
                file(
                    "b.yaml",
                    binding(
                        "replicas: two, placment: {}, replicaRequirements: {resourceRequest: {memory: 1GB}}")),
                file(
                    "a.yaml",
                    cluster(
                        "paris, annotations: {berth.dev/headroom: 'cpu: 4'}",
                        "spec: {taints: [{key: k, effect: NoSchedul}]}"))))
        .satisfiesExactly(
            each ->
                assertThat(each)
                    .startsWith("a.yaml, Cluster paris, spec.taints[0].effect: ")
                    .endsWith("did you mean NoSchedule?"),
            each ->
                assertThat(each)
                    .startsWith("a.yaml, Cluster paris, metadata.annotations.berth.dev/headroom: "),
            each ->
                assertThat(each)
                    .startsWith(
                        "b.yaml, ResourceBinding shop/web-deployment, spec.replicas: must be a whole number"),
            each ->
                assertThat(each).contains("spec.placment: ").endsWith("did you mean placement?"),
            each ->
                assertThat(each)
                    .contains(
                        "spec.replicaRequirements.resourceRequest.memory: \"1GB\" is not a quantity"));
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      overall: {cpus: 1}                                                         | did you mean cpu?
      overall: {nvidia.com/gpu: 1.5}                                             | must be a whole number
      overall: {cpu: -1}                                                         | must be zero or more
      staticAssignments: []                                                      | spec.overall: is required
      overall: {cpu: 1}, staticAssignments: [{clusterName: a, hard: {pods: 1}}]  | which spec.overall does not list
      overall: {requests.cpu: 3}, staticAssignments: [{clusterName: a, hard: {cpu: 2}}, {clusterName: b, hard: {cpu: 2}}] | assigns 4 cpu in all
      """)
  void refusesAQuotaThatKarmadaRefuses(String spec, String problem) {
    assertThat(problems(quota(spec))).singleElement().asString().contains(problem);
  }

  @Test
  void readsAQuota() {
    assertThat(
            read(quota(
                    "overall: {nvidia.com/gpu: 8}, staticAssignments: [{clusterName: a, hard: {nvidia.com/gpu: 2}}]"))
                .fleet()
                .quotas())
        .containsExactly(
            new Quota(
                "default",
                "team",
                Resources.parse("nvidia.com/gpu=8"),
                List.of(new Quota.Assignment("a", Resources.parse("nvidia.com/gpu=2")))));
  }

  @Test
  void takesParsedObjectsAndGivesBackKindsThatItDoesNotModel() throws IOException {
    String taintPolicy =
        "{\"apiVersion\":\"policy.karmada.io/v1alpha1\",\"kind\":\"ClusterTaintPolicy\",\"metadata\":{\"name\":\"down\"},\"spec\":{\"n\":[1,2.5,true]}}";
    ObjectMapper json = new ObjectMapper();

    Snapshot snapshot =
        SnapshotReader.read(
            List.of(
                Source.of("body", json.readTree("[" + taintPolicy + "]")),
                file("in.yaml", binding("placement: {}"))),
            () -> {
              throw new AssertionError("an export needs no workload rules");
            });

    assertThat(snapshot.objects("policy.karmada.io/v1alpha1", "ClusterTaintPolicy"))
        .containsExactly(json.readTree(taintPolicy));
    assertThat(bindingOf(snapshot, "web-deployment").at("/spec/resource/name").asText())
        .isEqualTo("web");
  }

  private static String quota(String spec) {
    return object(
        "policy.karmada.io/v1alpha1", "FederatedResourceQuota", "team", "spec: {" + spec + "}");
  }
}
