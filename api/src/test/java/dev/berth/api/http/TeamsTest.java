package dev.berth.api.http;

import static dev.berth.api.http.TestServer.ok;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TeamsTest {
  @Test
  void theRouteAndTheMetricsGiveEachTeamsStanding(@TempDir Path data) throws IOException {
    try (TestServer berth = TeamsScene.serve(data)) {
      JsonNode teams = ok(berth.get("/v1/teams")).get("teams");

      assertThat(teams.valueStream().map(each -> each.get("name").asText()))
          .containsExactly("speech", "vision");
      JsonNode vision = teams.get(1);
      assertThat(vision.at("/guarantee/nvidia.com~1gpu").asText()).isEqualTo("8");
      assertThat(vision.at("/used/nvidia.com~1gpu").asText()).isEqualTo("12");
      assertThat(vision.get("borrowed")).hasToString("{\"nvidia.com/gpu\":\"4\"}");
      assertThat(vision.get("share").asDouble()).isEqualTo(0.75);
      assertThat(vision.at("/oldestWaiting/0/name").asText()).isEqualTo("d");
      assertThat(berth.get("/metrics").body())
          .contains(
              "berth_team_borrowed{resource=\"nvidia.com/gpu\",team=\"vision\"} 4.0",
              "berth_team_share{team=\"speech\"} 0.25",
              "berth_team_waiting{team=\"vision\"} 1.0",
              "berth_team_wait_seconds_count{team=\"vision\"} 4",
              "berth_team_preemptions_total{team=\"vision\"} 1.0");
    }
  }
}
