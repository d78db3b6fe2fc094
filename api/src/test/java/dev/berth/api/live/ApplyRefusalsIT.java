package dev.berth.api.live;

import static dev.berth.api.live.Bound.BY_ROOM;
import static dev.berth.api.live.Bound.COPIED;
import static dev.berth.api.live.Bound.EVEN;
import static dev.berth.api.live.Bound.clusters;
import static dev.berth.api.live.Bound.on;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.Cli;
import org.junit.jupiter.api.Test;

/** Plans that are stale or would not last, of which nothing is written. */
class ApplyRefusalsIT extends AppliedPlans {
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
