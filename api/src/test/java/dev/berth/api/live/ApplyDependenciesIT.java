package dev.berth.api.live;

import static dev.berth.api.live.Bound.BY_ROOM;
import static dev.berth.api.live.Bound.clusters;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What moves with a workload, and in which order. */
class ApplyDependenciesIT extends AppliedPlans {
  /** The binding of an object with no pods. */
  private static String object(String kind) {
    return "spec: {replicas: null, replicaRequirements: null, resource: {apiVersion: v1, kind: %s}}"
        .formatted(kind);
  }

  private Bound follower(String name, String kind, String... parents) {
    String entries =
        Stream.of(parents)
            .map("{namespace: moves, name: %s, clusters: [{name: a, replicas: 1}]}"::formatted)
            .collect(Collectors.joining(", "));
    Bound bound =
        binding(name)
            .create(0, "", object(kind), "spec: {placement: null, requiredBy: [" + entries + "]}");
    bound.await(each -> !each.at("/status/aggregatedStatus").isEmpty());
    return bound;
  }

  private Bound parent(String name) {
    return running(
        name,
        1,
        BY_ROOM,
        "[{name: a, replicas: 1}]",
        "spec: {propagateDeps: true}",
        "metadata: {annotations: {berth.dev/movable: 'true'}}");
  }

  private void endsOn(Bound dependency, String cluster) {
    JsonNode last =
        dependency.await(
            each ->
                each.at("/status/aggregatedStatus")
                    .findValuesAsText("clusterName")
                    .equals(List.of(cluster)));
    assertThat(last.at("/metadata/annotations").has("berth.dev/pinned-for")).isFalse();
    assertThat(last.at("/spec/requiredBy").findValuesAsText("name"))
        .doesNotContain(dependency.name());
    // The history is written just after the status.
    Plane.eventually(
        () ->
            assertThat(controllers.history)
                .anyMatch(each -> each.startsWith("-" + dependency.name() + " ")));
  }

  @Test
  void dependenciesComeBeforeTheNewCopyAndGoAfterTheOld() {
    parent("ledger");
    parent("audit");
    Bound disk = follower("disk", "PersistentVolumeClaim", "ledger");
    Bound token = follower("token", "Secret", "ledger", "audit");
    save("rebalance", "--goal", "drain=a");
    controllers.sick.add("b");

    assertThat(halts()).contains("moves/disk, which moves/ledger needs, starts empty on b");
    assertThat(halts()).contains("stay pinned until you resume or undo", "moves/token");
    assertThat(controllers.history).noneMatch(each -> each.startsWith("-"));

    controllers.sick.clear();
    applies(plan);

    endsOn(disk, "b");
    endsOn(token, "b");
    assertThat(controllers.history)
        .containsSubsequence("+disk b", "+ledger b", "-ledger a", "-disk a")
        .containsSubsequence("+token b", "+ledger b", "-ledger a", "-token a")
        .containsSubsequence("+token b", "+audit b", "-audit a", "-token a")
        .doesNotHaveDuplicates();
    assertThat(berth("", "apply", plan).out()).isEqualTo("Nothing is left to do.\n");
  }

  @Test
  void aHaltAndItsUndoNeverTakeAClaimOffTheOldCluster() {
    Bound ledger = parent("ledger");
    Bound disk = follower("disk", "PersistentVolumeClaim", "ledger");
    save("rebalance", "--goal", "drain=a");
    controllers.sick.add("b");
    Plane.eventually(() -> assertThat(halts()).contains("its health on b"));
    disk.await(each -> Bound.shares(each.at("/spec/requiredBy/0/clusters")).equals("b:1"));

    applies(undo);

    assertThat(clusters(ledger.get())).isEqualTo("a:1");
    endsOn(disk, "a");
    assertThat(controllers.history)
        .containsSubsequence("-ledger b", "-disk b")
        .doesNotContain("-disk a", "-ledger a");
  }

  @Test
  void aWaveOfTheSchedulerKeepsDependenciesToo() throws IOException {
    Bound ledger = parent("ledger");
    Bound keys = follower("keys", "ConfigMap", "ledger");
    controllers.sick.add("b");
    try (Replica scheduler = new Replica(plane, "--write", "--leader-elect=false")) {
      scheduler.awaitIdle(2);
      JsonNode job = new Views(plane, scheduler).job("rebalance", "{\"goals\": [\"drain=a\"]}");
      controllers.pause();
      scheduler.call("POST", "/v1/jobs/" + job.get("id").asText() + "/apply?wave=1", "", 202);
      assertThat(clusters(ledger.get())).isEqualTo("a:1");
      controllers.resume();

      keys.await(each -> Bound.shares(each.at("/spec/requiredBy/0/clusters")).equals("b:1"));
      assertThat(ledger.get().at(TASKS)).hasSize(1);
      controllers.sick.clear();

      endsOn(keys, "b");
      assertThat(controllers.history)
          .containsSubsequence("+keys b", "+ledger b", "-ledger a", "-keys a");
    }
  }

  @Test
  void pinsGoWhenTheirWorkloadIsDeleted() {
    Bound ledger = parent("ledger");
    Bound token = follower("token", "Secret", "ledger");
    save("rebalance", "--goal", "drain=a");
    controllers.sick.add("b");
    halts();
    plane.delete(ledger.path());

    applies(undo);

    assertThat(token.get().at("/spec/requiredBy").findValuesAsText("name")).doesNotContain("token");
  }

  @Test
  void anObjectWithItsOwnPolicyStaysUntilTheOldCopyIsGone() {
    plane.create(
        Plane.DEPLOYMENTS.path("moves"),
        """
        metadata: {name: reader}
        spec:
          selector: {matchLabels: {app: reader}}
          template:
            metadata: {labels: {app: reader}}
            spec: {containers: [{name: main, image: reader, resources: {requests: {cpu: 1}}, envFrom: [{configMapRef: {name: settings}}]}]}
        """);
    try {
      running("reader", 1, BY_ROOM, "[{name: a, replicas: 1}]");
      Bound settings = running("settings", 0, ONE_CLUSTER, "[{name: a}]", object("ConfigMap"));
      save("rebalance", "--goal", "drain=a");
      controllers.silent.add("a");
      Plane.eventually(() -> assertThat(halts()).contains("the old copy is not gone from a"));
      assertThat(Bound.shares(settings.get().at("/spec/requiredBy/0/clusters"))).isEqualTo("a");

      controllers.silent.clear();
      applies(plan);

      endsOn(settings, "b");
      assertThat(controllers.history)
          .containsSubsequence("+settings b", "+reader b", "-reader a", "-settings a");
    } finally {
      plane.delete(Plane.DEPLOYMENTS.path("moves", "reader"));
    }
  }
}
