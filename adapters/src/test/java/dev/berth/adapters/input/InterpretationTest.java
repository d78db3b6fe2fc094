package dev.berth.adapters.input;

import static dev.berth.adapters.input.Inputs.APP;
import static dev.berth.adapters.input.Inputs.cluster;
import static dev.berth.adapters.input.Inputs.clusterPolicy;
import static dev.berth.adapters.input.Inputs.deployment;
import static dev.berth.adapters.input.Inputs.object;
import static dev.berth.adapters.input.Inputs.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Kinds that have no rule, and manifests that do not say all by themselves. */
class InterpretationTest {
  private static final String FARM = "example.com/v1";
  private static final String ARGO = "argoproj.io/v1alpha1";
  private static final String PODS = "replicas: 5, template: {spec: {" + APP + "}}";

  private static Snapshot snapshot(String apiVersion, String kind, String spec, String... more) {
    String[] own = {
      cluster("a"),
      clusterPolicy("all", "apiVersion: " + apiVersion + ", kind: " + kind, ""),
      object(apiVersion, kind, "it, namespace: shop, resourceVersion: '7'", "spec: {" + spec + "}")
    };
    return read(Stream.concat(Stream.of(own), Stream.of(more)).toArray(String[]::new));
  }

  private static String exported(String apiVersion, String kind, String version, String spec) {
    return object(
        "work.karmada.io/v1alpha2",
        "ResourceBinding",
        "it, namespace: shop",
        "spec: {resource: {apiVersion: %s, kind: %s, namespace: shop, name: it, resourceVersion: '%s'}, placement: {}, %s}"
            .formatted(apiVersion, kind, version, spec));
  }

  private static Workload workload(Snapshot snapshot) {
    return snapshot.fleet().workloads().get(0);
  }

  @Test
  void anUnknownKindIsCountedByItsPodSpecsAndNamed() {
    Snapshot snapshot =
        snapshot(
            FARM,
            "Farm",
            "replicas: 2, barns: [{"
                + PODS
                + "}], db: {instances: 3, resources: {limits: {memory: 1Gi}}}");

    assertThat(workload(snapshot).requests())
        .isEqualTo(Resources.parse("cpu=10, memory=6Gi, pods=16"));
    assertThat(snapshot.warnings())
        .singleElement()
        .asString()
        .contains("example.com/v1 Farm", "--rules");
  }

  @Test
  void anUnknownKindWithNoSignOfPodsIsFreeAndUnremarked() {
    Snapshot snapshot = snapshot(FARM, "Farm", "crop: rye");

    assertThat(workload(snapshot).needs().runsPods()).isFalse();
    assertThat(snapshot.warnings()).isEmpty();
  }

  @Test
  void anInterpreterIsNamedAndLetsTheKindBeDivided() {
    Snapshot snapshot =
        snapshot(
            FARM,
            "Farm",
            PODS,
            object(
                "config.karmada.io/v1alpha1",
                "ResourceInterpreterCustomization",
                "farms",
                "spec: {target: {apiVersion: example.com/v1, kind: Farm}, customizations: {replicaResource: {luaScript: x}}}"));

    assertThat(workload(snapshot).replicas()).isEqualTo(5);
    assertThat(snapshot.warnings()).anyMatch(each -> each.contains("farms: its Lua is not run"));
  }

  @Test
  void aBindingKnowsAnUnknownKindBetterThanItsManifest() {
    Snapshot snapshot =
        snapshot(
            FARM,
            "Farm",
            PODS,
            exported(FARM, "Farm", "6", "replicas: 2, clusters: [{name: a, replicas: 2}]"));

    assertThat(workload(snapshot).replicas()).isEqualTo(2);
    assertThat(snapshot.warnings()).anyMatch(each -> each.contains("its binding's needs stand"));
  }

  @Test
  void aPlacedBindingWithNoNeedsRunsItsWholeTemplate() {
    Workload rollout =
        workload(
            snapshot(
                ARGO, "Rollout", PODS, exported(ARGO, "Rollout", "7", "clusters: [{name: a}]")));

    assertThat(rollout.replicas()).isZero();
    assertThat(rollout.runningNeeds()).isNull();
    assertThat(rollout.requests()).isEqualTo(Resources.parse("cpu=5, pods=5"));
  }

  @Test
  void anUnchangedTemplateDoesNotTurnABindingsReplicasIntoComponents() {
    String flink = "flink.apache.org/v1beta1";
    String kind = "FlinkDeployment";
    String placed = "replicas: 2, clusters: [{name: a, replicas: 2}]";

    assertThat(workload(snapshot(flink, kind, "", exported(flink, kind, "7", placed))).replicas())
        .isEqualTo(2);
    assertThat(
            workload(snapshot(flink, kind, "", exported(flink, kind, "6", placed)))
                .needs()
                .components())
        .hasSize(2);
  }

  @Test
  void aRolloutReadsTheTemplateThatItRefersToOrSaysThatItCannot() {
    String spec = "workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web}";

    assertThat(workload(snapshot(ARGO, "Rollout", spec, deployment("web"))).requests())
        .isEqualTo(Resources.parse("cpu=1, pods=1"));
    assertThat(snapshot(ARGO, "Rollout", spec).warnings())
        .singleElement()
        .asString()
        .contains("spec.workloadRef");
  }

  @Test
  void aTrainJobTakesWhatItLeavesOpenFromItsRuntime() {
    String trainer = "trainer.kubeflow.org/v1alpha1";
    String runtime =
        object(
            trainer,
            "ClusterTrainingRuntime",
            "big",
            "spec: {mlPolicy: {numNodes: 4}, template: {spec: {replicatedJobs: [{name: node, template: {spec: {"
                + PODS
                + "}}}]}}}");

    assertThat(
            workload(snapshot(trainer, "TrainJob", "runtimeRef: {name: big}", runtime)).requests())
        .isEqualTo(Resources.parse("cpu=4, pods=4"));
  }
}
