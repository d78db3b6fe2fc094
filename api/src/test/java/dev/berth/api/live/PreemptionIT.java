package dev.berth.api.live;

import static dev.berth.api.live.Bound.BY_ROOM;
import static dev.berth.api.live.Bound.clusters;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A team takes back its guarantee on a control plane. */
class PreemptionIT {
  @Test
  void aBorrowerLosesItsClusterToATeamWithinItsGuarantee(@TempDir Path folder) throws IOException {
    Plane plane = Plane.empty();
    plane.namespace("guest");
    plane.namespace("speech");
    plane.cluster("a", 10, "");
    Plane.write(folder.resolve("teams.data.yaml"), "speech: {guarantee: {cpu: 5}}");
    Bound older = new Bound(plane, "guest", "a").settled(5, BY_ROOM, "[{name: a, replicas: 5}]");
    Bound newer = new Bound(plane, "guest", "b").settled(5, BY_ROOM, "[{name: a, replicas: 5}]");
    plane.reportUse("a", 10);
    try (Replica berth =
        new Replica(
            plane, "--write", "--leader-elect=false", "--library=fair-share", "--rules", folder)) {
      berth.awaitIdle(2);

      Bound claimant = new Bound(plane, "speech", "train").create(4, BY_ROOM);

      assertThat(clusters(claimant.scheduled())).isEqualTo("a:4");
      assertThat(clusters(newer.failed("Unschedulable"))).isEmpty();
      assertThat(clusters(older.get())).isEqualTo("a:5");
      berth.awaitIdle(3);
      assertThat(berth.get("/v1/decisions").toString()).contains("preempted by speech/train");
    }
  }
}
