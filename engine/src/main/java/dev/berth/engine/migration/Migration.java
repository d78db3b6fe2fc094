package dev.berth.engine.migration;

import dev.berth.engine.model.Placement;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.rebalance.Operation;
import java.util.List;

/**
 * A shift of replicas from one cluster to another.
 *
 * @param stages one for each of the operation's waves
 */
public record Migration(Operation operation, List<Milestone> stages) {
  /**
   * Where a wave leaves the migration.
   *
   * @param percent how much of the old cluster's share has then been shifted
   */
  public record Milestone(double percent, List<Reweighting> weights) {}

  /** The placement that takes the place of {@code before} in these workloads' policies. */
  public record Reweighting(List<WorkloadId> workloads, Placement before, Placement after) {}
}
