package dev.berth.engine.model;

import java.util.List;
import java.util.Map;

/**
 * A member cluster's node.
 *
 * @param taints its taints, with {@code node.kubernetes.io/unschedulable} if it is cordoned
 * @param free its allocatable resources, pods among them, less what its Pods request
 */
public record Node(String name, Map<String, String> labels, List<Taint> taints, Resources free) {
  public Node {
    labels = Sorted.copyOf(labels);
    taints = List.copyOf(taints);
  }
}
