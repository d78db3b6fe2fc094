package dev.berth.api.live;

import static dev.berth.api.live.Bound.BY_ROOM;
import static dev.berth.api.live.Bound.EVEN;
import static dev.berth.api.live.Bound.clusters;
import static dev.berth.api.live.Bound.on;
import static dev.berth.api.live.Plane.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;

/** Berth's routes, on a control plane. */
class LiveRoutesIT extends WritingScheduler {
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
}
