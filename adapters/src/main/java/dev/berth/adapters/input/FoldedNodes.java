package dev.berth.adapters.input;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Node;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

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
    return folded
        .with(Trees.of(cluster.allocatable()), "status", "resourceSummary", "allocatable")
        .with(
            cluster.useKnown() ? Trees.of(cluster.used()) : null,
            "status",
            "resourceSummary",
            "allocated");
  }

  private static Map<String, Object> tree(Node node, Cluster cluster) {
    Map<String, Object> metadata =
        new TreeMap<>(
            Map.of(
                "name", node.name(), "annotations", Map.of(ClusterMembership.KEY, cluster.name())));
    Trees.setUnlessEmpty(metadata, "labels", node.labels());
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
