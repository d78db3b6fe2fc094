package dev.berth.api.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.adapters.kube.ApiResource;
import dev.berth.adapters.kube.ControlPlane;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Stands in for Karmada's controllers: it reports each copy's health, ends evictions, and makes
 * dependencies follow.
 */
final class Controllers implements AutoCloseable {
  /** Clusters on which copies are unhealthy. */
  final Set<String> sick = ConcurrentHashMap.newKeySet();

  /** Clusters whose reports stay as they are. */
  final Set<String> silent = ConcurrentHashMap.newKeySet();

  /** Each copy that was made or deleted, in order, such as {@code +web b} or {@code -web a}. */
  final List<String> history = new CopyOnWriteArrayList<>();

  private final Plane plane;
  private final CompletableFuture<?> running;
  private volatile boolean closed;
  private volatile boolean paused;

  Controllers(Plane plane) {
    this.plane = plane;
    running = CompletableFuture.runAsync(this::run, task -> new Thread(task).start());
  }

  void pause() {
    paused = true;
  }

  void resume() {
    paused = false;
  }

  private void run() {
    while (!closed && ControlPlane.rest(Duration.ofMillis(40))) {
      List<JsonNode> bindings = paused ? List.of() : plane.bindings();
      for (JsonNode binding : bindings) {
        if (!distribute(binding, bindings)) {
          reconcile(binding);
        }
      }
    }
  }

  /**
   * As Karmada's distributor: a parent's entry gets its {@code spec.clusters} at once, whatever it
   * is still being evicted from. Other entries stay, and one that names no binding fails the
   * update.
   */
  private boolean distribute(JsonNode binding, List<JsonNode> bindings) {
    JsonNode entries = binding.at("/spec/requiredBy").deepCopy();
    for (JsonNode entry : entries) {
      JsonNode parent =
          bindings.stream()
              .filter(each -> each.at("/metadata/name").equals(entry.get("name")))
              .filter(each -> each.at("/metadata/namespace").equals(entry.get("namespace")))
              .findFirst()
              .orElse(null);
      if (parent == null) {
        return false;
      }
      if (parent.at("/spec/propagateDeps").asBoolean()) {
        ((ObjectNode) entry).remove("clusters");
        if (!parent.at("/spec/clusters").isEmpty()) {
          ((ObjectNode) entry).set("clusters", parent.at("/spec/clusters"));
        }
      }
    }
    if (entries.equals(binding.at("/spec/requiredBy"))) {
      return false;
    }
    patch(binding, "", "spec", "requiredBy", entries);
    return true;
  }

  private void record(JsonNode binding, String sign, JsonNode reports, JsonNode without) {
    List<String> clusters = new ArrayList<>(reports.findValuesAsText("clusterName"));
    clusters.removeAll(without.findValuesAsText("clusterName"));
    clusters.forEach(
        each -> history.add(sign + binding.at("/metadata/name").asText() + " " + each));
  }

  private void reconcile(JsonNode binding) {
    JsonNode reports = binding.at("/status/aggregatedStatus");
    ArrayNode wanted = reportsFor(binding);
    if (!wanted.equals(reports) && !(wanted.isEmpty() && reports.isMissingNode())) {
      if (patch(binding, "/status", "status", "aggregatedStatus", wanted)) {
        record(binding, "+", wanted, reports);
        record(binding, "-", reports, wanted);
      }
      return;
    }
    boolean replaced =
        binding.at("/status/schedulerObservedGeneration").equals(binding.at("/metadata/generation"))
            && binding
                .at("/spec/clusters")
                .valueStream()
                .allMatch(each -> reportedHealthy(reports, each.get("name")));
    JsonNode tasks = binding.at("/spec/gracefulEvictionTasks");
    List<JsonNode> kept =
        tasks
            .valueStream()
            .filter(each -> each.path("suppressDeletion").asBoolean(!replaced))
            .toList();
    if (kept.size() < tasks.size()) {
      patch(binding, "", "spec", "gracefulEvictionTasks", Plane.JSON.valueToTree(kept));
    }
  }

  private static boolean reportedHealthy(JsonNode reports, JsonNode cluster) {
    return reports
        .valueStream()
        .anyMatch(
            each ->
                each.get("clusterName").equals(cluster)
                    && each.path("health").asText().equals("Healthy"));
  }

  /** Under {@code Directly}, Karmada starts no copy until the old one is gone. */
  private static boolean awaitsPurge(JsonNode binding) {
    List<String> present = binding.at("/status/aggregatedStatus").findValuesAsText("clusterName");
    return binding
        .at("/spec/gracefulEvictionTasks")
        .valueStream()
        .filter(task -> task.path("purgeMode").asText().equals("Directly"))
        .anyMatch(task -> present.contains(task.get("fromCluster").asText()));
  }

  private ArrayNode reportsFor(JsonNode binding) {
    Map<String, JsonNode> reports = new TreeMap<>();
    List<JsonNode> targets = new ArrayList<>();
    binding.at("/spec/requiredBy").forEach(entry -> entry.path("clusters").forEach(targets::add));
    binding.at("/spec/clusters").forEach(targets::add);
    for (JsonNode target : targets) {
      String cluster = target.get("name").asText();
      reports.put(
          cluster,
          Plane.node(
              "{clusterName: %s, applied: true, health: %s, status: {readyReplicas: %d}}"
                  .formatted(
                      cluster,
                      sick.contains(cluster) ? "Unhealthy" : "Healthy",
                      target.path("replicas").asInt())));
    }
    if (awaitsPurge(binding)) {
      reports
          .keySet()
          .retainAll(binding.at("/status/aggregatedStatus").findValuesAsText("clusterName"));
    }
    for (JsonNode old : binding.at("/status/aggregatedStatus")) {
      String cluster = old.get("clusterName").asText();
      boolean lingers =
          binding
              .at("/spec/gracefulEvictionTasks")
              .valueStream()
              .anyMatch(
                  task ->
                      task.get("fromCluster").asText().equals(cluster)
                          && !Set.of("Directly", "Immediately")
                              .contains(task.path("purgeMode").asText()));
      if (lingers || silent.contains(cluster)) {
        reports.put(cluster, old);
      }
    }
    return Plane.JSON.createArrayNode().addAll(reports.values());
  }

  /** A conflict is left to the next round. */
  private boolean patch(
      JsonNode binding, String part, String section, String field, JsonNode value) {
    ObjectNode patch = Plane.JSON.createObjectNode();
    patch.putObject("metadata").set("resourceVersion", binding.at("/metadata/resourceVersion"));
    patch.putObject(section).set(field, value.isEmpty() ? null : value);
    return plane
        .admin
        .patch(
            ApiResource.BINDINGS.path(
                    binding.at("/metadata/namespace").asText(),
                    binding.at("/metadata/name").asText())
                + part,
            Plane.tree(patch.toString()))
        .ok();
  }

  @Override
  public void close() {
    closed = true;
    running.join();
  }
}
