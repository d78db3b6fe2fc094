package dev.berth.api.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.adapters.kube.ApiResource;
import dev.berth.adapters.kube.ControlPlane;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Stands in for Karmada's controllers: it reports each copy's health, and ends evictions. */
final class Controllers implements AutoCloseable {
  /** Clusters on which copies are unhealthy. */
  final Set<String> sick = ConcurrentHashMap.newKeySet();

  /** Clusters whose reports stay as they are. */
  final Set<String> silent = ConcurrentHashMap.newKeySet();

  private final Plane plane;
  private final CompletableFuture<?> running;
  private volatile boolean closed;

  Controllers(Plane plane) {
    this.plane = plane;
    running = CompletableFuture.runAsync(this::run, task -> new Thread(task).start());
  }

  private void run() {
    while (!closed && ControlPlane.rest(Duration.ofMillis(40))) {
      plane.bindings().forEach(this::reconcile);
    }
  }

  private void reconcile(JsonNode binding) {
    JsonNode reports = binding.at("/status/aggregatedStatus");
    ArrayNode wanted = reportsFor(binding);
    if (!wanted.equals(reports) && !(wanted.isEmpty() && reports.isMissingNode())) {
      patch(binding, "/status", "status", "aggregatedStatus", wanted);
      return;
    }
    boolean replaced =
        binding.at("/status/schedulerObservedGeneration").equals(binding.at("/metadata/generation"))
            && binding
                .at("/spec/clusters")
                .valueStream()
                .allMatch(each -> !sick.contains(each.get("name").asText()));
    JsonNode tasks = binding.at("/spec/gracefulEvictionTasks");
    List<JsonNode> kept =
        tasks.valueStream().filter(each -> each.path("suppressDeletion").asBoolean()).toList();
    if (replaced && kept.size() < tasks.size()) {
      patch(binding, "", "spec", "gracefulEvictionTasks", Plane.JSON.valueToTree(kept));
    }
  }

  private ArrayNode reportsFor(JsonNode binding) {
    Map<String, JsonNode> reports = new TreeMap<>();
    for (JsonNode target : binding.at("/spec/clusters")) {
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
    for (JsonNode old : binding.at("/status/aggregatedStatus")) {
      String cluster = old.get("clusterName").asText();
      boolean lingers =
          binding
              .at("/spec/gracefulEvictionTasks")
              .valueStream()
              .anyMatch(
                  task ->
                      task.get("fromCluster").asText().equals(cluster)
                          && !task.path("purgeMode").asText().equals("Directly"));
      if (lingers || silent.contains(cluster)) {
        reports.put(cluster, old);
      }
    }
    return Plane.JSON.createArrayNode().addAll(reports.values());
  }

  /** A conflict is left to the next round. */
  private void patch(JsonNode binding, String part, String section, String field, JsonNode value) {
    ObjectNode patch = Plane.JSON.createObjectNode();
    patch.putObject("metadata").set("resourceVersion", binding.at("/metadata/resourceVersion"));
    patch.putObject(section).set(field, value.isEmpty() ? null : value);
    plane.admin.patch(
        ApiResource.BINDINGS.path(
                binding.at("/metadata/namespace").asText(), binding.at("/metadata/name").asText())
            + part,
        Plane.tree(patch.toString()));
  }

  @Override
  public void close() {
    closed = true;
    running.join();
  }
}
