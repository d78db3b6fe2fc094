package dev.berth.engine.verify;

import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import java.util.List;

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
}
