package dev.berth.api.http;

import static dev.berth.api.http.TestServer.eventually;
import static dev.berth.api.http.TestServer.ok;
import static dev.berth.api.http.TestServer.problem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DrainTest {
  private static final String EVEN = "Divided, replicaDivisionPreference: Weighted";
  private static final String FIXED =
      EVEN
          + ", weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [old]}, weight: 3}, {targetCluster: {clusterNames: [east, west]}, weight: 1}]}";

  private RolloutScene scene;

  @BeforeEach
  void start(@TempDir Path data) {
    scene = new RolloutScene(data, false);
  }

  @AfterEach
  void stop() {
    scene.close();
  }

  private static String binding(String name, int replicas, String scheduling) {
    return Manifests.binding("ns", name, replicas, "")
        .replace("Divided, replicaDivisionPreference: Aggregated", scheduling);
  }

  private String drained() throws InterruptedException {
    scene.send(
        scene.cluster("east", 0)
            + scene.cluster("old", 0)
            + scene.cluster("west", 0)
            + binding("even", 6, EVEN)
            + binding("fixed", 10, FIXED)
            + binding("copied", 1, "Duplicated"));
    String id = scene.plan("{goals: [drain=old]}");
    ok(scene.berth.post("/v1/jobs/" + id + "/apply", ""));
    assertThat(scene.layouts())
        .isEqualTo(
            Map.of("even", "east:3 west:3", "fixed", "east:5 west:5", "copied", "east:1 west:1"));
    return id;
  }

  @Test
  void aDrainedClusterStaysEmptyUntilItIsUncordoned() throws InterruptedException {
    drained();
    scene.send(
        scene.cluster("old", 0) + binding("even", 8, EVEN) + binding("copied", 1, "Duplicated"));
    scene.restart();
    ok(scene.berth.delete("/v1/objects/Cluster/-/old"));
    scene.send(
        scene.cluster("old", 0) + binding("new", 3, EVEN) + binding("copied", 2, "Duplicated"));

    assertThat(scene.layouts().values()).noneMatch(each -> each.isEmpty() || each.contains("old"));
    assertThat(scene.berth.get("/v1/bindings/ns/new/explain").body()).contains("cordoned-cluster");
    assertThat(scene.berth.get("/v1/export").body()).contains("berth.dev/cordoned");

    ok(scene.berth.post("/v1/fleet/old/uncordon", ""));
    scene.restart();
    eventually(() -> scene.layouts().get("copied").contains("old"));
    problem(scene.berth.post("/v1/fleet/atlantis/cordon", ""), 404);
  }

  @Test
  void undoingADrainUncordonsAndRestoresTheWeights() throws InterruptedException {
    String undo = scene.act(drained(), "undo").get("id").asText();
    assertThat(scene.layouts().values()).noneMatch(each -> each.contains("old"));

    scene.act(undo, "approve");

    assertThat(scene.layouts())
        .isEqualTo(
            Map.of(
                "even",
                "east:2 old:2 west:2",
                "fixed",
                "east:2 old:6 west:2",
                "copied",
                "east:1 old:1 west:1"));
    assertThat(scene.berth.get("/v1/fleet").body()).doesNotContain("\"cordoned\":true");
  }

  @Test
  void theWeightedSampleIsDrainedAndAnEmptyClusterIsOnlyCordoned()
      throws InterruptedException, IOException {
    for (String file : List.of("clusters", "policies", "bindings")) {
      scene.send(
          Files.readString(Cli.PROJECT.resolve("samples/weighted-migration/" + file + ".yaml")));
    }
    for (String cluster : List.of("frankfurt-old", "frankfurt-new")) {
      String id = scene.plan("{goals: [drain=" + cluster + "]}");
      assertThat(scene.act(id, "approve").get("cordoned").toString()).contains(cluster);
      assertThat(scene.layouts()).isEqualTo(scene.reviewed(id));
    }
    assertThat(scene.layouts()).containsValue("dublin:12");
  }
}
