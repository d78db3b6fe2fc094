package dev.berth.api.live;

import static dev.berth.api.live.Bound.BY_ROOM;
import static dev.berth.api.live.Bound.COPIED;
import static dev.berth.api.live.Bound.EVEN;
import static dev.berth.api.live.Bound.clusters;
import static dev.berth.api.live.Bound.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code berth apply}, under the scheduler's shipped RBAC. */
class ApplyIT {
  private static final String ONE_CLUSTER =
      "spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}], " + COPIED;
  private static final String TASKS = "/spec/gracefulEvictionTasks";

  @TempDir Path folder;
  private Plane plane;
  private Controllers controllers;
  private Path plan;
  private Path undo;
  private long start;

  @BeforeEach
  void twoClusters() {
    plane = Plane.empty();
    plane.namespace("moves");
    plane.cluster("a", 10, "");
    plane.cluster("b", 10, "");
    controllers = new Controllers(plane);
    plan = folder.resolve("plan.json");
    undo = folder.resolve("plan.undo.json");
    start = plane.auditOffset();
  }

  @AfterEach
  void stopControllers() {
    controllers.close();
  }

  private Bound binding(String name) {
    return new Bound(plane, "moves", name);
  }

  private Bound running(String name, int replicas, String placement, String on, String... more) {
    Bound bound = binding(name).settled(replicas, placement, on, more);
    bound.await(each -> !each.at("/status/aggregatedStatus").isEmpty());
    return bound;
  }

  private Cli berth(String input, Object... args) {
    return Cli.runWithInput(
        input,
        Stream.concat(Stream.of(args), Stream.of("--kubeconfig", plane.berthConfig)).toArray());
  }

  private void save(Object... command) {
    Cli made = berth("", Stream.concat(Stream.of(command), Stream.of("--out", plan)).toArray());
    assertThat(made.exitCode()).as(made.err()).isZero();
  }

  private void applies(Path file) {
    Cli run = berth("yes\n", "apply", file, "--timeout", "30s");
    assertThat(run.exitCode()).as(run.err()).isZero();
  }

  private String halts() {
    Cli run = berth("", "apply", plan, "--yes", "--timeout", "300ms");
    assertThat(run.exitCode()).as(run.err()).isEqualTo(1);
    return run.err();
  }

  private void taint(String cluster, String effect) {
    plane.patch(Plane.clusterPath(cluster), "spec: {taints: [{key: out, effect: " + effect + "}]}");
  }

  private List<JsonNode> writes() {
    return plane.requestsSince(start).stream()
        .filter(each -> each.get("verb").asText().equals("patch"))
        .filter(each -> !each.get("requestURI").asText().contains("dryRun"))
        .filter(each -> each.at("/responseStatus/code").asInt() == 200)
        .toList();
  }

  /** Each write of clusters, such as {@code web b:4}. */
  private List<String> layouts() {
    return writes().stream()
        .filter(each -> each.at("/requestObject/spec").has("clusters"))
        .map(
            each -> each.at("/objectRef/name").asText() + " " + clusters(each.get("requestObject")))
        .map(String::strip)
        .toList();
  }

  @Test
  void movesOutlastTheSchedulerAndCanBeUndone() throws IOException {
    Bound web = running("web", 4, BY_ROOM, "[{name: a, replicas: 2}, {name: b, replicas: 2}]");
    Bound db =
        running(
                "db",
                1,
                "clusterAffinities: [{affinityName: home, clusterNames: [b]}, {affinityName: spare, clusterNames: [a]}], "
                    + COPIED,
                "[{name: a, replicas: 1}]")
            .status("schedulerObservingAffinityName: spare");
    save("rebalance", "--goal", "drain=a");
    try (Replica scheduler = new Replica(plane, "--write", "--leader-elect=false")) {
      scheduler.awaitIdle(2);

      applies(plan);

      assertThat(clusters(web.scheduled())).isEqualTo("b:4");
      assertThat(db.scheduled().at("/status/schedulerObservingAffinityName").asText())
          .isEqualTo("home");
      scheduler.awaitIdle(2);
      assertThat(layouts()).containsExactly("db b:1", "web b:4");
      assertThat(web.get().get("spec").fieldNames())
          .toIterable()
          .doesNotContain("gracefulEvictionTasks", "suspension");
      assertThat(berth("", "apply", plan).out()).isEqualTo("Nothing is left to do.\n");

      applies(undo);

      assertThat(clusters(web.scheduled())).isEqualTo("a:2 b:2");
      assertThat(clusters(db.scheduled())).isEqualTo("a:1");
      assertThat(db.get().at("/status/schedulerObservingAffinityName").asText()).isEqualTo("spare");
    }
  }

  @Test
  void nothingIsWrittenUnaskedOrFromAStalePlan() {
    Bound web = running("web", 2, BY_ROOM, "[{name: a, replicas: 2}]");
    Bound api = running("api", 2, BY_ROOM, "[{name: a, replicas: 2}]");
    Bound job = running("job", 2, BY_ROOM, "[{name: a, replicas: 2}]");
    save("rebalance", "--goal", "drain=a");

    assertThat(berth("no\n", "apply", plan).exitCode()).isEqualTo(1);
    assertThat(berth("", "apply", plan).err()).contains("give --yes");
    assertThat(berth("", "apply", plan, "--dry-run").out()).contains("3 moves in 1 wave");
    plane.reportUse("b", 5);
    assertThat(halts()).contains("no longer fits", "cpu");
    web.spec("replicas: 3");
    api.spec("clusters: [{name: a, replicas: 1}, {name: b, replicas: 1}]");
    job.spec("suspension: {scheduling: true}");
    taint("b", "NoSchedule");

    assertThat(halts())
        .contains(
            "Cluster b is stale: it has changed",
            "ResourceBinding moves/web is stale: it has changed",
            "ResourceBinding moves/api is stale: it is on a:1, b:1, and the plan expects a:2",
            "ResourceBinding moves/job is stale: its scheduling is suspended")
        .doesNotContain("Cluster a");
    assertThat(writes()).isEmpty();
    assertThat(undo).doesNotExist();
  }

  @Test
  void anUnhealthyTargetHaltsTheRunWhichThenResumes() {
    plane.cluster("c", 6, "");
    Bound web = running("web", 6, on("a, c") + ONE_CLUSTER, "[{name: a, replicas: 6}]");
    plane.reportUse("a", 6);
    Bound big = binding("big").create(8, on("a") + COPIED);
    save("rebalance", "--goal", "place-pending");
    controllers.sick.add("c");

    assertThat(halts()).contains("wave 1 of 2", "moves/web: its health on c is Unhealthy");

    assertThat(web.get().at(TASKS + "/0/fromCluster").asText()).isEqualTo("a");
    assertThat(web.get().at(TASKS + "/0/purgeMode").asText())
        .isEqualTo(plane.bindingsKnow("Gracefully") ? "Gracefully" : "Graciously");
    assertThat(layouts()).containsExactly("web c:6");

    controllers.sick.clear();
    web.await(each -> each.at(TASKS).isEmpty());
    assertThat(halts()).contains("wave 2 of 2", "room: ", "cpu");
    plane.reportUse("a", 0);
    applies(plan);

    assertThat(layouts()).containsExactly("web c:6", "big a:8");
    assertThat(Bound.applied(big.scheduled())).isEqualTo(big.get().at("/spec/placement"));
  }

  @Test
  void aDeletedBindingIsLeftOutOfAResumedRunAndOfItsUndo() {
    running("web", 1, BY_ROOM, "[{name: a, replicas: 1}]");
    Bound early = running("early", 1, BY_ROOM, "[{name: a, replicas: 1}]");
    Bound late = running("late", 1, BY_ROOM, "[{name: a, replicas: 1}]");
    save("rebalance", "--goal", "drain=a");
    controllers.sick.add("b");
    halts();
    plane.delete(early.path());
    controllers.sick.clear();

    applies(plan);
    plane.delete(late.path());
    Cli back = berth("", "apply", undo, "--yes");

    assertThat(back.exitCode()).as(back.err()).isZero();
    assertThat(back.err()).contains("moves/late has been deleted, and is left out");
    assertThat(layouts()).endsWith("web a:1");
  }

  @Test
  void anOldCopyOutlastsAHealthReportFromBeforeTheMove() {
    Bound web = running("web", 4, BY_ROOM, "[{name: a, replicas: 2}, {name: b, replicas: 2}]");
    save("rebalance", "--goal", "drain=a");
    controllers.silent.add("b");

    assertThat(halts()).contains("2 of its 4 replicas are ready on b");
    assertThat(web.get().at(TASKS + "/0/fromCluster").asText()).isEqualTo("a");

    applies(undo);

    assertThat(clusters(web.scheduled())).isEqualTo("a:2 b:2");
    assertThat(web.get().at(TASKS)).isEmpty();
  }

  @Test
  void aCopyShrinksOnlyOnceItsReplacementIsHealthy() {
    Bound web = running("web", 4, BY_ROOM, "[{name: a, replicas: 4}]");
    save("migrate", "--from", "a", "--to", "b", "--step", "50%");
    controllers.sick.add("b");

    assertThat(halts()).contains("scheduling stays suspended", "moves/web");
    assertThat(web.get().at("/spec/suspension/scheduling").asBoolean()).isTrue();

    controllers.sick.clear();
    applies(plan);

    assertThat(layouts()).containsExactly("web a:4 b:2", "web a:2 b:2", "web b:4");
    assertThat(web.get().get("spec").has("suspension")).isFalse();
  }

  @Test
  void aQuotaRefusalHaltsTheRunAndWithoutSurgeNoReplicaCountsTwice() throws Exception {
    plane.namespace("quota");
    Bound big = new Bound(plane, "quota", "big").settled(4, BY_ROOM, "[{name: a, replicas: 4}]");
    big.await(each -> !each.at("/status/aggregatedStatus").isEmpty());
    save("migrate", "--from", "a", "--to", "b", "--step", "50%");
    try (QuotaWebhook hook = new QuotaWebhook(plane)) {
      hook.awaitRefusing(big);

      Cli rehearsed = berth("", "apply", plan, "--dry-run");
      assertThat(rehearsed.exitCode()).isEqualTo(1);
      assertThat(rehearsed.err()).contains(QuotaWebhook.MESSAGE);
      assertThat(halts()).contains("quota/big", QuotaWebhook.MESSAGE, "--no-surge");

      Cli run = berth("", "apply", plan, "--yes", "--no-surge");

      assertThat(run.exitCode()).as(run.err()).isZero();
      assertThat(layouts()).containsExactly("big a:2 b:2", "big b:4");
    }
  }

  @Test
  void aNewClusterIsFilledInTheDeclaredOrder() {
    String onA = "[{name: a, replicas: 1}]";
    running("agent", 1, COPIED, onA, "metadata: {annotations: {berth.dev/after: network}}");
    running("network", 1, COPIED, onA);
    save("onboard", "--cluster", "b");

    applies(plan);

    assertThat(layouts()).containsExactly("network a:1 b:1", "agent a:1 b:1");
  }

  @Test
  void aPlanThatWentStaleLeavesNothingSuspended() {
    Bound web = running("web", 4, BY_ROOM, "[{name: a, replicas: 4}]");
    save("migrate", "--from", "a", "--to", "b", "--step", "50%");
    controllers.sick.add("b");
    halts();
    web.spec("replicas: 5");
    controllers.sick.clear();

    Cli run = berth("yes\n", "apply", plan);

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.err()).contains("moves/web is stale");
    assertThat(clusters(web.get())).isEqualTo("a:2 b:2");
    assertThat(web.get().get("spec").has("suspension")).isFalse();
    assertThat(Bound.isScheduled(web.get())).as("the fifth replica is yet to be placed").isFalse();
  }

  @Test
  void inARingOneStopsFirstAndStartsLast() {
    plane.reportUse("a", 8);
    plane.reportUse("b", 8);
    running("one", 8, on("b") + ONE_CLUSTER, "[{name: a, replicas: 8}]");
    running("two", 8, on("a") + ONE_CLUSTER, "[{name: b, replicas: 8}]");
    save("rebalance", "--goal", "fix-drift");

    applies(plan);

    assertThat(layouts())
        .isIn(List.of("one", "two a:8", "one b:8"), List.of("two", "one b:8", "two a:8"));
  }

  @Test
  void aFailoverLeavesKarmadasEvictionsAsTheyAreAndTakesFreshState() {
    assumeTrue(plane.bindingsKnow("Directly"), "these CRDs have no failover.cluster");
    controllers.silent.add("a");
    String failover =
        "spec: {failover: {cluster: {purgeMode: Directly, statePreservation: {rules: [{aliasLabelName: job, jsonPath: '{.job}'}]}}}}";
    String report = "aggregatedStatus: [{clusterName: a, applied: true, status: {job: %s}}]";
    Bound ours = running("ours", 1, ONE_CLUSTER, "[{name: a, replicas: 1}]", failover);
    Bound theirs = running("theirs", 1, ONE_CLUSTER, "[{name: a, replicas: 1}]", failover);
    Stream.of(ours, theirs).forEach(each -> each.status(report.formatted("early")));
    taint("a", "NoExecute");
    save("failover");
    controllers.sick.add("b");
    ours.status(report.formatted("late"));
    String task =
        "[{fromCluster: a, producer: TaintManager, reason: TaintUntolerated, purgeMode: Directly, preservedLabelState: {job: karmadas}}]";
    theirs.spec("clusters: null, gracefulEvictionTasks: " + task);

    assertThat(halts()).contains("the undo plan leaves out moves/ours: it would be evicted from a");

    assertThat(layouts()).containsExactly("ours b:1", "theirs b:1");
    assertThat(theirs.get().at(TASKS)).isEqualTo(Plane.node(task));
    assertThat(ours.get().at(TASKS)).hasSize(1);
    assertThat(ours.get().at(TASKS + "/0/reason").asText()).isEqualTo("TaintUntolerated");
    assertThat(ours.get().at(TASKS + "/0/preservedLabelState/job").asText()).isEqualTo("late");
  }

  @Test
  void aMoveThatWouldNotLastIsRefusedUntilTheClusterIsTainted() {
    String both = "[{name: a, replicas: 1}, {name: b, replicas: 1}]";
    Bound agent = running("agent", 1, COPIED, both);
    running("other", 1, COPIED, both, "spec: {schedulerName: default-scheduler}");
    save("rebalance", "--goal", "drain=a");

    assertThat(halts())
        .contains(
            "moves/agent would not stay: Berth's next pass would put it back on a; taint",
            "moves/other would not stay: karmada-scheduler's next pass would put it back on a");
    assertThat(writes()).isEmpty();

    taint("a", "NoSchedule");
    save("rebalance", "--goal", "drain=a");
    applies(plan);

    assertThat(clusters(agent.get())).isEqualTo("b:1");
  }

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

  @Test
  void aLayoutOutsideTheStoredPlacementIsRefused() {
    plane.cluster("c", 10, "");
    running("api", 2, on("a, c") + BY_ROOM, "[{name: a, replicas: 2}]");
    running("web", 2, on("a, b") + BY_ROOM, "[{name: a, replicas: 2}]");
    save("rebalance", "--goal", "drain=a");
    Plane.write(plan, Plane.read(plan).replaceFirst("(?s)(\"to\".*?)\"b\"", "$1\"c\""));

    assertThat(halts()).contains("moves/web cannot move: its stored placement does not allow c");
    assertThat(writes()).isEmpty();
  }

  @Test
  void aMigrationOfWeightsIsLeftToItsPatches() {
    running("web", 4, on("a") + EVEN, "[{name: a, replicas: 4}]");
    save("migrate", "--from", "a", "--to", "b");

    Cli run = berth("", "apply", plan, "--yes");

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("changes the weights of", "moves/web", "--patches");
  }
}
