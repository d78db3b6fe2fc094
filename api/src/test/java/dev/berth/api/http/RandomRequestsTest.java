package dev.berth.api.http;

import static dev.berth.api.http.TestServer.ok;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Drives a real server with random requests, and compares it after each with a model of what was
 * acknowledged and of what the clusters hold. {@code -Dberth.seed} gives other requests.
 */
class RandomRequestsTest {
  private static final int LIVES = 3;
  private static final int STEPS = Integer.getInteger("berth.steps", 80);

  private final Random random = new Random(Long.getLong("berth.seed", 1));
  private final Members members = new Members();
  private final Set<String> present = new TreeSet<>(Members.CPU.keySet());
  private final Map<String, Integer> replicas = new TreeMap<>();
  private final Set<String> finished = new TreeSet<>();
  private final List<String> story = new ArrayList<>();

  /** The replicas of each binding by cluster, as the server last had them. */
  private Map<String, Map<String, Integer>> placed = new TreeMap<>();

  /** The bindings that the last request allows to change their clusters. */
  private final Set<String> mayMove = new HashSet<>();

  private URI uri = URI.create("");
  private String plan = "";
  private int wave;
  private int waves;
  private int wavesApplied;
  private boolean paused;

  @TempDir Path data;

  @Test
  void nothingAcknowledgedIsLostAndNoClusterIsPromisedMoreThanItHas()
      throws IOException, InterruptedException {
    Path seed =
        Files.writeString(
            data.resolve("clusters.yaml"),
            present.stream().map(members::report).collect(Collectors.joining()));
    JsonNode use = null;
    for (int life = 0; life < LIVES; life++) {
      Process server = ServerProcess.start(data, seed);
      try {
        uri = ServerProcess.awaitReady(server);
        story.add("start");
        check();
        if (use != null) {
          assertThat(get("/v1/status").get("clusters")).as("use after %s", story).isEqualTo(use);
        }
        for (int step = 0; step < STEPS; step++) {
          step();
          check();
        }
        use = get("/v1/status").get("clusters");
        if (life == LIVES - 1) {
          checkThatNoRoomIsLost();
        }
      } finally {
        server.destroyForcibly().waitFor();
      }
    }
    assertThat(story.stream().map(each -> each.split(" ", 2)[0]))
        .contains(
            "schedule", "scale", "finish", "delete", "run", "report", "lose", "resend", "approve");
    assertThat(wavesApplied).isPositive();
  }

  private void step() throws InterruptedException {
    List<String> unfinished =
        replicas.keySet().stream().filter(each -> !finished.contains(each)).toList();
    List<String> running = unfinished.stream().filter(each -> !shares(each).isEmpty()).toList();
    switch (random.nextInt(16)) {
      case 0, 1, 2 -> ask("schedule", (random.nextInt(3) == 0 ? "job" : "app") + story.size());
      case 3, 4 ->
          any(
              unfinished.stream().filter(each -> !isJob(each)).toList(),
              each -> ask("scale", each));
      case 5 -> any(running.stream().filter(RandomRequestsTest::isJob).toList(), this::finish);
      case 6, 7 -> any(replicas.keySet(), this::delete);
      case 8, 9, 10 -> any(running, this::run);
      case 11, 12, 13 -> any(present, this::report);
      case 14 ->
          any(
              present.size() == Members.CPU.size()
                  ? present
                  : Members.CPU.keySet().stream().filter(each -> !present.contains(each)).toList(),
              this::loseOrResend);
      default -> approve();
    }
  }

  private void any(Collection<String> among, Consumer<String> action) {
    if (!among.isEmpty()) {
      action.accept(List.copyOf(among).get(random.nextInt(among.size())));
    }
  }

  private void ask(String verb, String name) {
    replicas.put(name, 1 + random.nextInt(8));
    story.add(verb + " " + name + " " + replicas.get(name));
    JsonNode answer = ok(send("POST", "/v1/schedule", manifest(name)));
    if (answer.get("status").asText().equals("Pending")) {
      mayMove.add(name);
    } else {
      placed.put(name, shares(answer.get("clusters")));
    }
  }

  private void run(String name) {
    story.add("run " + name);
    members.started.put(name, shares(name));
    tell(name, isJob(name) ? "active: %d" : "readyReplicas: %d");
  }

  private void finish(String name) {
    story.add("finish " + name);
    members.started.remove(name);
    finished.add(name);
    tell(name, "succeeded: %d, conditions: [{type: Complete, status: 'True'}]");
  }

  private void tell(String name, String status) {
    String entries =
        shares(name).entrySet().stream()
            .map(
                each ->
                    "{clusterName: %s, applied: true, status: {%s}}"
                        .formatted(each.getKey(), status.formatted(each.getValue())))
            .collect(Collectors.joining(", "));
    ok(
        send(
            "POST",
            "/v1/objects",
            manifest(name) + "status: {aggregatedStatus: [" + entries + "]}\n"));
  }

  private void delete(String name) {
    story.add("delete " + name);
    ok(send("DELETE", "/v1/objects/ResourceBinding/ns/" + name, ""));
    replicas.remove(name);
    members.started.remove(name);
  }

  /** Other work comes and goes, within the room that is really free. */
  private void report(String cluster) {
    if (!cluster.equals(Members.QUIET)) {
      int room = Objects.requireNonNull(Members.CPU.get(cluster)) - promised(cluster);
      members.foreign.put(cluster, random.nextInt(1 + Math.min(6, room)));
    }
    story.add("report " + cluster + " " + members.used(cluster));
    ok(send("POST", "/v1/objects", members.report(cluster)));
  }

  private void loseOrResend(String cluster) {
    if (present.remove(cluster)) {
      story.add("lose " + cluster);
      ok(send("DELETE", "/v1/objects/Cluster/-/" + cluster, ""));
    } else {
      story.add("resend " + cluster);
      present.add(cluster);
      ok(send("POST", "/v1/objects", members.report(cluster)));
    }
  }

  /** Approves the next wave of the last plan, which may have gone stale, or of a new one. */
  private void approve() throws InterruptedException {
    if (wave > waves || plan.isEmpty()) {
      String wanted =
          "{goals: [%s], maxMoves: 3, cooldownSeconds: 0}"
              .formatted(random.nextBoolean() ? "level" : "place-pending");
      plan = "/v1/jobs/" + ok(send("POST", "/v1/jobs/rebalance", wanted)).get("id").asText();
      TestServer.eventually(() -> !get(plan).get("state").asText().matches("queued|running"));
      assertThat(get(plan).get("state").asText()).as("%s", get(plan)).isEqualTo("done");
      wave = 1;
      waves = get(plan).at("/result/waves").size();
    }
    if (wave <= waves) {
      String rollout = plan.replace("jobs", "rollouts");
      if (paused) {
        order(rollout + "/resume");
      }
      int status = order(plan + "/apply?wave=" + wave);
      story.add("approve " + wave + " " + status);
      mayMove.addAll(replicas.keySet());
      // Otherwise it would move work between two steps, behind the model's back.
      paused = status == 202;
      if (paused) {
        order(rollout + "/pause");
      } else if (status == 200) {
        wavesApplied++;
        wave++;
      } else {
        order(rollout + "/cancel");
        wave = waves + 1;
      }
    }
  }

  /**
   * The fleet may have left the plan behind, and one that was never approved ends with its server.
   */
  private int order(String route) {
    int status = send("POST", route, "").statusCode();
    assertThat(status).as("%s after %s", route, story).isIn(200, 202, 404, 409);
    return status;
  }

  private void check() throws InterruptedException {
    TestServer.eventually(() -> get("/v1/status").get("backlog").asInt() == 0);
    Map<String, Integer> asked = new TreeMap<>();
    Set<String> clusters = new TreeSet<>();
    Map<String, Map<String, Integer>> before = placed;
    placed = new TreeMap<>();
    for (JsonNode object : get("/v1/export").get("items")) {
      String name = object.at("/metadata/name").asText();
      if (object.get("kind").asText().equals("Cluster")) {
        clusters.add(name);
      } else if (object.get("kind").asText().equals("ResourceBinding")) {
        asked.put(name, object.at("/spec/replicas").asInt());
        placed.put(name, shares(object.at("/spec/clusters")));
      }
    }
    assertThat(clusters).as("clusters after %s", story).isEqualTo(present);
    assertThat(asked).as("bindings after %s", story).isEqualTo(replicas);
    replicas.forEach(
        (name, count) -> {
          Map<String, Integer> was = before.getOrDefault(name, Map.of());
          boolean settled =
              total(was) == count && present.containsAll(was.keySet()) && !mayMove.contains(name);
          if (settled || finished.contains(name)) {
            assertThat(shares(name)).as("%s after %s", name, story).isEqualTo(was);
          } else if (!shares(name).equals(was)) {
            assertThat(total(shares(name))).as("%s after %s", name, story).isEqualTo(count);
          }
        });
    mayMove.clear();
    Members.CPU.forEach(
        (cluster, cpu) ->
            assertThat(promised(cluster) + members.foreign.getOrDefault(cluster, 0))
                .as("%s after %s", cluster, story)
                .isLessThanOrEqualTo(cpu));
  }

  /** Once every pod runs and has been reported, nothing is counted twice. */
  private void checkThatNoRoomIsLost() throws InterruptedException {
    Map<String, Map<String, Integer>> before;
    do {
      before = Map.copyOf(placed);
      for (String name : replicas.keySet()) {
        if (!finished.contains(name) && !shares(name).isEmpty()) {
          run(name);
          check();
        }
      }
      present.forEach(cluster -> ok(send("POST", "/v1/objects", members.report(cluster))));
      check();
    } while (!before.equals(placed));
    for (JsonNode cluster : get("/v1/status").get("clusters")) {
      assertThat(cluster.at("/used/cpu").asInt())
          .as("%s after %s", cluster, story)
          .isEqualTo(members.used(cluster.get("name").asText()));
    }
  }

  private int promised(String cluster) {
    return replicas.keySet().stream()
        .filter(each -> !finished.contains(each))
        .mapToInt(each -> shares(each).getOrDefault(cluster, 0))
        .sum();
  }

  private Map<String, Integer> shares(String name) {
    return placed.getOrDefault(name, Map.of());
  }

  private static Map<String, Integer> shares(JsonNode clusters) {
    Map<String, Integer> shares = new TreeMap<>();
    clusters.forEach(each -> shares.put(each.get("name").asText(), each.path("replicas").asInt()));
    return shares;
  }

  private static int total(Map<String, Integer> shares) {
    return shares.values().stream().mapToInt(each -> each).sum();
  }

  private static boolean isJob(String name) {
    return name.startsWith("job");
  }

  private String manifest(String name) {
    String binding = Manifests.binding("ns", name, Objects.requireNonNull(replicas.get(name)), "");
    return isJob(name)
        ? binding.replace("apps/v1, kind: Deployment", "batch/v1, kind: Job")
        : binding;
  }

  private JsonNode get(String route) {
    return ok(send("GET", route, ""));
  }

  private HttpResponse<String> send(String method, String route, String body) {
    return TestServer.send(
        HttpRequest.newBuilder(uri.resolve(route)).method(method, BodyPublishers.ofString(body)));
  }
}
