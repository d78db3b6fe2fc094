package dev.berth.adapters.input;

import static dev.berth.adapters.input.Inputs.APP;
import static dev.berth.adapters.input.Inputs.binding;
import static dev.berth.adapters.input.Inputs.bindingOf;
import static dev.berth.adapters.input.Inputs.cluster;
import static dev.berth.adapters.input.Inputs.deployment;
import static dev.berth.adapters.input.Inputs.object;
import static dev.berth.adapters.input.Inputs.policy;
import static dev.berth.adapters.input.Inputs.read;
import static dev.berth.adapters.input.Inputs.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.Planner;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Defaults, overrides, growth and quotas, from the manifests to the plan. */
class PodSizesTest {
  private static final String PACKED =
      "replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}";
  private static final String ON_ONE =
      PACKED + ", spreadConstraints: [{spreadByField: cluster, maxGroups: 1}]";
  private static final String CPU = "/spec/template/spec/containers/0/resources/requests/cpu";
  private static final String COPIES = policy("all", "", "placement: {}");
  private static final String SPLIT = policy("all", "", "placement: {" + PACKED + "}");

  private static String site(String name, int cpu) {
    return cluster(
        name + ", labels: {site: " + name + "}",
        "status: {resourceSummary: {allocatable: {cpu: " + cpu + ", memory: 99Gi, pods: 200}}}");
  }

  private static String range(String entry) {
    return object(
        "v1",
        "LimitRange",
        "sizes, namespace: shop",
        "spec: {limits: [{type: Container, " + entry + "}]}");
  }

  private static String rule(String site, String operator, String path, Object value) {
    return "overrideRules: [{targetCluster: {labelSelector: {matchLabels: {site: %s}}}, overriders: {plaintext: [{operator: %s, path: '%s', value: %s}]}}]"
        .formatted(site, operator, path, value);
  }

  private static String override(String name, String spec) {
    return object(
        "policy.karmada.io/v1alpha1",
        "OverridePolicy",
        name + ", namespace: shop",
        "spec: {" + spec + "}");
  }

  private static String quota(String overall) {
    return object(
        "policy.karmada.io/v1alpha1",
        "FederatedResourceQuota",
        "budget, namespace: shop",
        "spec: {overall: {" + overall + "}}");
  }

  private static String memberQuota(String cluster, String spec, String used) {
    return object(
        "v1",
        "ResourceQuota",
        "own, namespace: shop, labels: {berth.dev/cluster: " + cluster + "}",
        "spec: {" + spec + "}, status: {used: {" + used + "}}");
  }

  private static String node(String cluster, String pool, int cpu) {
    return object(
        "v1",
        "Node",
        cluster + pool + ", labels: {berth.dev/cluster: " + cluster + ", pool: " + pool + "}",
        "status: {allocatable: {cpu: " + cpu + ", pods: 50}}");
  }

  private static String running(String needs, String clusters) {
    return binding(
        "annotations: {policy.karmada.io/applied-placement: '{\"replicaScheduling\":{\"replicaSchedulingType\":\"Divided\",\"replicaDivisionPreference\":\"Aggregated\"},\"spreadConstraints\":[{\"spreadByField\":\"cluster\",\"minGroups\":1,\"maxGroups\":1}]}'}",
        "placement: {"
            + ON_ONE.replace("maxGroups", "minGroups: 1, maxGroups")
            + "}, "
            + needs
            + ", clusters: ["
            + clusters
            + "]",
        "");
  }

  private static String fourOnEast() {
    return running(
        "replicas: 4, replicaRequirements: {resourceRequest: {cpu: 1}}",
        "{name: east, replicas: 4}");
  }

  private static Plan plan(String... documents) {
    return Planner.plan(read(documents).fleet());
  }

  private static Decision decide(String... documents) {
    return plan(documents).decisions().get(0);
  }

  private static List<Double> cpu(Plan plan) {
    return plan.clusters().stream().map(use -> use.after().amount("cpu")).toList();
  }

  @Test
  void defaultsFillInOnlyWhatAContainerLeavesOut() {
    Snapshot snapshot =
        read(
            SPLIT,
            range("default: {cpu: 3}, max: {memory: 1Gi}, defaultRequest: {cpu: 500m}"),
            deployment(
                "web",
                2,
                "containers: [{name: a}, {name: b, resources: {limits: {cpu: 2}}}, {name: c, resources: {requests: {cpu: 1, memory: 2Mi}}}]"));

    Workload web = workload(snapshot, "web-deployment");
    assertThat(web.requests()).isEqualTo(Resources.parse("cpu=3500m, memory=2050Mi, pods=1"));
    assertThat(web.limits()).isEqualTo(Resources.parse("cpu=8, memory=3Gi"));
    assertThat(
            bindingOf(snapshot, "web-deployment")
                .at("/spec/replicaRequirements/resourceRequest/cpu")
                .asText())
        .isEqualTo("3");
  }

  @Test
  void defaultRequestsTakeRoom() {
    Plan plan =
        plan(
            site("east", 5),
            site("west", 9),
            COPIES,
            range("default: {cpu: 2}"),
            deployment("web", 3, "containers: [{name: a}]"));

    assertThat(plan.decisions().get(0).status()).isEqualTo(Status.PARTIAL);
    assertThat(cpu(plan)).containsExactly(0.0, 6.0);
  }

  @Test
  void aDaemonSetGoesOnlyWhereItsPodFitsWithTheDefaults() {
    Decision agent =
        decide(
            site("east", 2),
            site("west", 9),
            COPIES.replace("Deployment", "DaemonSet"),
            range("defaultRequest: {cpu: 3}"),
            object(
                "apps/v1",
                "DaemonSet",
                "agent, namespace: shop",
                "spec: {template: {spec: {containers: [{name: a}]}}}"));

    assertThat(agent.clusters()).extracting(Share::cluster).containsExactly("west");
  }

  @Test
  void aContainerOverTheMaxIsNamed() {
    assertThat(
            read(
                    COPIES,
                    range("max: {cpu: 1}"),
                    deployment("fits"),
                    deployment(
                        "big",
                        1,
                        APP
                            + ", initContainers: [{name: a, resources: {limits: {cpu: 2, memory: 1Gi}}}]"))
                .warnings())
        .filteredOn(each -> each.contains("over the max"))
        .singleElement()
        .asString()
        .contains("shop/big", "1 cpu", "LimitRange shop/sizes");
  }

  @Test
  void anOverriddenCountIsBookedOnItsClusterAlone() {
    Plan plan =
        plan(
            site("east", 9),
            site("edge", 1),
            site("west", 9),
            COPIES,
            deployment("web", 4, APP),
            override("more", rule("east", "replace", "/spec/replicas", 7)),
            override("fewer", rule("edge", "replace", "/spec/replicas", 1)));

    assertThat(plan.decisions().get(0).clusters()).hasToString("[east:4, edge:4, west:4]");
    assertThat(cpu(plan)).containsExactly(7.0, 1.0, 4.0);
  }

  @Test
  void anOverrideThatNoNodeFitsLeavesItsClusterOut() {
    Decision web =
        decide(
            site("east", 20),
            site("west", 20),
            node("east", "a", 3),
            node("east", "b", 3),
            COPIES,
            deployment("web", 1, APP),
            override("big", rule("east", "replace", CPU, 4)));

    assertThat(web.clusters()).hasToString("[west:1]");
  }

  @Test
  void overridesApplyInKarmadasOrder() {
    Plan plan =
        plan(
            site("east", 50),
            COPIES,
            deployment("web", 2, APP),
            override(
                "a",
                "resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}], "
                    + rule("east", "replace", CPU, 2)),
            override("b", rule("east", "replace", CPU, 9)),
            override(
                "c",
                rule(
                    "east",
                    "add",
                    "/spec/template/spec/containers/-",
                    "{name: proxy, resources: {limits: {cpu: 500m}}}")),
            object(
                "policy.karmada.io/v1alpha1",
                "ClusterOverridePolicy",
                "z",
                "spec: {" + rule("east", "replace", CPU, 7) + "}"));

    assertThat(cpu(plan)).containsExactly(5.0);
  }

  @Test
  void anOverrideThatCannotBeEvaluatedIsNamed() {
    assertThat(
            read(
                    COPIES,
                    deployment("web"),
                    override(
                        "pool",
                        rule("east", "add", "/spec/template/spec/nodeSelector", "{pool: a}")),
                    override(
                        "image",
                        rule("east", "replace", "/spec/template/spec/containers/0/image", "other")))
                .warnings())
        .filteredOn(each -> each.contains("cannot evaluate"))
        .singleElement()
        .asString()
        .contains("OverridePolicy shop/pool", "nodeSelector");
  }

  @Test
  void nothingButSizesIsKeptOfAnOverride() {
    Snapshot snapshot =
        read(
            override(
                "proxy",
                rule(
                    "east",
                    "add",
                    "/spec/template/spec/containers/-",
                    "{args: [hunter2], env: [{name: P, value: hunter2}], resources: {limits: {cpu: 2}}}")));

    assertThat(
            Referrers.essentials(snapshot.inventory().all(Kinds.OVERRIDE).get(0)).node().toString())
        .contains("limits")
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
  void aContestedBatchWithOverridesOverbooksNothing(int seed) {
    Random random = new Random(seed);
    List<String> sites = List.of("east", "edge", "west");
    List<String> documents = new ArrayList<>(sites.stream().map(name -> site(name, 12)).toList());
    documents.add(
        policy("all", "", "placement: {" + List.of(PACKED, ON_ONE, "").get(seed % 3) + "}"));
    documents.addAll(
        List.of(
            node("west", "a", 5),
            node("west", "b", 7),
            quota("limits.cpu: 40"),
            memberQuota("edge", "hard: {cpu: 11}", "cpu: 1")));
    Map<String, ToIntFunction<Share>> load = new HashMap<>();
    for (int i = 0; i < 12; i++) {
      int cpu = 1 + random.nextInt(3);
      int value = 1 + random.nextInt(4);
      boolean count = random.nextBoolean();
      String site = sites.get(random.nextInt(3));
      documents.add(deployment("w" + i, 1 + random.nextInt(4), APP.replace("1", "" + cpu)));
      documents.add(
          override(
              "o" + i,
              "resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: w"
                  + i
                  + "}], "
                  + rule(site, "replace", count ? "/spec/replicas" : CPU, value)));
      load.put(
          "w" + i,
          share ->
              !share.cluster().equals(site)
                  ? cpu * share.replicas()
                  : value * (count ? cpu : share.replicas()));
    }

    Map<String, Integer> used = new HashMap<>();
    for (Decision each : plan(documents.toArray(String[]::new)).decisions()) {
      each.clusters()
          .forEach(
              share ->
                  used.merge(
                      share.cluster(),
                      Objects.requireNonNull(load.get(each.workload().name())).applyAsInt(share),
                      Integer::sum));
    }

    assertThat(used)
        .hasSize(3)
        .allSatisfy(
            (site, cpu) -> assertThat(cpu).isLessThanOrEqualTo(site.equals("edge") ? 10 : 12));
  }

  @Test
  void aScaleUpUnderANewSelectorNeedsNodesForEveryPod() {
    Decision web =
        decide(
            site("east", 30),
            site("west", 9),
            node("east", "slow", 20),
            node("east", "fast", 2),
            node("west", "fast", 9),
            fourOnEast(),
            deployment("web", 5, APP + ", nodeSelector: {pool: fast}"));

    assertThat(web.clusters()).hasToString("[west:5]");
  }

  @Test
  void aNewSelectorAloneIsDrift() {
    Decision web =
        decide(
            site("east", 30),
            node("east", "slow", 20),
            node("east", "fast", 1),
            fourOnEast(),
            deployment("web", 4, APP + ", nodeSelector: {pool: fast}"));

    assertThat(web.status()).isEqualTo(Status.KEPT);
    assertThat(web.drift())
        .extracting(Obstacle::text)
        .containsExactly("no node that it may use has room for 3 of its 4 changed pods");
  }

  @Test
  void componentsThatOutgrowTheirClusterAreDrift() {
    String part = "{name: %s, replicas: %d, replicaRequirements: {resourceRequest: {cpu: 2}}}";
    Decision set =
        decide(
            site("east", 9),
            running(
                "components: ["
                    + part.formatted("head", 1)
                    + ", "
                    + part.formatted("worker", 5)
                    + "]",
                "{name: east, components: [{name: head, replicas: 1}, {name: worker, replicas: 3}]}"));

    assertThat(set.drift())
        .extracting(Obstacle::text)
        .containsExactly("its new requests leave the cluster short of 3 cpu");
  }

  @Test
  void fewerButLargerPodsThatDoNotFitAreDrift() {
    Decision web =
        decide(site("east", 5), fourOnEast(), deployment("web", 3, APP.replace("1", "2")));

    assertThat(web.drift())
        .extracting(Obstacle::text)
        .containsExactly("its new requests leave the cluster short of 1 cpu");
  }

  @Test
  void growthPastAQuotaIsDriftAndWithinItIsNot() {
    String grown = deployment("web", 4, APP.replace("1", "2"));

    assertThat(decide(site("east", 30), quota("cpu: 7"), fourOnEast(), grown).drift())
        .extracting(Obstacle::text)
        .containsExactly("its new requests exceed the quota shop/budget by 1 cpu");
    assertThat(decide(site("east", 30), quota("cpu: 8"), fourOnEast(), grown).drift()).isEmpty();
  }

  @Test
  void limitsCountAgainstAQuotaAndTakeNoRoom() {
    String web =
        deployment(
            "web",
            3,
            "containers: [{name: a, resources: {requests: {cpu: 1}, limits: {cpu: 2500m}}}]");

    assertThat(decide(site("east", 3), quota("limits.cpu: 7400m"), SPLIT, web).reason())
        .contains("limits.cpu", "shop/budget");
    Plan plan = plan(site("east", 3), quota("limits.cpu: 7500m"), SPLIT, web);
    assertThat(plan.clusters().get(0).after()).isEqualTo(Resources.parse("cpu=3, pods=3"));
  }

  @Test
  void aMembersQuotaCountsPodsThatNoBindingPlaced() {
    Decision web =
        decide(
            site("east", 90),
            site("west", 9),
            SPLIT,
            deployment("web", 5, APP),
            memberQuota("east", "hard: {pods: 10}", "pods: 8"),
            memberQuota("west", "hard: {requests.cpu: 3, secrets: 1}", "secrets: 1"));

    assertThat(web.clusters())
        .containsExactlyInAnyOrder(new Share("east", 2), new Share("west", 3));
  }

  @Test
  void aMembersQuotaWithScopesIsNamed() {
    assertThat(
            read(site("east", 9), memberQuota("east", "hard: {pods: 0}, scopes: [BestEffort]", ""))
                .warnings())
        .anyMatch(each -> each.contains("shop/own: is not enforced on east"));
  }
}
