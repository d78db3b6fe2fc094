package dev.berth.api.live;

import static dev.berth.api.live.Bound.BY_ROOM;
import static dev.berth.api.live.Bound.COPIED;
import static dev.berth.api.live.Bound.EVEN;
import static dev.berth.api.live.Bound.applied;
import static dev.berth.api.live.Bound.clusters;
import static dev.berth.api.live.Bound.condition;
import static dev.berth.api.live.Bound.on;
import static dev.berth.api.live.Plane.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What karmada-scheduler's controllers and users count on, case by case. */
class ProtocolIT extends WritingScheduler {
  @Test
  void aNewBindingTakesTwoConditionalRequestsAndGetsTwoEvents() {
    Bound web = binding("web").create(6, on("a, b") + EVEN);
    JsonNode placed = web.scheduled();

    assertThat(clusters(placed)).isEqualTo("a:3 b:3");
    assertThat(applied(placed)).isEqualTo(placed.at("/spec/placement"));
    assertThat(placed.at("/metadata/generation").asInt()).isEqualTo(2);
    assertThat(condition(placed).get("reason").asText()).isEqualTo("Success");
    assertThat(lastScheduled(placed)).matches(".*T\\d\\d:\\d\\d:\\d\\dZ");
    String said =
        " Normal ScheduleBindingSucceed berth berth Binding has been scheduled successfully. Result: {a:3, b:3}";
    eventually(
        () ->
            assertThat(events("shop", "web"))
                .containsExactlyInAnyOrder("ResourceBinding" + said, "Deployment" + said));
    drain();
    assertThat(writes(web))
        .hasSize(2)
        .allMatch(each -> each.at("/requestObject/metadata").has("resourceVersion"));
  }

  @Test
  void noClusterFitsUntilOneJoins() {
    Bound lost = binding("lost").create(2, on("late") + EVEN);
    JsonNode waiting = lost.failed("NoClusterFit");

    assertThat(applied(waiting)).isEqualTo(waiting.at("/spec/placement"));
    assertThat(waiting.get("status").fieldNames()).toIterable().containsExactly("conditions");
    eventually(
        () ->
            assertThat(events("shop", "lost"))
                .hasSize(2)
                .allMatch(each -> each.contains("Warning ScheduleBindingFailed")));
    cluster("late", 10, "");
    assertThat(clusters(lost.scheduled())).isEqualTo("late:2");
  }

  @Test
  void aRunningBindingThatFitsNowhereKeepsItsClusters() {
    Bound kept = binding("kept").create(2, on("a") + EVEN);
    JsonNode before = kept.scheduled();
    JsonNode after = kept.spec("placement: {" + on("nowhere") + "}").failed("NoClusterFit");

    assertThat(clusters(after)).isEqualTo("a:2");
    assertThat(applied(after)).isEqualTo(applied(before));
    assertThat(after.at("/status/schedulerObservedGeneration").asInt()).isEqualTo(2);
  }

  @Test
  void aFailedScaleUpWritesTheConditionAloneAndKeepsOthersStatus() {
    Bound grows = binding("grows").create(2, on("a") + BY_ROOM);
    JsonNode before = placedLongAgo(grows);
    grows.status(
        "aggregatedStatus: [{clusterName: a, health: Healthy}], conditions: [%s, {type: FullyApplied, status: 'True', reason: Done, message: x, lastTransitionTime: '%s'}]"
            .formatted(condition(before), LONG_AGO));
    JsonNode after = grows.spec("replicas: 5000").failed("Unschedulable");

    assertThat(clusters(after)).isEqualTo("a:2");
    assertThat(lastScheduled(after)).isEqualTo(LONG_AGO);
    assertThat(after.at("/status/schedulerObservedGeneration").asInt()).isEqualTo(2);
    assertThat(after.at("/status/conditions").findValuesAsText("type"))
        .containsExactly("Scheduled", "FullyApplied");
    assertThat(after.at("/status/aggregatedStatus")).hasSize(1);
    assertThat(clusters(grows.spec("replicas: 2").scheduled())).isEqualTo("a:2");
  }

  @Test
  void aSpreadThatCannotBeMetIsASchedulerError() {
    String spread = ", spreadConstraints: [{spreadByField: cluster, minGroups: %d, maxGroups: %d}]";
    for (Bound each :
        List.of(
            binding("narrow").create(6, on("a, b") + BY_ROOM + spread.formatted(3, 3)),
            binding("heavy").create(1500, on("a, b") + BY_ROOM + spread.formatted(1, 1)))) {
      JsonNode failed = each.failed("SchedulerError");
      assertThat(clusters(failed)).isEmpty();
      assertThat(applied(failed).isMissingNode()).isTrue();
    }
  }

  @Test
  void theSecondTermIsRecordedAndEditingTheOtherChangesOnlyTheGeneration() {
    Bound terms = binding("terms").create(2, TERMS.formatted("nowhere", "b") + EVEN);
    JsonNode before = placedLongAgo(terms);
    assertThat(clusters(before)).isEqualTo("b:2");
    assertThat(term(before)).isEqualTo("backup");
    assertThat(applied(before)).isEqualTo(before.at("/spec/placement"));

    JsonNode edited = terms.spec("placement: {" + TERMS.formatted("a", "b") + "}").scheduled();
    assertThat(clusters(edited)).isEqualTo("b:2");
    assertThat(applied(edited)).isEqualTo(applied(before));
    assertThat(lastScheduled(edited)).isEqualTo(LONG_AGO);

    JsonNode afresh = terms.spec("rescheduleTriggeredAt: '2021-01-01T00:00:00Z'").scheduled();
    assertThat(clusters(afresh)).isEqualTo("a:2");
    assertThat(term(afresh)).isEqualTo("primary");
    assertThat(lastScheduled(afresh)).isGreaterThan("2022");
    assertThat(afresh.get("spec").has("rescheduleTriggeredAt")).isTrue();
  }

  @Test
  void whereNoTermFitsNoneIsRecorded() {
    JsonNode failed =
        binding("no-term").create(2, TERMS.formatted("x", "y") + EVEN).failed("NoClusterFit");

    assertThat(term(failed)).isEmpty();
    assertThat(applied(failed)).isEqualTo(failed.at("/spec/placement"));
  }

  @Test
  void scalingChangesTheClustersAndLeavesTheCondition() {
    Bound scaled = binding("scaled").create(4, on("a, b") + EVEN);
    JsonNode before = placedLongAgo(scaled);

    JsonNode up = scaled.spec("replicas: 8").scheduled();
    assertThat(clusters(up)).isEqualTo("a:4 b:4");
    assertThat(lastScheduled(up)).isNotEqualTo(LONG_AGO);
    assertThat(condition(up)).isEqualTo(condition(before));
    assertThat(clusters(scaled.spec("replicas: 2").scheduled())).isEqualTo("a:1 b:1");
    assertThat(scaled.spec("replicas: 0").scheduled().get("spec").has("clusters")).isFalse();
  }

  @Test
  void newRequestsChangeOnlyTheGeneration() {
    Bound resized = binding("resized").create(2, on("a") + EVEN);
    JsonNode before = placedLongAgo(resized);
    JsonNode after = resized.spec("replicaRequirements: {resourceRequest: {cpu: '2'}}").scheduled();

    assertThat(clusters(after)).isEqualTo("a:2");
    assertThat(after.at("/metadata/annotations")).isEqualTo(before.at("/metadata/annotations"));
    assertThat(lastScheduled(after)).isEqualTo(LONG_AGO);
  }

  @Test
  void whatIsNotBerthsToScheduleIsNotTouched() {
    Bound suspended =
        binding("suspended").create(1, on("a") + EVEN, "spec: {suspension: {scheduling: true}}");
    List<Bound> others =
        List.of(
            suspended,
            binding("other").create(1, on("a") + EVEN, "spec: {schedulerName: null}"),
            binding("unclaimed").create(1, on("a") + EVEN, "metadata: {labels: null}"),
            binding("attached")
                .create(
                    1, "", "spec: {placement: null, requiredBy: [{namespace: shop, name: web}]}"));
    drain();

    for (Bound each : others) {
      assertThat(writes(each)).isEmpty();
      assertThat(events("shop", each.name())).isEmpty();
    }
    assertThat(clusters(suspended.spec("suspension: null").scheduled())).isEqualTo("a:1");
  }

  @Test
  void anotherSchedulersWorkTakesRoomAndCountsInItsGroup() {
    cluster("shared", 4, "");
    String apart = "spec: {workloadAffinityGroups: {antiAffinityGroup: app=db}}";
    binding("theirs")
        .create(
            3,
            on("shared") + EVEN,
            apart,
            "spec: {schedulerName: null, clusters: [{name: shared, replicas: 3}]}");

    binding("too-many").create(2, on("shared") + BY_ROOM).failed("Unschedulable");
    assumeTrue(plane.bindingsKnow("workloadAffinityGroups"), "these CRDs have no groups");
    binding("peer").create(1, on("shared") + BY_ROOM, apart).failed("NoClusterFit");
  }

  @Test
  void workLeavesATerminatingCluster() {
    cluster("going", 10, "");
    Bound moved = binding("moved").create(4, on("a, going") + EVEN);
    assertThat(clusters(moved.scheduled())).isEqualTo("a:2 going:2");
    plane.patch(
        Plane.clusterPath("going"), "metadata: {finalizers: [karmada.io/cluster-controller]}");
    plane.delete(Plane.clusterPath("going"));

    moved.await(each -> Bound.isScheduled(each) && clusters(each).equals("a:4"));
  }

  @Test
  void anEvictedShareIsPlacedElsewhereAndTheTaskIsLeftToKarmada() {
    Bound evicted = binding("evicted").create(4, on("a, b") + BY_ROOM);
    evicted.scheduled();
    JsonNode after =
        evicted
            .spec(
                "clusters: [{name: b, replicas: 2}], gracefulEvictionTasks: [{fromCluster: a, replicas: 2, reason: TaintUntolerated, producer: TaintManager}]")
            .scheduled();

    assertThat(clusters(after)).isEqualTo("b:4");
    assertThat(after.at("/spec/gracefulEvictionTasks")).hasSize(1);
  }

  @Test
  void aDuplicateGainsAClusterWhoseLabelsComeToMatch() {
    cluster("edge-1", 10, "edge: 'yes'");
    cluster("edge-2", 10, "");
    Bound agent =
        binding("agent")
            .create(1, "clusterAffinity: {labelSelector: {matchLabels: {edge: 'yes'}}}, " + COPIED);
    assertThat(clusters(placedLongAgo(agent))).isEqualTo("edge-1:1");
    plane.patch(Plane.clusterPath("edge-2"), "metadata: {labels: {edge: 'yes'}}");

    JsonNode after =
        agent.await(each -> Bound.isScheduled(each) && clusters(each).equals("edge-1:1 edge-2:1"));
    assertThat(lastScheduled(after)).isNotEqualTo(LONG_AGO);
  }

  @Test
  void aClusterResourceBindingGetsNamesOnly() {
    Bound role =
        new Bound(plane, "", "viewer")
            .create(
                0,
                on("a, b"),
                "spec: {replicas: null, replicaRequirements: null, resource: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole}}");

    assertThat(clusters(role.scheduled())).isEqualTo("a b");
    eventually(
        () ->
            assertThat(events("default", "viewer"))
                .hasSize(2)
                .allMatch(each -> each.endsWith("Result {a:0, b:0}")));
  }

  @Test
  void componentsGoAsOneSetAndAreNotRewrittenWhenScaled() {
    assumeTrue(plane.bindingsKnow("components"), "these CRDs have no components");
    Bound flink =
        binding("flink")
            .create(
                0,
                on("a")
                    + BY_ROOM
                    + ", spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]",
                COMPONENTS);
    JsonNode placed = flink.scheduled().at("/spec/clusters");
    assertThat(placed)
        .isEqualTo(
            Plane.node(
                "[{name: a, components: [{name: jobmanager, replicas: 1}, {name: taskmanager, replicas: 3}]}]"));

    plane.patch(flink.path(), COMPONENTS.replace("replicas: 3", "replicas: 5"));
    assertThat(flink.scheduled().at("/spec/clusters")).isEqualTo(placed);
    assertThat(
            binding("flinks")
                .create(0, on("a, b") + COPIED, COMPONENTS)
                .scheduled()
                .at("/spec/clusters"))
        .isEqualTo(Plane.node("[{name: a}, {name: b}]"));
  }

  @Test
  void rulesSeeTheTemplatesLabels() {
    JsonNode template =
        plane.create(
            Plane.DEPLOYMENTS.path("shop"),
            """
            metadata: {name: ledger, labels: {berth.dev/data-residency: eu}}
            spec:
              selector: {matchLabels: {app: ledger}}
              template: {metadata: {labels: {app: ledger}}, spec: {containers: [{name: app, image: app}]}}
            """);
    Bound ledger =
        binding("ledger")
            .create(
                4,
                on("a, b") + EVEN,
                "spec: {resource: {resourceVersion: "
                    + template.at("/metadata/resourceVersion")
                    + "}}");

    assertThat(clusters(ledger.scheduled())).isEqualTo("b:4");
  }

  @Test
  void aTriggerInTheFutureIsNotAnsweredOverAndOver() {
    Bound eager = binding("eager").create(2, on("a") + EVEN);
    placedLongAgo(eager);
    JsonNode answered = eager.spec("rescheduleTriggeredAt: '2999-01-01T00:00:00Z'").scheduled();
    drain();
    int writes = writes(eager).size();
    drain();
    drain();

    assertThat(lastScheduled(answered)).isNotEqualTo(LONG_AGO);
    assertThat(writes(eager)).hasSize(writes);
  }

  @Test
  void itAnswersAsKarmadasSchedulerDoes() {
    drain();
    String probes = "http://127.0.0.1:" + probePort;

    assertThat(Replica.send("GET", probes + "/healthz", "").body()).isEqualTo("ok");
    assertThat(Replica.send("GET", probes + "/metrics", "").body())
        .contains(
            "karmada_scheduler_schedule_attempts_total{result=\"scheduled\",schedule_type=\"ReconcileSchedule\"}",
            "karmada_scheduler_e2e_scheduling_duration_seconds_bucket",
            "karmada_scheduler_queue_incoming_bindings_total{event=\"BindingAdd\"}",
            "karmada_scheduler_scheduling_algorithm_duration_seconds_bucket",
            "karmada_scheduler_framework_extension_point_duration_seconds_bucket",
            "karmada_scheduler_plugin_execution_duration_seconds_bucket",
            "karmada_build_info{",
            "workqueue_depth{",
            "leader_election_master_status{name=\"berth\"} 1",
            "rest_client_requests_total");
    assertThat(berth.log()).contains("--enable-scheduler-estimator is ignored", "--v is ignored");
  }
}
