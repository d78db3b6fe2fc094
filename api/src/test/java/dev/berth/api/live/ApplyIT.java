package dev.berth.api.live;

import static dev.berth.api.live.Bound.BY_ROOM;
import static dev.berth.api.live.Bound.COPIED;
import static dev.berth.api.live.Bound.clusters;
import static dev.berth.api.live.Bound.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.berth.api.Cli;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** How a plan is carried out, halted, resumed and undone. */
class ApplyIT extends AppliedPlans {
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
}
