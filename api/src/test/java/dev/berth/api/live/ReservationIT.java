package dev.berth.api.live;

import static dev.berth.api.live.Bound.EVEN;
import static dev.berth.api.live.Bound.on;
import static dev.berth.api.live.Plane.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.kube.ApiResource;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** The account of room on a control plane. */
class ReservationIT {
  @Test
  void aReservationOutlivesItsClusterAndOthersUseAndEndsWithItsOwnStatus() throws IOException {
    Plane plane = Plane.empty();
    plane.namespace("lab");
    plane.cluster("a", 12, "");
    Bound first = new Bound(plane, "lab", "first");
    Bound second = new Bound(plane, "lab", "second");
    try (Replica berth = new Replica(plane, "--write")) {
      berth.awaitUse("a", 0);
      first.create(5, on("a") + EVEN).scheduled();
      plane.cluster("spare", 12, "");
      plane.delete(ApiResource.CLUSTERS.path("") + "/a");
      eventually(
          () ->
              assertThat(berth.get("/v1/status").get("clusters").findValuesAsText("name"))
                  .containsExactly("spare"));
      berth.awaitIdle(1);
      plane.cluster("a", 12, "");
      plane.reportUse("a", 5);
      berth.awaitUse("a", 5);
      second
          .create(4, on("a") + EVEN)
          .await(each -> Bound.condition(each).path("status").asText().equals("False"));
      assertThat(reserved(berth)).isEqualTo(5);
      assertThat(first.get().at("/spec/gracefulEvictionTasks")).isEmpty();

      first.status(
          "aggregatedStatus: [{clusterName: a, applied: true, health: Healthy, status: {readyReplicas: 5}}]");
      eventually(
          () ->
              assertThat(berth.get("/v1/objects/ResourceBinding/lab/first").toString())
                  .contains("readyReplicas"));
      plane.reportUse("a", 6);
      second.scheduled();
      assertThat(reserved(berth)).isEqualTo(4);
      berth.stop();
    }
    try (Replica successor = new Replica(plane, "--write")) {
      successor.awaitIdle(2);
      assertThat(reserved(successor)).isEqualTo(4);
    }
  }

  private static int reserved(Replica berth) {
    return berth.get("/v1/status").at("/clusters/0/reserved/cpu").asInt();
  }
}
