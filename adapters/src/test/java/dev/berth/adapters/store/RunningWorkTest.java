package dev.berth.adapters.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.TemplateFacts;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Status;
import dev.berth.engine.rules.RuleBook;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The service knows of running work what a plan of files does. */
class RunningWorkTest {
  private static final String EVEN =
      "replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}";
  private static final String TWO = cluster("east", 4, "us") + cluster("west", 20, "eu");

  @TempDir Path data;

  private static String cluster(String name, int cpu, String jurisdiction) {
    return """
        ---
        apiVersion: cluster.karmada.io/v1alpha1
        kind: Cluster
        metadata: {name: %s, labels: {berth.dev/jurisdiction: %s}}
        status: {resourceSummary: {allocatable: {cpu: %d, pods: 100}}}
        """
        .formatted(name, jurisdiction, cpu);
  }

  private static String policy(String placement, boolean dependencies) {
    return """
        ---
        apiVersion: policy.karmada.io/v1alpha1
        kind: PropagationPolicy
        metadata: {namespace: ns, name: all}
        spec:
          propagateDeps: %s
          resourceSelectors:
            - {apiVersion: apps/v1, kind: Deployment}
            - {apiVersion: v1, kind: Service}
            - {apiVersion: policy/v1, kind: PodDisruptionBudget}
          placement: {%s}
        """
        .formatted(dependencies, placement);
  }

  private static String deployment(String name, int replicas, String volumes) {
    return """
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {namespace: ns, name: %s}
        spec:
          replicas: %d
          template:
            metadata: {labels: {app: %s, tier: front}}
            spec:
              containers: [{name: main, resources: {requests: {cpu: 1}}}]
              volumes: [%s]
        """
        .formatted(name, replicas, name, volumes);
  }

  private static String budget(String app, String limit) {
    return """
        ---
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {namespace: ns, name: guard}
        spec: {selector: {matchLabels: {app: %s, tier: front}}, %s}
        """
        .formatted(app, limit);
  }

  private static String secret(String residency) {
    return "---\n{apiVersion: v1, kind: Secret, metadata: {namespace: ns, name: key, labels: {berth.dev/data-residency: %s}}}\n"
        .formatted(residency);
  }

  private static TemplateFacts facts(Desk desk, String name) {
    return desk.settled(name + "-deployment").template();
  }

  private static List<String> clusters(Desk desk, String binding) {
    return desk.settled(binding).clusters().stream().map(Share::cluster).toList();
  }

  @Test
  void aBudgetIsSeenAsItArrivesChangesAndGoes() {
    try (Desk desk = new Desk(data)) {
      desk.apply(TWO + policy(EVEN, false) + deployment("web", 2, "") + deployment("api", 2, ""));

      assertThat(desk.send(budget("web", "maxUnavailable: 0")).workloads())
          .extracting(Workload::name)
          .containsExactlyInAnyOrder("guard", "web");
      assertThat(facts(desk, "web").disruptionBudget()).isEqualTo("guard");

      desk.apply(budget("api", "maxUnavailable: 0"));
      assertThat(facts(desk, "web").disruptionBudget()).isEmpty();
    }
    try (Desk desk = new Desk(data)) {
      assertThat(facts(desk, "api").disruptionBudget()).isEqualTo("guard");

      desk.store.delete(ObjectKey.of("policy/v1", "PodDisruptionBudget", "ns", "guard"), "");
      assertThat(facts(desk, "api").disruptionBudget()).isEmpty();
    }
  }

  @Test
  void aBudgetIsJudgedOnTheSharesThatADecisionGives() {
    try (Desk desk = new Desk(data)) {
      desk.apply(TWO + policy(EVEN, false) + budget("web", "minAvailable: 2"));

      desk.apply(deployment("web", 4, ""));
      assertThat(facts(desk, "web").disruptionBudget()).isEqualTo("guard");

      desk.apply(deployment("web", 6, ""));
      assertThat(facts(desk, "web").disruptionBudget()).isEmpty();
    }
  }

  @Test
  void aMemberWithNothingToSpareIsSeenInTheBudgetsBinding() {
    try (Desk desk = new Desk(data)) {
      desk.apply(
          TWO
              + policy(EVEN, false)
              + budget("web", "maxUnavailable: 1")
              + deployment("web", 4, ""));

      for (int allowed : List.of(0, 1)) {
        report(desk, "guard-poddisruptionbudget", "east", Map.of("disruptionsAllowed", allowed));
        assertThat(facts(desk, "web").disruptionBudget()).isEqualTo(allowed == 0 ? "guard" : "");
      }
    }
  }

  private static KubeObject stored(Desk desk, String binding) {
    return desk.store.objects().get(ObjectKey.of(new WorkloadId("ns", binding))).object();
  }

  private static void report(Desk desk, String binding, String cluster, Map<String, ?> status) {
    KubeObject reported =
        stored(desk, binding)
            .with(
                List.of(Map.of("clusterName", cluster, "applied", true, "status", status)),
                "status",
                "aggregatedStatus");
    desk.store.apply(List.of(reported), false, any -> {}).decisions().join();
  }

  @Test
  void anAutoscalerOwnsTheCountUntilItGoes() {
    try (Desk desk = new Desk(data)) {
      desk.apply(TWO + policy(EVEN, false) + deployment("web", 2, "").replace("replicas: 2", ""));
      desk.apply(
          """
          apiVersion: keda.sh/v1alpha1
          kind: ScaledObject
          metadata: {namespace: ns, name: queue}
          spec: {scaleTargetRef: {name: web}, minReplicaCount: 4}
          """);
      assertThat(facts(desk, "web").autoscaler()).isEqualTo("ScaledObject queue");
      assertThat(desk.settled("web-deployment").placedReplicas()).isEqualTo(4);

      desk.store.delete(ObjectKey.of("keda.sh/v1alpha1", "ScaledObject", "ns", "queue"), "");
      assertThat(facts(desk, "web").autoscaler()).isEmpty();
      assertThat(desk.settled("web-deployment").placedReplicas()).isEqualTo(4);
    }
  }

  @Test
  void aBindingThatWasStoredWithNoFactsGetsThemFromItsTemplate() {
    try (Desk desk = new Desk(data)) {
      desk.apply(
          TWO
              + policy(EVEN, false)
              + budget("db", "maxUnavailable: 0")
              + deployment("db", 1, "{name: v, persistentVolumeClaim: {claimName: rows}}"));
      desk.settled("db-deployment");
      KubeObject bare =
          stored(desk, "db-deployment")
              .with(null, "metadata", "annotations", "berth.dev/template-facts");
      Tables tables = new Tables(desk.store.database);
      long version = desk.store.revision() + 1;
      desk.store.database.transact(
          true, version, () -> tables.put(new Row(bare.key(), version, bare.json()), "", null));
    }
    try (Desk desk = new Desk(data)) {
      assertThat(facts(desk, "db").volumeClaims()).containsExactly("rows");
      assertThat(facts(desk, "db").disruptionBudget()).isEqualTo("guard");
    }
  }

  @Test
  void aSecretBindsItsWorkloadAndAChangeToItWakesThat() {
    RuleBook rules = RuleLoader.load(List.of(), List.of("data-residency"));
    try (Desk desk = new Desk(data, rules, ObjectStore.HISTORY, store -> store)) {
      desk.apply(TWO + policy(EVEN, true) + secret("ch"));
      desk.apply(deployment("web", 2, "{name: v, secret: {secretName: key}}"));
      Workload waiting = desk.settled("web-deployment");
      assertThat(waiting.running()).isFalse();
      assertThat(desk.loop.excerpt(List.of(waiting)).join().fleet().workloads())
          .extracting(Workload::name)
          .contains("key");

      desk.apply(secret("eu"));

      assertThat(clusters(desk, "web-deployment")).containsExactly("west");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aServiceIsWithItsPodsWhicheverCameFirst(boolean serviceFirst) {
    String service =
        "{apiVersion: v1, kind: Service, metadata: {namespace: ns, name: web}, spec: {selector: {app: web}}}";
    String terms =
        "clusterAffinities: [{affinityName: near, clusterNames: [east]}, {affinityName: far, clusterNames: [west]}], ";
    try (Desk desk = new Desk(data)) {
      desk.apply(TWO + policy(terms + EVEN, false));

      desk.apply(serviceFirst ? service : deployment("web", 6, ""));
      desk.apply(serviceFirst ? deployment("web", 6, "") : service);

      assertThat(clusters(desk, "web-deployment")).containsExactly("west");
      assertThat(clusters(desk, "web-service")).containsExactly("west");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"room", "reservation", "quota"})
  void aFinishedJobMakesWayForWhatWaits(String held) {
    String quota =
        "---\n{apiVersion: policy.karmada.io/v1alpha1, kind: FederatedResourceQuota, metadata: {namespace: ns, name: cap}, spec: {overall: {cpu: 10}}}";
    String job =
        Desk.binding("job", 8, "1").replace("apps/v1, kind: Deployment", "batch/v1, kind: Job");
    try (Desk desk = new Desk(data)) {
      desk.apply(
          switch (held) {
            case "room" -> Desk.cluster(10, -1);
            case "reservation" -> Desk.cluster(10, 0);
            default -> Desk.cluster(100, -1) + quota;
          });
      desk.apply(job);
      assertThat(desk.schedule("next", 6)).isEqualTo(Status.PENDING);

      report(
          desk,
          "job",
          "paris",
          Map.of("conditions", List.of(Map.of("type", "Complete", "status", "True"))));

      assertThat(desk.settled("next").running()).isTrue();
      desk.apply(job);
      assertThat(desk.settled("job").finished()).as("sent again with no status").isTrue();
      desk.delete("next");
    }
    try (Desk desk = new Desk(data)) {
      assertThat(clusters(desk, "job")).containsExactly("paris");
      assertThat(desk.loop.state().reserved("paris")).isEqualTo(Resources.NONE);
    }
  }

  @Test
  void aScaleDownStartsWithTheReplicasThatWerePostedAsUnready() {
    String byRoom = EVEN.replace("}", ", weightPreference: {dynamicWeight: AvailableReplicas}}");
    try (Desk desk = new Desk(data)) {
      desk.apply(TWO + policy(byRoom, false) + deployment("web", 12, ""));
      report(desk, "web-deployment", "west", Map.of("readyReplicas", 0));

      desk.apply(deployment("web", 2, ""));

      assertThat(desk.settled("web-deployment").clusters()).containsExactly(new Share("east", 2));
    }
  }

  @Test
  void aClusterThatBecomesReadyTakesWhatWaits() {
    String cluster =
        Desk.cluster(10, -1)
            .replace("status: {", "status: {conditions: [{type: Ready, status: 'False'}], ");
    try (Desk desk = new Desk(data)) {
      desk.apply(cluster);
      assertThat(desk.schedule("web", 2)).isEqualTo(Status.PENDING);

      desk.apply(cluster.replace("False", "True"));

      assertThat(clusters(desk, "web")).containsExactly("paris");
    }
  }
}
