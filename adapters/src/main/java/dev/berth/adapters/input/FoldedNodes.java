package dev.berth.adapters.input;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Node;
import java.util.List;
import java.util.Map;

/** Keeps a cluster's Nodes inside its object, each with what its Pods leave free. */
final class FoldedNodes {
  private FoldedNodes() {}

  static KubeObject fold(KubeObject object, Cluster cluster) {
    if (cluster.nodes().isEmpty()) {
      return object;
    }
    KubeObject folded =
        object.with(
            cluster.nodes().stream().map(node -> tree(node, cluster)).toList(), KubeObject.NODES);
    if (object.at("status.resourceSummary").present()) {
      return folded;
    }
    Object used = cluster.useKnown() ? Trees.of(cluster.used()) : null;
    return folded
        .with(Trees.of(cluster.allocatable()), "status", "resourceSummary", "allocatable")
        .with(used, "status", "resourceSummary", "allocated");
  }

  private static Map<String, Object> tree(Node node, Cluster cluster) {
    Map<String, String> annotations = Map.of(ClusterMembership.KEY, cluster.name());
    Map<String, Object> metadata =
        Trees.nonEmpty(
            Map.of("name", node.name(), "labels", node.labels(), "annotations", annotations));
    List<Map<String, String>> taints =
        node.taints().stream()
            .map(each -> Map.of("key", each.key(), "value", each.value(), "effect", each.effect()))
            .toList();
    return Map.of(
        "apiVersion", Kinds.NODE.apiVersion(),
        "kind", Kinds.NODE.kind(),
        "metadata", metadata,
        "spec", Map.of("taints", taints),
        "status", Map.of("allocatable", Trees.of(node.free())));
  }
}
