package dev.berth.api.http;

import static dev.berth.api.http.TestServer.ok;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.api.service.Caller;
import dev.berth.api.service.Tokens;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueuePlaceTest {
  @Test
  void aWaitingJobIsToldItsPlaceAndNoNameThatItMayNotSee(@TempDir Path data) {
    try (TestServer server = new TestServer(data)) {
      ok(server.post("/v1/objects", Manifests.cluster("paris", 1, 0)));
      assertThat(schedule(server, "ads", "a-running").has("queue")).isFalse();
      schedule(server, "ads", "b-secret");
      schedule(server, "ml", "c-first");

      JsonNode queue = schedule(server, "ml", "d-second").get("queue");

      assertThat(queue.get("position").asInt()).isEqualTo(3);
      assertThat(queue.get("behind").findValuesAsText("name"))
          .containsExactly("b-secret", "c-first");
      assertThat(ok(server.get("/v1/bindings/ml/d-second/explain")).at("/placement/queue"))
          .isEqualTo(queue);

      Caller team = new Caller("ml", "ml", Tokens.Access.READ, List.of("ml"), List.of());
      JsonNode seen = server.service.redaction().tree(team, queue);
      assertThat(seen.get("position").asInt()).isEqualTo(3);
      assertThat(seen.get("behind").findValuesAsText("name")).containsExactly("c-first");

      ok(server.delete("/v1/objects/ResourceBinding/ads/b-secret"));
      JsonNode first = ok(server.get("/v1/bindings/ml/c-first")).get("queue");
      assertThat(List.of(first.get("position").asInt(), first.get("length").asInt()))
          .containsExactly(1, 2);
    }
  }

  private static JsonNode schedule(TestServer server, String namespace, String name) {
    return ok(server.post("/v1/schedule", Manifests.binding(namespace, name, 1, "")));
  }
}
