package dev.berth.api.live;

import static dev.berth.api.live.Bound.EVEN;
import static dev.berth.api.live.Bound.on;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** One leader, from opting in to replacing karmada-scheduler. */
class RollOutIT {
  private static final String BOTH = "--scheduler-name=default-scheduler,berth";
  private static final String THEIRS = "spec: {schedulerName: default-scheduler}";
  private static final String KARMADAS = Plane.LEASES.path("karmada-system", "karmada-scheduler");

  private final Plane plane = Plane.empty();

  RollOutIT() {
    plane.namespace("steps");
    plane.cluster("a", 100, "");
  }

  private void holdKarmadasLease(String program) {
    plane.create(
        Plane.LEASES.path("karmada-system") + "?fieldManager=" + program,
        "{metadata: {name: karmada-scheduler}, spec: {holderIdentity: other_1, leaseDurationSeconds: 3600}}");
  }

  private static String holder(Plane plane, String name) {
    return plane.get(Plane.LEASES.path("karmada-system", name)).at("/spec/holderIdentity").asText();
  }

  @Test
  void theOptedInHaveOneLeaderWhileKarmadaSchedulerGivesWay() throws IOException {
    holdKarmadasLease("karmada-scheduler");
    plane.cluster("small", 4, "");
    try (Replica second = new Replica(plane, "--write", "--enable-empty-workload-propagation")) {
      Bound idle = new Bound(plane, "steps", "idle").create(0, on("a") + EVEN);
      assertThat(idle.scheduled().at("/spec/clusters/0/name").asText()).isEqualTo("a");

      // What the other scheduler has written takes room before any cluster reports it.
      new Bound(plane, "steps", "placed")
          .create(3, on("small") + EVEN, THEIRS)
          .spec("clusters: [{name: small, replicas: 3}]");
      new Bound(plane, "steps", "late").create(3, on("small") + EVEN).failed("Unschedulable");

      try (Replica third = new Replica(plane, "--write", BOTH)) {
        assertThat(third.leads()).isFalse();
        second.stop();

        Bound theirs = new Bound(plane, "steps", "theirs").create(1, on("a") + EVEN, THEIRS);
        new Bound(plane, "steps", "ours").create(1, on("a") + EVEN).scheduled();
        third.awaitIdle(5);
        assertThat(Bound.clusters(theirs.get())).isEmpty();

        plane.delete(KARMADAS);
        theirs.scheduled();
        assertThat(holder(plane, "karmada-scheduler")).isEqualTo(holder(plane, "berth"));
        third.stop();
      }
    }
    assertThat(holder(plane, "karmada-scheduler")).isEmpty();
    assertThat(holder(plane, "berth")).isEmpty();
  }

  @Test
  void aBerthThatLeadsOnKarmadasLeaseAloneIsWaitedFor() throws IOException {
    holdKarmadasLease("berth");
    Bound ours = new Bound(plane, "steps", "ours").create(1, on("a") + EVEN);
    try (Replica upgraded = new Replica(plane, "--write", BOTH)) {
      assertThat(upgraded.leads()).isFalse();
      assertThat(holder(plane, "berth")).isNotEmpty();
      assertThat(Bound.clusters(ours.get())).isEmpty();

      plane.delete(KARMADAS);
      ours.scheduled();
    }
  }
}
