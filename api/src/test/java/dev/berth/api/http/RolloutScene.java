package dev.berth.api.http;

import static dev.berth.api.http.TestServer.eventually;
import static dev.berth.api.http.TestServer.ok;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** A server that can be restarted, with members that run what it places when they are told to. */
final class RolloutScene implements AutoCloseable {
  private final Path data;
  private final boolean reporting;
  private final Map<String, Integer> sizes = new LinkedHashMap<>();
  TestServer berth;

  /** {@code reporting} is whether the clusters report their use. */
  RolloutScene(Path data, boolean reporting) {
    this.data = data;
    this.reporting = reporting;
    berth = new TestServer(data);
  }

  /**
   * Half of the fleet is free, in pieces too small for the two pending bindings. The small ones
   * fill the two least clusters once they move.
   */
  RolloutScene fragmented() {
    sizes.putAll(Map.of("ash", 8, "birch", 8, "cedar", 4, "dogwood", 4));
    send(
        cluster("ash", 4)
            + cluster("birch", 4)
            + cluster("cedar", 0)
            + cluster("dogwood", 0)
            + running("one", 4, "ash")
            + running("two", 4, "birch"));
    send(pod("wide", 8) + pod("wider", 8));
    return this;
  }

  /** One replica, which cannot be split. */
  static String pod(String name, int cpu) {
    return Manifests.binding("ns", name, 1, "").replace("cpu: 1", "cpu: " + cpu);
  }

  static String running(String name, int cpu, String cluster) {
    return pod(name, cpu) + "  clusters: [{name: " + cluster + ", replicas: 1}]\n";
  }

  String cluster(String name, int used) {
    String cluster = Manifests.cluster(name, sizes.getOrDefault(name, 40), used);
    return reporting ? cluster : cluster.replaceAll(" +allocated:.*\n", "");
  }

  void send(String objects) {
    ok(berth.post("/v1/objects", objects));
  }

  /** Reports that the clusters which the first wave emptied are empty. */
  void reportFreedRoom() {
    send(cluster("ash", 0) + cluster("birch", 0));
  }

  void restart() {
    berth.close();
    berth = new TestServer(data);
  }

  /** The id of a rebalance that is done. */
  String plan(String order) throws InterruptedException {
    return finished(ok(berth.post("/v1/jobs/rebalance", order)));
  }

  String finished(JsonNode job) throws InterruptedException {
    String id = job.get("id").asText();
    eventually(() -> ok(berth.get("/v1/jobs/" + id)).has("result"));
    return id;
  }

  JsonNode rollout(String id) {
    return ok(berth.get("/v1/rollouts/" + id));
  }

  JsonNode act(String id, String action) {
    return ok(berth.post("/v1/rollouts/" + id + "/" + action, ""));
  }

  void awaitState(String id, String state) throws InterruptedException {
    eventually(() -> rollout(id).get("state").asText().equals(state));
  }

  /** The clusters of each binding, such as {@code ash:1 birch:2}. */
  Map<String, String> layouts() {
    return layouts(ok(berth.get("/v1/bindings")).get("items"));
  }

  Map<String, String> reviewed(String id) {
    return layouts(ok(berth.get("/v1/jobs/" + id)).at("/result/placements"));
  }

  private static Map<String, String> layouts(JsonNode placements) {
    Map<String, String> layouts = new TreeMap<>();
    for (JsonNode each : placements) {
      layouts.put(
          each.get("name").asText(),
          String.join(
              " ",
              each.get("clusters")
                  .valueStream()
                  .map(share -> share.get("name").asText() + ":" + share.path("replicas").asInt())
                  .sorted()
                  .toList()));
    }
    return layouts;
  }

  @Override
  public void close() {
    berth.close();
  }
}
