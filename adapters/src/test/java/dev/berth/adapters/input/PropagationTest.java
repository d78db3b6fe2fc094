package dev.berth.adapters.input;

import static dev.berth.adapters.input.Inputs.APP;
import static dev.berth.adapters.input.Inputs.binding;
import static dev.berth.adapters.input.Inputs.cluster;
import static dev.berth.adapters.input.Inputs.clusterPolicy;
import static dev.berth.adapters.input.Inputs.deployment;
import static dev.berth.adapters.input.Inputs.object;
import static dev.berth.adapters.input.Inputs.only;
import static dev.berth.adapters.input.Inputs.policy;
import static dev.berth.adapters.input.Inputs.read;
import static dev.berth.adapters.input.Inputs.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PropagationTest {
  private static final String DEPLOYMENTS = "apiVersion: apps/v1, kind: Deployment";
  private static final String WEB = deployment("web, labels: {app: web}");
  private static final String BY_LABEL = "labelSelector: {matchLabels: {app: web}}";
  private static final String RUNNING =
      binding(
          "annotations: {propagationpolicy.karmada.io/name: old, policy.karmada.io/applied-placement: '{}'}",
          "placement: {}, replicas: 2, replicaRequirements: {resourceRequest: {cpu: 1}}, clusters: [{name: a, replicas: 2}]",
          "");
  private static final String USES_SETTINGS =
      "containers: [{envFrom: [{configMapRef: {name: settings}}]}]";
  private static final String SETTINGS = object("v1", "ConfigMap", "settings, namespace: shop", "");

  static Stream<Arguments> contests() {
    return Stream.of(
        Arguments.of(
            "a name beats a label", policy("z", "name: web", ""), policy("a", BY_LABEL, "")),
        Arguments.of("a label beats a kind", policy("z", BY_LABEL, ""), policy("a", "", "")),
        Arguments.of(
            "priority beats a name", policy("z", "", "priority: 1"), policy("a", "name: web", "")),
        Arguments.of(
            "a namespaced policy beats priority",
            policy("z", "", "priority: -1"),
            clusterPolicy("a", DEPLOYMENTS, "priority: 9")),
        Arguments.of("the first name breaks a tie", policy("z", "", ""), policy("zz", "", "")),
        Arguments.of(
            "a policy being deleted is passed over",
            policy("z", "", ""),
            policy("a, deletionTimestamp: '2026-03-01T00:00:00Z'", "", "")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("contests")
  void theRightPolicyWins(String behaviour, String winner, String loser) {
    Snapshot snapshot = read(cluster("a"), loser, winner, WEB);

    assertThat(owner(snapshot)).as(behaviour).isEqualTo("z");
    assertThat(snapshot.warnings()).isEmpty();
  }

  @Test
  void aClaimHoldsUntilItIsPreempted() {
    String old = policy("old", "", "");

    assertThat(owner(read(RUNNING, WEB, old, policy("new", "name: web", "priority: 1"))))
        .isEqualTo("old");
    assertThat(owner(read(RUNNING, WEB, old, policy("new", "name: web", "preemption: Always"))))
        .isEqualTo("old");
    assertThat(
            owner(
                read(
                    RUNNING,
                    WEB,
                    old,
                    policy("new", "name: web", "priority: 1, preemption: Always"))))
        .isEqualTo("new");
    assertThat(owner(read(RUNNING, WEB, policy("old", "name: cart", ""), policy("new", "", ""))))
        .isEqualTo("new");
  }

  @Test
  void aPolicyThatIsAbsentLosesItsWorkOnlyToOneThatNamesIt() {
    String elsewhere = "placement: {clusterAffinity: {clusterNames: [b]}}";
    assertThat(only(RUNNING, WEB, policy("broad", "", elsewhere)).placementChanged()).isFalse();
    assertThat(only(RUNNING, WEB, policy("renamed", "name: web", elsewhere)).placementChanged())
        .isTrue();
  }

  @Test
  void anUnchangedManifestChangesNothing() {
    Workload web = only(RUNNING, WEB, policy("old", "", ""));

    assertThat(web.clusters()).containsExactly(new Share("a", 2));
    assertThat(web.placementChanged()).isFalse();
    assertThat(web.runningNeeds()).isNull();
    assertThat(web.labels()).containsEntry("app", "web");
  }

  @Test
  void aManifestUpdatesItsBindingEvenWithoutItsPolicy() {
    Workload web = only(RUNNING, deployment("web", 5, APP.replace("1", "2")));

    assertThat(web.clusters()).containsExactly(new Share("a", 2));
    assertThat(web.needs())
        .isEqualTo(new Needs(5, Requirements.of(Resources.parse("cpu=2")), List.of()));
    assertThat(web.runningNeeds())
        .isEqualTo(new Needs(2, Requirements.of(Resources.parse("cpu=1")), List.of()));
  }

  @Test
  void aPolicyUpdatesItsBindingsEvenWithoutTheirManifestsUnlessItIsLazy() {
    String elsewhere = "placement: {clusterAffinity: {exclude: [a]}}";

    assertThat(only(RUNNING, policy("old", BY_LABEL, elsewhere)).placementChanged()).isTrue();
    assertThat(
            only(RUNNING, policy("old", BY_LABEL, elsewhere + ", activationPreference: Lazy"))
                .placementChanged())
        .isFalse();
    assertThat(only(RUNNING, policy("other", "", elsewhere)).placementChanged()).isFalse();
  }

  @Test
  void aPolicyReplacesDispatchSuspensionAndKeepsSchedulingSuspension() {
    Workload web =
        only(
            binding("placement: {}, suspension: {scheduling: true, dispatching: true}"),
            WEB,
            policy("p", "", "suspension: {dispatchingOnClusters: {clusterNames: [a]}}"));

    assertThat(web.suspended()).isTrue();
    assertThat(web.dispatchSuspended()).isFalse();
    assertThat(web.dispatchSuspendedOn()).containsExactly("a");
  }

  @Test
  void priorityComesFromThePriorityClass() {
    String policy =
        policy(
            "p",
            "",
            "schedulePriority: {priorityClassSource: KubePriorityClass, priorityClassName: high}");
    Snapshot without = read(cluster("a"), WEB, policy);

    assertThat(
            only(WEB, policy, object("scheduling.k8s.io/v1", "PriorityClass", "high", "value: 70"))
                .priority())
        .isEqualTo(70);
    assertThat(
            only(WEB, policy, binding("placement: {}, schedulePriority: {priority: 9}")).priority())
        .isEqualTo(9);
    assertThat(without.fleet().workloads()).isEmpty();
    assertThat(without.warnings())
        .singleElement()
        .asString()
        .contains("PriorityClass high is not in the input");
  }

  @Test
  void groupsComeFromTheManifestsOwnLabels() {
    Workload web =
        only(
            WEB,
            policy(
                "p",
                "",
                "placement: {workloadAffinity: {affinity: {groupByLabelKey: team}, antiAffinity: {groupByLabelKey: app}}}"));

    assertThat(web.affinityGroup()).isEmpty();
    assertThat(web.antiAffinityGroup()).isEqualTo("app=web");
  }

  @Test
  void warnsOfWhatMatchesNothing() {
    Snapshot snapshot =
        read(
            cluster("paris"),
            WEB,
            deployment("cart"),
            policy("idle", "name: webs", ""),
            policy("p", "name: cart", "placement: {clusterAffinity: {clusterNames: [rome]}}"));

    assertThat(snapshot.warnings())
        .satisfiesExactly(
            each ->
                assertThat(each)
                    .isEqualTo("Deployment shop/web: not planned: no policy selects it"),
            each -> assertThat(each).startsWith("PropagationPolicy shop/idle: selects nothing"),
            each ->
                assertThat(each)
                    .startsWith("PropagationPolicy shop/p: ")
                    .endsWith("names the cluster rome, which does not exist"));
  }

  @Test
  void namesAndScopesBindingsAsKarmadaDoes() {
    Snapshot snapshot =
        read(
            clusterPolicy(
                "roles", "apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole", ""),
            clusterPolicy("widgets", "apiVersion: example.com/v1, kind: Widget", ""),
            clusterPolicy("deployments", DEPLOYMENTS, ""),
            object(
                "rbac.authorization.k8s.io/v1",
                "ClusterRole",
                "'system:View', namespace: stray",
                ""),
            object("example.com/v1", "Widget", "one", ""),
            object(
                "apiextensions.k8s.io/v1",
                "CustomResourceDefinition",
                "widgets.example.com",
                "spec: {group: example.com, scope: Cluster, names: {kind: Widget}}"),
            WEB.replace(", namespace: shop", ""),
            WEB.replace("shop", "kube-system"));

    assertThat(snapshot.fleet().workloads())
        .map(Workload::toString)
        .containsExactly("one-widget", "system.view-clusterrole", "default/web-deployment");
    assertThat(snapshot.warnings())
        .anySatisfy(each -> assertThat(each).contains("kube-system/web: not planned"));
  }

  @Test
  void ofTwoKindsWithOneBindingNameTheOlderHasIt() {
    Snapshot snapshot =
        read(
            clusterPolicy(
                "jobs",
                "apiVersion: batch/v1, kind: Job}, {apiVersion: batch.volcano.sh/v1alpha1, kind: Job",
                ""),
            object("batch.volcano.sh/v1alpha1", "Job", "x", ""),
            object(
                "batch/v1",
                "Job",
                "x, creationTimestamp: '2026-03-01T00:00:00Z'",
                "spec: {template: {spec: {}}}"));

    assertThat(snapshot.fleet().types()).containsExactly(new ResourceType("batch/v1", "Job"));
    assertThat(snapshot.warnings())
        .anySatisfy(
            each -> assertThat(each).contains("gets no binding as batch.volcano.sh/v1alpha1 Job"));
  }

  @Test
  void aDependencyFollowsEachParentThatAsksForIt() {
    Snapshot snapshot =
        read(
            SETTINGS,
            deployment("web", 1, USES_SETTINGS),
            deployment("cart", 1, USES_SETTINGS),
            deployment("solo", 1, USES_SETTINGS),
            policy("all", "", "propagateDeps: true"),
            policy("solo", "name: solo", ""));

    Workload settings = workload(snapshot, "settings-configmap");
    assertThat(settings.hasPlacement()).isFalse();
    assertThat(settings.requiredBy())
        .map(WorkloadId::name)
        .containsExactly("cart-deployment", "web-deployment");
  }

  @Test
  void aDependencyWithAPolicyOfItsOwnHasOneBinding() {
    Snapshot snapshot =
        read(
            SETTINGS,
            deployment("web", 1, USES_SETTINGS),
            policy("all", "", "propagateDeps: true"),
            clusterPolicy("maps", "apiVersion: v1, kind: ConfigMap", ""));

    assertThat(workload(snapshot, "settings-configmap").hasPlacement()).isTrue();
    assertThat(workload(snapshot, "settings-configmap").requiredBy()).hasSize(1);
  }

  @Test
  void aParentThatDropsAReferenceLeavesTheOtherParents() {
    String attached =
        object(
            "work.karmada.io/v1alpha2",
            "ResourceBinding",
            "settings-configmap, namespace: shop",
            "spec: {resource: {apiVersion: v1, kind: ConfigMap, name: settings}, requiredBy: [{name: web-deployment}, {name: cart-deployment}]}");

    Snapshot snapshot = read(attached, WEB, policy("all", "", "propagateDeps: true"));

    assertThat(workload(snapshot, "settings-configmap").requiredBy())
        .map(WorkloadId::name)
        .containsExactly("cart-deployment");
  }

  @Test
  void aServiceImportBringsItsEndpointSlices() {
    Snapshot snapshot =
        read(
            clusterPolicy(
                "imports", "apiVersion: multicluster.x-k8s.io/v1alpha1, kind: ServiceImport", ""),
            object("multicluster.x-k8s.io/v1alpha1", "ServiceImport", "db", ""),
            object(
                "discovery.k8s.io/v1",
                "EndpointSlice",
                "mine, labels: {kubernetes.io/service-name: derived-db}",
                ""),
            object(
                "discovery.k8s.io/v1",
                "EndpointSlice",
                "other, labels: {kubernetes.io/service-name: db}",
                ""));

    assertThat(snapshot.fleet().workloads())
        .map(each -> each.id().name())
        .containsExactly("db-serviceimport", "mine-endpointslice");
    assertThat(snapshot.warnings())
        .contains(
            "Service default/derived-db: not planned: a workload depends on it, but it is not in the input");
  }

  @Property(tries = 100, seed = "3")
  void theIndexFindsThePolicyThatTryingThemAllWould(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> selectors =
        List.of(
            "",
            "name: web",
            "name: cart",
            "labelSelector: {}",
            "labelSelector: {matchLabels: {a: x}}",
            "labelSelector: {matchLabels: {a: x, b: y}}",
            "labelSelector: {matchExpressions: [{key: b, operator: In, values: [x, y]}]}",
            "labelSelector: {matchExpressions: [{key: a, operator: NotIn, values: [x]}]}",
            "labelSelector: {matchExpressions: [{key: b, operator: Exists}, {key: a, operator: DoesNotExist}]}");
    String web =
        deployment(
            "web, labels: {"
                + List.of("", "a: x", "b: y", "a: x, b: y", "a: y, b: z").get(random.nextInt(5))
                + "}");
    List<String> documents = new ArrayList<>(List.of(web));
    Map<String, String> labels = only(web, policy("all", "", "")).labels();
    TreeSet<String> ranking = new TreeSet<>();
    for (int i = 0; i < 5; i++) {
      String selector = selectors.get(random.nextInt(selectors.size()));
      int priority = random.nextInt(2);
      documents.add(policy("p" + i, selector, "priority: " + priority));

      if (selects(selectors.indexOf(selector), labels.get("a"), labels.get("b"))) {
        ranking.add(
            (1 - priority)
                + (selector.startsWith("name") ? "0" : selector.isEmpty() ? "2" : "1")
                + "p"
                + i);
      }
    }

    Snapshot snapshot = read(documents.toArray(String[]::new));

    assertThat(snapshot.fleet().workloads().isEmpty() ? "" : owner(snapshot))
        .isEqualTo(ranking.isEmpty() ? "" : ranking.first().substring(2));
  }

  private static boolean selects(int selector, String a, String b) {
    return List.of(
            true,
            true,
            false,
            true,
            "x".equals(a),
            "x".equals(a) && "y".equals(b),
            "y".equals(b),
            !"x".equals(a),
            b != null && a == null)
        .get(selector);
  }

  private static String owner(Snapshot snapshot) {
    return workload(snapshot, "web-deployment")
        .annotations()
        .get("propagationpolicy.karmada.io/name");
  }
}
