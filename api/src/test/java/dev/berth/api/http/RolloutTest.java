package dev.berth.api.http;

import static dev.berth.api.http.RolloutScene.pod;
import static dev.berth.api.http.TestServer.eventually;
import static dev.berth.api.http.TestServer.ok;
import static dev.berth.api.http.TestServer.problem;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RolloutTest {
  @TempDir Path data;
  private RolloutScene scene;

  @AfterEach
  void stop() {
    scene.close();
  }

  private String planned(boolean reporting) throws InterruptedException {
    scene = new RolloutScene(data, reporting).fragmented();
    return scene.plan("{maxMoves: 2}");
  }

  private String state(JsonNode rollout) {
    return rollout.get("state").asText();
  }

  @ParameterizedTest(name = "clusters report their use: {0}")
  @ValueSource(booleans = {true, false})
  void freedRoomIsHeldAcrossARestartAndTheFleetEndsAsReviewed(boolean reporting)
      throws InterruptedException {
    String id = planned(reporting);
    String job = "/v1/jobs/" + id;
    Map<String, String> reviewed = scene.reviewed(id);
    assertThat(problem(scene.berth.post(job + "/apply?wave=2", ""), 409).toString())
        .contains("wave 1 comes first");
    assertThat(ok(scene.berth.post(job + "/apply?wave=1", "")).get("items")).hasSize(2);

    scene.restart();

    assertThat(ok(scene.berth.get(job)).get("appliedWaves").toString()).isEqualTo("[1]");
    assertThat(scene.reviewed(id)).isEqualTo(reviewed);
    assertThat(scene.berth.get("/v1/jobs").body()).contains(id);
    if (reporting) {
      HttpResponse<String> early = scene.berth.post(job + "/apply?wave=2", "");
      assertThat(early.statusCode()).isEqualTo(202);
      assertThat(ok(early).at("/rollout/reasons").toString())
          .contains("ash's capacity is over by 4 cpu");
      scene.act(id, "pause");
      scene.restart();
      scene.reportFreedRoom();
    }
    assertThat(scene.berth.post("/v1/schedule", pod("intruder", 1)).body()).contains("Pending");
    assertThat(scene.layouts()).containsEntry("wide", "").containsEntry("wider", "");
    assertThat(scene.berth.post("/v1/schedule", pod("wide", 8)).body())
        .contains("it starts in wave 2 of rollout " + id, "waits for its wave")
        .doesNotContain("eligible");
    ok(scene.berth.delete("/v1/objects/ResourceBinding/ns/intruder"));

    assertThat(state(scene.act(id, reporting ? "resume" : "approve?wave=2"))).isEqualTo("done");
    assertThat(scene.layouts()).isEqualTo(reviewed).doesNotContainValue("");
    assertThat(ok(scene.berth.post(job + "/apply?wave=2", "")).get("items")).isEmpty();
  }

  @Test
  void approvedWholeItGoesOnByItselfAfterARestart() throws InterruptedException {
    String id = planned(true);
    assertThat(state(scene.act(id, "approve"))).isEqualTo("waiting");
    scene.restart();
    scene.reportFreedRoom();
    scene.awaitState(id, "done");
    assertThat(scene.layouts()).isEqualTo(scene.reviewed(id));
  }

  @Test
  void onlyOneIsUnderWayAndCancellingItFreesItsRoom() throws InterruptedException {
    String id = planned(false);
    String other = scene.plan("{}");
    scene.act(id, "approve?wave=1");
    assertThat(problem(scene.berth.post("/v1/rollouts/" + other + "/approve", ""), 409).toString())
        .contains(id + " is under way");

    assertThat(state(scene.act(id, "cancel"))).isEqualTo("cancelled");

    eventually(() -> !scene.layouts().containsValue(""));
    problem(scene.berth.post("/v1/rollouts/" + id + "/approve", ""), 409);
    problem(scene.berth.post("/v1/rollouts/nothing/pause", ""), 404);
  }

  @Test
  void aStaleRolloutsRemainderIsPlannedAgainWithinWhatIsLeftOfItsBudget()
      throws InterruptedException {
    String id = planned(true);
    scene.act(id, "approve?wave=1");
    scene.send(pod("wide", 7));
    problem(scene.berth.post("/v1/rollouts/" + id + "/approve", ""), 409);
    assertThat(state(scene.rollout(id))).isEqualTo("stale");
    assertThat(scene.rollout(id).get("reasons").toString()).contains("ns/wide has changed");
    scene.restart();

    // Moving anything again would be over the budget, so only new room helps.
    scene.send(scene.cluster("elm", 36));
    String again = scene.finished(scene.act(id, "replan"));
    assertThat(ok(scene.berth.get("/v1/jobs/" + again)).at("/result/moves").asInt()).isZero();
    assertThat(scene.act(again, "approve").get("replaces").asText()).isEqualTo(id);
    assertThat(state(scene.rollout(id))).isEqualTo("cancelled");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UPDATE rollouts SET progress = 'torn'", "DELETE FROM rollout_plans"})
  void aDamagedRolloutCanBeDeleted(String damage) throws InterruptedException, SQLException {
    String id = planned(false);
    scene.act(id, "approve?wave=1");
    problem(scene.berth.delete("/v1/rollouts/" + id), 409);
    scene.berth.close();
    try (Connection store = DriverManager.getConnection("jdbc:sqlite:" + data.resolve("berth.db"));
        Statement sql = store.createStatement()) {
      assertThat(sql.executeUpdate(damage)).isOne();
    }
    scene.berth = new TestServer(data);

    assertThat(ok(scene.berth.delete("/v1/rollouts/" + id)).get("items")).isEmpty();

    scene.restart();
    problem(scene.berth.delete("/v1/rollouts/" + id), 404);
  }

  @Test
  void aBindingThatIsDeletedOnTheWayIsSkipped() throws InterruptedException {
    String id = planned(false);
    scene.act(id, "approve?wave=1");
    ok(scene.berth.delete("/v1/objects/ResourceBinding/ns/wide"));
    assertThat(state(scene.act(id, "approve"))).isEqualTo("done");
    assertThat(scene.layouts()).containsEntry("wider", scene.reviewed(id).get("wider"));
  }

  @ParameterizedTest(name = "after {0} waves")
  @ValueSource(ints = {1, 2})
  void anUndoTakesBackWhatWasDoneButForWhatIsGone(int waves) throws InterruptedException {
    String id = planned(false);
    scene.act(id, "approve?wave=" + waves);
    ok(scene.berth.delete("/v1/objects/ResourceBinding/ns/two"));

    String undo = scene.act(id, "undo").get("id").asText();
    scene.restart();

    assertThat(scene.rollout(undo).at("/result/notes").toString())
        .contains("leaves out ns/two: it has been deleted");
    assertThat(scene.rollout(undo).get("waves").asInt()).isEqualTo(waves);
    assertThat(state(scene.act(undo, "approve"))).isEqualTo("done");
    assertThat(scene.layouts()).containsEntry("one", "ash:1");
    assertThat(scene.layouts().values()).containsOnlyOnce("ash:1");
  }

  @Test
  void aDamagedRolloutDoesNotStopAStart() throws InterruptedException, SQLException {
    String id = planned(false);
    scene.act(id, "approve?wave=1");
    scene.close();
    try (Connection file = DriverManager.getConnection("jdbc:sqlite:" + data.resolve("berth.db"));
        Statement sql = file.createStatement()) {
      sql.execute("UPDATE rollouts SET progress = '{'");
    }
    scene = new RolloutScene(data, false);
    assertThat(ok(scene.berth.get("/v1/rollouts")).get("items")).isEmpty();
  }
}
