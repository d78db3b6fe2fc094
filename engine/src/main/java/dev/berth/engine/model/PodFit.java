package dev.berth.engine.model;

import java.util.List;

/** Whether a pod could ever run on a cluster, whatever runs there now. */
public final class PodFit {
  private static final String NODE_CONDITION = "node.kubernetes.io/";

  private PodFit() {}

  /**
   * Why it could not; empty if it could.
   *
   * @param headroom what an autoscaler can add, on nodes that are not known yet
   */
  public static String obstacle(Requirements pod, Cluster cluster, Resources headroom) {
    Resources most = cluster.allocatable().plus(headroom);
    for (String resource : pod.requests().names()) {
      Quantity wanted = pod.requests().quantity(resource);
      if (cluster.capacityKnown() && wanted.compareTo(most.quantity(resource)) > 0) {
        return "its pod needs %s %s, and the whole cluster has %s"
            .formatted(wanted, resource, most.quantity(resource));
      }
    }
    return cluster.nodes().isEmpty()
            || !headroom.isEmpty()
            || cluster.nodes().stream().anyMatch(node -> accepts(pod.nodeClaim(), node))
        ? ""
        : "no node matches its pod's node selector, affinity and tolerations";
  }

  /** A cordon or a node's condition will pass. */
  private static boolean accepts(NodeClaim claim, Node node) {
    List<Taint> lasting =
        node.taints().stream().filter(taint -> !taint.key().startsWith(NODE_CONDITION)).toList();
    return claim.accepts(new Node(node.name(), node.labels(), lasting, node.free()));
  }
}
