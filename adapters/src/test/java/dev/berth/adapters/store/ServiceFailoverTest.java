package dev.berth.adapters.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import dev.berth.engine.rules.RuleBook;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Work starts on paris, the only cluster, and has rome to go to. */
class ServiceFailoverTest {
  private static final RuleBook RULES = RuleLoader.load(List.of(), List.of());
  private static final String PARIS = Desk.cluster(8, 0);
  private static final String TAINTED =
      PARIS + "spec: {taints: [{key: flood, effect: NoExecute}]}\n";

  @TempDir Path data;

  private static String rome(int cpu) {
    return Desk.cluster(cpu, 0).replace("paris", "rome");
  }

  private static String work(String name) {
    return Desk.binding(name, 3, "1");
  }

  private static String status(String cluster, String fields) {
    return "status: {aggregatedStatus: [{clusterName: %s, applied: true, %s}]}\n"
        .formatted(cluster, fields);
  }

  private static void start(Desk desk, String work) {
    desk.apply(PARIS + work);
    desk.apply(rome(8));
  }

  private static List<String> where(Desk desk, String name) {
    return desk.settled(name).clusters().stream().map(Share::cluster).toList();
  }

  private static Decision latest(Desk desk, String name) {
    desk.settled(name);
    return Objects.requireNonNull(desk.loop.state().bindings().get(new WorkloadId("ns", name)))
        .latest();
  }

  private static KubeObject stored(Desk desk, String name) {
    return Objects.requireNonNull(
            desk.store.objects().get(ObjectKey.of(new WorkloadId("ns", name))))
        .object();
  }

  @Test
  void anUntoleratedTaintMovesWorkBeforeItIsAnsweredAndTheTaskEnds() {
    try (Desk desk = new Desk(data)) {
      start(desk, work("a"));
      desk.apply(TAINTED);
      assertThat(stored(desk, "a").at("spec.clusters").items().get(0).key("name").text())
          .isEqualTo("rome");
      assertThat(desk.settled("a").evictedFrom()).containsExactly("paris");
      assertThat(desk.loop.state().reserved("rome").amount("cpu")).isEqualTo(3);
    }
    try (Desk desk = new Desk(data)) {
      assertThat(desk.settled("a").evictedFrom()).containsExactly("paris");
      desk.passMinutes(11);
      assertThat(desk.settled("a").evictedFrom()).isEmpty();
      assertThat(where(desk, "a")).containsExactly("rome");
    }
  }

  @Test
  void aTolerationRunsFromTheFirstTaintThroughReportsAndRestarts() {
    try (Desk desk = new Desk(data)) {
      start(
          desk,
          work("a")
              .replace(
                  "placement: {",
                  "placement: {clusterTolerations: [{key: flood, operator: Exists, effect: NoExecute, tolerationSeconds: 300}], "));
      desk.apply(TAINTED);
      desk.passMinutes(4);
      desk.apply(TAINTED);
      assertThat(where(desk, "a")).containsExactly("paris");
    }
    try (Desk desk = new Desk(data)) {
      assertThat(where(desk, "a")).containsExactly("paris");
      desk.passMinutes(6);
      assertThat(where(desk, "a")).containsExactly("rome");
    }
  }

  @Test
  void workOfADeletedClusterThatHasNowhereToGoStaysAndLeavesWhenThereIsRoom() {
    try (Desk desk = new Desk(data)) {
      desk.apply(PARIS + work("a") + work("b"));
      desk.apply(rome(4));
      desk.store
          .delete(ObjectKey.of("cluster.karmada.io/v1alpha1", "Cluster", "", "paris"), "")
          .decisions()
          .join();
      assertThat(where(desk, "a")).containsExactly("rome");
      assertThat(where(desk, "b")).containsExactly("paris");
      assertThat(latest(desk, "b").status()).isEqualTo(Status.PENDING);
      assertThat(latest(desk, "b").reason()).contains("paris has left the fleet", "cpu");
      desk.apply(rome(6));
      assertThat(where(desk, "b")).containsExactly("rome");
    }
  }

  @Test
  void preservedStateIsKeptUntilTheNewCopyRuns() {
    String stateful =
        work("a")
            + "  failover: {cluster: {purgeMode: Directly, statePreservation: {rules: [{aliasLabelName: at, jsonPath: '{.offset}'}]}}}\n";
    try (Desk desk = new Desk(data)) {
      start(desk, stateful);
      desk.apply(TAINTED);
      assertThat(latest(desk, "a").cause()).isEqualTo("its state cannot be read");
      desk.apply(stateful + status("paris", "status: {offset: 7654321}"));
      desk.passMinutes(60);
      desk.apply(stateful + status("rome", "health: Unhealthy"));
      assertThat(where(desk, "a")).containsExactly("rome");
      assertThat(
              stored(desk, "a")
                  .at("spec.gracefulEvictionTasks")
                  .items()
                  .get(0)
                  .at("preservedLabelState.at")
                  .text())
          .isEqualTo("7654321");
      desk.apply(stateful + status("rome", "health: Healthy"));
      assertThat(desk.settled("a").evictedFrom()).isEmpty();
    }
  }

  @Test
  void anUnhealthyApplicationLeavesAfterItsTime() {
    String watched =
        work("a")
            + "  propagateDeps: true\n  failover: {application: {decisionConditions: {tolerationSeconds: 150}}}\n";
    try (Desk desk = new Desk(data)) {
      start(desk, watched);
      desk.apply(watched + status("paris", "health: Unhealthy"));
      desk.passMinutes(2);
      desk.apply(watched + status("paris", "health: Healthy"));
      desk.apply(watched + status("paris", "health: Unhealthy"));
      desk.passMinutes(2);
      assertThat(where(desk, "a")).containsExactly("paris");
      desk.passMinutes(1);
      assertThat(where(desk, "a")).containsExactly("rome");
    }
  }

  @Test
  void finishedAndUndispatchedWorkStays() {
    String job = work("done").replace("apps/v1, kind: Deployment", "batch/v1, kind: Job");
    try (Desk desk = new Desk(data)) {
      start(desk, job + work("held") + "  suspension: {dispatching: true}\n");
      desk.apply(job + status("paris", "status: {conditions: [{type: Complete, status: 'True'}]}"));
      desk.apply(TAINTED);
      assertThat(where(desk, "done")).containsExactly("paris");
      assertThat(latest(desk, "done").status()).isEqualTo(Status.KEPT);
      assertThat(where(desk, "held")).containsExactly("paris");
      assertThat(latest(desk, "held").cause()).isEqualTo("may not move");
    }
  }

  @Test
  void aGroupGoesAlongAndADependencyFollows() {
    String tied = "placement: {workloadAffinity: {affinity: {groupByLabelKey: app}}, ";
    String group = "  workloadAffinityGroups: {affinityGroup: app=shop}\n";
    try (Desk desk = new Desk(data)) {
      start(
          desk,
          work("a").replace("placement: {", tied)
              + group
              + work("b")
                  .replace(
                      "placement: {",
                      tied + "clusterTolerations: [{key: flood, operator: Exists}], ")
              + group
              + """
              ---
              {apiVersion: work.karmada.io/v1alpha2, kind: ResourceBinding, metadata: {namespace: ns, name: key},
               spec: {resource: {apiVersion: v1, kind: Secret, namespace: ns, name: key}, requiredBy: [{namespace: ns, name: b}]}}
              """);
      desk.apply(TAINTED);
      assertThat(where(desk, "a")).isEqualTo(where(desk, "b")).containsExactly("rome");
      assertThat(stored(desk, "key").at("spec.requiredBy").items().get(0).key("clusters").items())
          .extracting(each -> each.key("name").text())
          .containsExactly("rome");
    }
  }

  @Test
  void nothingIsEvictedWithoutTheRule() {
    try (Desk desk = new Desk(data, RULES.without("evict-untolerated"), 9, store -> store)) {
      start(desk, work("a"));
      desk.apply(TAINTED);
      assertThat(where(desk, "a")).containsExactly("paris");
    }
  }

  @Test
  @SuppressWarnings("UnnecessaryMethodReference") // It leaves the store only its commit.
  void nothingIsEvictedForAStoreThatDoesNotAsk() {
    try (Desk desk = new Desk(data, RULES, 9, store -> store::commit)) {
      start(desk, work("a"));
      desk.apply(TAINTED);
      assertThat(where(desk, "a")).containsExactly("paris");
    }
  }
}
