package dev.berth.engine.failover;

import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.rebalance.Operation;
import java.util.List;

/**
 * What lands on new clusters.
 *
 * @param waves in the same order as the operation's, and with the dependencies that follow
 * @param leftOut what is meant for a new cluster and does not land there, by name
 */
public record OnboardingPlan(
    List<String> clusters, List<List<Arrival>> waves, List<LeftOut> leftOut, Operation operation) {
  /**
   * One workload that lands.
   *
   * @param shares those on the new clusters
   * @param after what it waits for
   * @param requiredBy what brings it along, if it is a dependency
   */
  public record Arrival(
      Workload workload, List<Share> shares, List<WorkloadId> after, List<WorkloadId> requiredBy) {}

  /** One workload that does not land, and why. */
  public record LeftOut(WorkloadId workload, String reason) {}

  public OnboardingPlan {
    clusters = List.copyOf(clusters);
    waves = List.copyOf(waves);
    leftOut = List.copyOf(leftOut);
  }

  /** The same, with these warnings ahead of its own. */
  public OnboardingPlan warning(List<String> earlier) {
    return new OnboardingPlan(clusters, waves, leftOut, operation.warning(earlier));
  }
}
