package dev.berth.api.http;

import static dev.berth.api.http.Manifests.binding;
import static dev.berth.api.http.Manifests.cluster;
import static dev.berth.api.http.TestServer.eventually;
import static dev.berth.api.http.TestServer.ok;
import static dev.berth.api.http.TestServer.problem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.service.Job;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobTest {
  private TestServer berth;

  /** The large binding waits for the room that the small one could leave. */
  @BeforeEach
  void start(@TempDir Path data) {
    berth = new TestServer(data);
    ok(
        berth.post(
            "/v1/objects",
            cluster("big", 8, 0) + cluster("little", 4, 0) + binding("ns", "small", 4, "")));
    assertThat(berth.post("/v1/schedule", binding("ns", "large", 8, "big")).body())
        .contains("Pending");
  }

  @AfterEach
  void stop() {
    berth.close();
  }

  private String finished(String kind, String order, String state) throws InterruptedException {
    String job = "/v1/jobs/" + ok(berth.post("/v1/jobs/" + kind, order)).get("id").asText();
    eventually(
        () -> !List.of("queued", "running").contains(ok(berth.get(job)).get("state").asText()));
    assertThat(ok(berth.get(job)).get("state").asText()).as(berth.get(job).body()).isEqualTo(state);
    return job;
  }

  private String clusterOf(String name) {
    return ok(berth.get("/v1/bindings/ns/" + name)).at("/clusters/0/name").asText();
  }

  @Test
  void aFleetWithNoClusterFailsEveryJob() throws InterruptedException {
    ok(berth.delete("/v1/objects/Cluster/-/big"));
    ok(berth.delete("/v1/objects/Cluster/-/little"));

    for (String kind : List.of("rebalance", "drill")) {
      assertThat(berth.get(finished(kind, "{}", "failed")).body()).contains("has no Cluster");
    }
  }

  @Test
  void aPlanIsAppliedOnlyWhileItHoldsAndOnlyOnce() throws InterruptedException {
    String job = finished("rebalance", "{maxMoves: 1}", "done");
    assertThat(clusterOf("small")).isEqualTo("big");
    ok(berth.post("/v1/schedule", binding("ns", "intruder", 1, "little")));
    assertThat(problem(berth.post(job + "/apply", ""), 409).get("detail").asText())
        .contains("little's capacity");
    ok(berth.delete("/v1/objects/ResourceBinding/ns/intruder"));
    ok(berth.post("/v1/schedule", binding("ns", "small", 3, "")));
    assertThat(problem(berth.post(job + "/apply", ""), 409).get("detail").asText())
        .contains("ns/small has changed");
    ok(berth.post("/v1/schedule", binding("ns", "small", 4, "")));
    problem(berth.post(job + "/apply?wave=9", ""), 400);

    assertThat(ok(berth.post(job + "/apply", "")).get("items")).hasSize(2);
    assertThat(List.of(clusterOf("small"), clusterOf("large"))).containsExactly("little", "big");
    assertThat(ok(berth.post(job + "/apply", "")).get("items")).isEmpty();
    assertThat(berth.post("/v1/schedule", binding("ns", "late", 1, "")).body()).contains("Pending");
  }

  @Test
  void whatTheServiceHasMovedCoolsDown() throws InterruptedException {
    ok(berth.post(finished("rebalance", "{}", "done") + "/apply", ""));
    ok(berth.delete("/v1/objects/ResourceBinding/ns/large"));
    ok(berth.post("/v1/objects", cluster("huge", 64, 0) + cluster("little", 4, 4)));

    String cooling = finished("rebalance", "{goals: [level]}", "done");
    assertThat(ok(berth.get(cooling)).at("/result/goals/0/staying/0/rule").asText())
        .isEqualTo("cooldown");
    String eager = finished("rebalance", "{goals: [level], cooldownSeconds: 0}", "done");
    assertThat(ok(berth.get(eager)).at("/result/moves").asInt()).isEqualTo(1);
  }

  @Test
  void aStoredWorkloadRebalancerHasItsWorkloadPlacedAfreshOnce() throws InterruptedException {
    ok(berth.delete("/v1/objects/ResourceBinding/ns/large"));
    ok(berth.post("/v1/schedule", binding("ns", "web-deployment", 2, "")));
    ok(berth.post("/v1/objects", cluster("huge", 64, 0)));
    assertThat(ok(berth.get(finished("rebalance", "{}", "done"))).at("/result/moves").asInt())
        .isZero();
    ok(
        berth.post(
            "/v1/objects",
            """
            apiVersion: apps.karmada.io/v1alpha1
            kind: WorkloadRebalancer
            metadata: {name: again}
            spec: {workloads: [{apiVersion: apps/v1, kind: Deployment, namespace: ns, name: web}]}
            """));

    ok(berth.post(finished("rebalance", "{}", "done") + "/apply", ""));

    assertThat(List.of(clusterOf("web-deployment"), clusterOf("small")))
        .containsExactly("huge", "big");
    ok(berth.post("/v1/objects", cluster("vast", 128, 0)));
    assertThat(ok(berth.get(finished("rebalance", "{}", "done"))).at("/result/moves").asInt())
        .isZero();
  }

  @Test
  void jobsReportFailAndCanBeCancelled() throws InterruptedException {
    String drill = finished("drill", "lose: [big]", "done");
    assertThat(ok(berth.get(drill)).get("result").toString()).contains("small", "little");
    problem(berth.post(drill + "/apply", ""), 409);
    assertThat(berth.get(finished("drill", "lose: [atlantis]", "failed")).body())
        .contains("atlantis");
    assertThat(
            problem(berth.post("/v1/jobs/rebalance", "{maxmoves: 1, noDowntime: perhaps}"), 400)
                .get("problems"))
        .hasSize(2);

    Job endless =
        berth
            .service
            .jobs()
            .start(
                "endless",
                progress -> {
                  progress.improved(1, 2);
                  while (!progress.stopRequested()) {
                    LockSupport.parkNanos(1_000_000);
                  }
                  return Map::of;
                });
    eventually(() -> berth.get("/v1/jobs").body().contains("{\"done\":1,\"total\":2}"));
    Stream.of(1, 2, 3).forEach(queued -> ok(berth.post("/v1/jobs/drill", "")));
    problem(berth.post("/v1/jobs/drill", ""), 429);
    ok(berth.post("/v1/jobs/" + endless.id() + "/cancel", ""));
    eventually(() -> endless.document().state() == Job.State.CANCELLED);
  }
}
