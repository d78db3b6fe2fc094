package dev.berth.api.live;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.adapters.kube.ControlPlane;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Stands in for a member's scheduler, kubelet and provisioner. A conflict waits for the next round.
 */
final class Kubelet implements AutoCloseable {
  /**
   * The paths of what a Deployment's pod needed, at a moment when it was absent or being deleted.
   */
  final Set<String> missed = ConcurrentHashMap.newKeySet();

  /** While it is set, no pod becomes ready. */
  volatile boolean stalled;

  private final Member member;
  private final CompletableFuture<?> running;
  private volatile boolean closed;

  Kubelet(Member member) {
    this.member = member;
    running = CompletableFuture.runAsync(this::run, task -> new Thread(task).start());
  }

  private void run() {
    while (!closed && ControlPlane.rest(Duration.ofMillis(300))) {
      member.find("/api/v1/persistentvolumeclaims").path("items").forEach(this::provision);
      member.find("/api/v1/pods").path("items").forEach(this::reconcile);
    }
  }

  private void provision(JsonNode claim) {
    if (claim.at("/status/phase").asText().equals("Pending")) {
      member.admin.patch(
          path(claim, "persistentvolumeclaims") + "/status", Plane.tree("status: {phase: Bound}"));
    }
  }

  private void reconcile(JsonNode pod) {
    String path = path(pod, "pods");
    if (pod.get("metadata").has("deletionTimestamp")) {
      member.admin.send("DELETE", path, Map.of("gracePeriodSeconds", 0), Duration.ofMinutes(1));
      return;
    }
    List<String> absent = needs(pod).filter(each -> member.uid(each).isEmpty()).toList();
    if (!absent.isEmpty()) {
      String owner =
          Plane.DEPLOYMENTS.path(namespace(pod), pod.at("/metadata/labels/app").asText());
      if (!member.uid(owner).isEmpty()) {
        missed.addAll(absent);
      }
    } else if (!pod.get("spec").has("nodeName")) {
      member.admin.create(
          path + "/binding",
          Map.of(
              "metadata", Map.of("name", pod.at("/metadata/name").asText()),
              "target", Map.of("name", "node")));
    } else if (!stalled && pod.at("/status/phase").asText().equals("Pending")) {
      member.admin.patch(
          path + "/status",
          Plane.tree("status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}"));
    }
  }

  private static Stream<String> needs(JsonNode pod) {
    return Map.of(
            "secretName", "secrets",
            "claimName", "persistentvolumeclaims",
            "serviceAccountName", "serviceaccounts",
            "configMap", "configmaps")
        .entrySet()
        .stream()
        .flatMap(
            field ->
                pod.get("spec").findValues(field.getKey()).stream()
                    .map(value -> value.isObject() ? value.get("name") : value)
                    .map(name -> path(namespace(pod), field.getValue(), name.asText())));
  }

  private static String namespace(JsonNode object) {
    return object.at("/metadata/namespace").asText();
  }

  private static String path(JsonNode object, String resource) {
    return path(namespace(object), resource, object.at("/metadata/name").asText());
  }

  static String path(String namespace, String resource, String name) {
    return "/api/v1/namespaces/%s/%s/%s".formatted(namespace, resource, name);
  }

  @Override
  public void close() {
    closed = true;
    running.join();
  }
}
