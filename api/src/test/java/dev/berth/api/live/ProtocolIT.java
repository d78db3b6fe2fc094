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
import dev.berth.adapters.kube.ApiResource;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What karmada-scheduler's controllers and users count on, case by case. */
class ProtocolIT {
  private static final String TERMS =
      "clusterAffinities: [{affinityName: primary, clusterNames: [%s]}, {affinityName: backup, clusterNames: [%s]}], ";
  private static final String COMPONENTS =
      """
      spec:
        resource: {apiVersion: flink.apache.org/v1beta1, kind: FlinkDeployment}
        replicas: null
        replicaRequirements: null
        components:
          - {name: jobmanager, replicas: 1, replicaRequirements: {resourceRequest: {cpu: "1"}}}
          - {name: taskmanager, replicas: 3, replicaRequirements: {resourceRequest: {cpu: "1"}}}
      """;
  private static final String LONG_AGO = "2020-01-01T00:00:00Z";

  private static Plane plane;
  private static Replica berth;
  private static int probePort;
  private static int markers;

  @BeforeAll
  static void start() throws IOException {
    plane = Plane.empty();
    plane.namespace("shop");
    plane.cluster("a", 1000, "berth.dev/jurisdiction: us");
    plane.cluster("b", 1000, "berth.dev/jurisdiction: eu");
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      probePort = free.getLocalPort();
    }
    berth =
        new Replica(
            plane,
            "--ignore-templates=Secret",
            "--write",
            "--library=data-residency",
            "--kube-api-qps=-1",
            "--leader-elect-lease-duration=10m",
            "--leader-elect-renew-deadline=9m",
            "--health-probe-bind-address=127.0.0.1:" + probePort,
            "--metrics-bind-address=127.0.0.1:" + probePort,
            "--enable-scheduler-estimator=true",
            "--scheduler-estimator-ca-file=/etc/karmada/pki/ca.crt",
            "--feature-gates=AllAlpha=true,AllBeta=true",
            "--logging-format=json",
            "--v=4");
    berth.ready();
  }

  @AfterAll
  static void stop() {
    try (Replica last = berth) {
      last.stop();
      assertThat(
              plane
                  .get(Plane.LEASES.path("karmada-system", "berth"))
                  .at("/spec/holderIdentity")
                  .asText())
          .as("a clean shutdown releases the Lease")
          .isEmpty();
      assertThat(last.log()).doesNotContain("\"ERROR\"");
    }
  }

  private static Bound binding(String name) {
    return new Bound(plane, "shop", name);
  }

  /** Once a later binding is placed, Berth has dealt with every earlier change to one. */
  private static void drain() {
    binding("marker-" + ++markers).create(1, on("a") + EVEN).scheduled();
  }

  private static void cluster(String name, int cpu, String labels) {
    plane.cluster(name, cpu, labels);
    berth.awaitUse(name, 0);
  }

  private static List<JsonNode> writes(Bound binding) {
    return plane.requestsSince(0).stream()
        .filter(
            each ->
                each.get("requestURI")
                    .asText()
                    .matches(Pattern.quote(binding.path()) + "(/status)?"))
        .toList();
  }

  private static List<String> events(String namespace, String name) {
    return plane
        .get(Plane.EVENTS.path(namespace) + "?fieldSelector=involvedObject.name%3D" + name)
        .get("items")
        .valueStream()
        .map(
            each ->
                Stream.of(
                        "/involvedObject/kind",
                        "/type",
                        "/reason",
                        "/source/component",
                        "/reportingComponent",
                        "/message")
                    .map(field -> each.at(field).asText())
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  private static String lastScheduled(JsonNode binding) {
    return binding.at("/status/lastScheduledTime").asText();
  }

  private static String term(JsonNode binding) {
    return binding.at("/status/schedulerObservingAffinityName").asText();
  }

  /** Places it, and makes any new {@code lastScheduledTime} stand out. */
  private static JsonNode placedLongAgo(Bound binding) {
    binding.scheduled();
    // Berth's note has the true time, and would be taken for a status that is still to be written.
    plane.patch(binding.path(), "metadata: {annotations: {berth.dev/placement: null}}");
    return binding.status("lastScheduledTime: '" + LONG_AGO + "'").get();
  }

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
  void aRefusalByTheQuotaWebhookLeavesItsRoomToOthersAndIsRetried() throws Exception {
    plane.namespace("quota");
    cluster("small", 6, "");
    try (QuotaWebhook hook = new QuotaWebhook(plane)) {
      Bound big =
          new Bound(plane, "quota", "big")
              .create(6, on("tight") + BY_ROOM, "spec: {schedulePriority: {priority: 10}}");
      big.failed("NoClusterFit");
      hook.awaitRefusing(big);
      Bound little = new Bound(plane, "quota", "little").create(2, on("tight") + BY_ROOM);
      little.failed("NoClusterFit");
      // Both wake in one batch, and the room is the larger one's.
      plane.cluster("tight", 6, "");

      assertThat(clusters(little.scheduled())).isEqualTo("tight:2");
      JsonNode refused = big.spec("placement: {" + on("small") + "}").failed("QuotaExceeded");
      assertThat(clusters(refused)).isEmpty();
      assertThat(condition(refused).get("message").asText())
          .startsWith("admission webhook")
          .contains(QuotaWebhook.MESSAGE)
          .endsWith("limit 4.");
      eventually(
          () ->
              assertThat(writes(big))
                  .anyMatch(
                      each ->
                          each.at("/responseStatus/code").asInt() == 403
                              && each.toString().contains("small")));
      hook.limit = 8;
      assertThat(clusters(big.scheduled())).isEqualTo("small:6");
    }
  }

  @Test
  void aGangWaitsForItsLastMemberAndIsTakenBackIfOneIsRefused() throws Exception {
    plane.namespace("quota");
    String gang =
        "metadata: {labels: {berth.dev/gang: train}, annotations: {berth.dev/gang-size: '2'}}";
    Bound first = new Bound(plane, "quota", "member-0");
    Bound second = new Bound(plane, "quota", "member-1");
    try (QuotaWebhook hook = new QuotaWebhook(plane)) {
      hook.limit = 0;
      assertThat(
              condition(first.create(30, on("a") + EVEN, gang).failed("Unschedulable"))
                  .get("message")
                  .asText())
          .contains("has 1 of its 2 members");
      hook.awaitRefusing(first);
      hook.limit = 50;

      second.create(30, on("a") + EVEN, gang).failed("QuotaExceeded");
      assertThat(clusters(first.failed("SchedulerError"))).isEmpty();

      hook.limit = 99;
      assertThat(clusters(second.scheduled())).isEqualTo("a:30");
      assertThat(clusters(first.scheduled())).isEqualTo("a:30");
    } finally {
      List.of(first, second).forEach(each -> plane.delete(each.path()));
    }
  }

  @Test
  void aQuotaThatBerthCanSeeIsKeptAndWatched() {
    plane.namespace("capped");
    plane.create(
        Plane.QUOTAS.path("capped"),
        "{apiVersion: policy.karmada.io/v1alpha1, kind: FederatedResourceQuota, metadata: {name: team}, spec: {overall: {cpu: '4'}}}");
    eventually(() -> berth.get("/v1/objects/FederatedResourceQuota/capped/team"));
    Bound over = new Bound(plane, "capped", "over").create(6, on("a") + EVEN);
    over.failed("QuotaExceeded");

    plane.patch(Plane.QUOTAS.path("capped", "team"), "spec: {overall: {cpu: '6'}}");
    assertThat(clusters(over.scheduled())).isEqualTo("a:6");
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
  void aKindThatMayNotBeReadWaitsUnlessItIsIgnored() {
    String of =
        "spec: {replicas: null, replicaRequirements: null, resource: {apiVersion: v1, kind: %s}}";

    assertThat(clusters(binding("password").create(0, on("a"), of.formatted("Secret")).scheduled()))
        .isEqualTo("a");
    assertThat(
            condition(
                    binding("unread")
                        .create(0, on("a"), of.formatted("Endpoints"))
                        .failed("SchedulerError"))
                .get("message")
                .asText())
        .contains("forbidden", "--ignore-templates");
  }

  @Test
  void aBindingThatMakesNoSenseSaysSoAndKeepsNoOtherWaiting() {
    Bound broken =
        binding("broken")
            .create(
                1, on("a") + EVEN, "spec: {replicaRequirements: {resourceRequest: {cpu: '-1'}}}");

    assertThat(condition(broken.failed("SchedulerError")).get("message").asText())
        .contains("resourceRequest");
    drain();
    assertThat(clusters(broken.spec("replicaRequirements: null").scheduled())).isEqualTo("a:1");
  }

  @Test
  void aClusterThatHasNotReportedGetsNothing() {
    plane.create(
        ApiResource.CLUSTERS.path(""),
        "{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: silent}}");
    eventually(() -> berth.get("/v1/objects/Cluster/-/silent"));

    assertThat(clusters(binding("early").create(1, on("silent") + EVEN).failed("NoClusterFit")))
        .isEmpty();
  }

  @Test
  void theApiReadsTriesAndSuspendsButStoresNothing() {
    Bound asked = binding("asked").create(2, on("a") + EVEN);
    JsonNode stored = asked.scheduled();
    drain();

    assertThat(berth.get("/v1/status").get("mode").asText()).isEqualTo("write");
    assertThat(berth.leads()).isTrue();
    assertThat(berth.get("/v1/differences")).isEqualTo(Plane.node("{items: [], total: 0}"));
    assertThat(Bound.shares(berth.get(asked.route()).get("clusters"))).isEqualTo("a:2");
    assertThat(berth.get(asked.route() + "/explain").get("clusters")).isNotEmpty();
    assertThat(berth.get("/v1/decisions?namespace=shop&name=asked").get("items")).hasSize(1);
    assertThat(berth.get("/v1/export").findValuesAsText("name")).contains("asked", "a");
    String larger = stored.toString().replace("\"replicas\":2", "\"replicas\":5");
    assertThat(
            Bound.shares(
                berth.call("POST", "/v1/schedule?dryRun=true", larger, 200).get("clusters")))
        .isEqualTo("a:5");
    assertThat(berth.call("POST", "/v1/schedule", larger, 409).get("detail").asText())
        .contains("control plane");
    berth.call("DELETE", "/v1/objects/ResourceBinding/shop/asked", "", 409);
    assertThat(asked.get()).isEqualTo(stored);

    assertThat(berth.call("POST", asked.route() + "/suspend", "", 200).get("status").asText())
        .isEqualTo("Suspended");
    assertThat(asked.spec("replicas: 3").get().at("/spec/suspension/scheduling").asBoolean())
        .isTrue();
    eventually(() -> berth.call("POST", asked.route() + "/resume", "", 200));
    assertThat(clusters(asked.scheduled())).isEqualTo("a:3");
  }

  @Test
  void theDashboardAndAnAssistantGetTheirAnswers() {
    plane.namespace("viewed");
    cluster("seen", 10, "");
    Bound running = new Bound(plane, "viewed", "running").create(2, on("seen") + EVEN);
    running.scheduled();
    drain();

    new Views(plane, berth).check(running, "seen");
  }

  @Test
  void anApprovedWaveMovesOwnWorkByGracefulEvictionAndStays() {
    cluster("drained", 10, "");
    Bound own =
        binding("own").settled(2, on("drained, b") + BY_ROOM, "[{name: drained, replicas: 2}]");
    Bound foreign =
        binding("foreign")
            .settled(
                2,
                on("drained, b") + BY_ROOM,
                "[{name: drained, replicas: 2}]",
                "spec: {schedulerName: null}");
    drain();
    JsonNode job = new Views(plane, berth).job("rebalance", "{\"goals\": [\"drain=drained\"]}");
    berth.call("POST", "/v1/jobs/" + job.get("id").asText() + "/apply?wave=1", "", 200);

    JsonNode moved = own.scheduled();
    assertThat(clusters(moved)).isEqualTo("b:2");
    assertThat(moved.at("/spec/gracefulEvictionTasks/0/fromCluster").asText()).isEqualTo("drained");
    assertThat(clusters(own.spec("gracefulEvictionTasks: null").scheduled())).isEqualTo("b:2");
    assertThat(writes(foreign)).isEmpty();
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
