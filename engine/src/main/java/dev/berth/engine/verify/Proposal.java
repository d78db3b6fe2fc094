package dev.berth.engine.verify;

import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a plan does with one workload.
 *
 * @param placed whether the plan claims that these clusters are a valid layout
 * @param seatings the nodes of the pods that it adds, as proof that they fit
 */
public record Proposal(
    Workload workload, List<Share> clusters, boolean placed, List<Seating> seatings) {
  /**
   * Pods of one part of a unit on one node.
   *
   * @param node a position among the cluster's Nodes or modelled nodes; -1 for nodes yet to be
   *     added
   */
  public record Seating(String cluster, int node, int part, int count) {}

  /** Units by cluster after the plan. */
  Map<String, Integer> after() {
    return byCluster(clusters);
  }

  Map<String, Integer> before() {
    return workload.running() ? byCluster(workload.clusters()) : Collections.emptyMap();
  }

  private Map<String, Integer> byCluster(List<Share> shares) {
    Map<String, Integer> units = new TreeMap<>();
    shares.forEach(share -> units.put(share.cluster(), workload.needs().unitsOf(share.replicas())));
    return units;
  }
}
