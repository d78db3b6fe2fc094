package dev.berth.engine.incremental;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.verdict.Rulings;
import java.util.List;
import java.util.Set;

/**
 * The part of a fleet that decides a batch. It never changes, so any thread may plan it.
 *
 * @param fleet the batch, and other workloads that are held where they are
 */
public record Excerpt(Fleet fleet, Rulings rulings, Set<WorkloadId> batch) {
  /** The batch's decisions, in name order. */
  public List<Decision> decisions(Plan plan) {
    return plan.decisions().stream().filter(each -> batch.contains(each.workload().id())).toList();
  }
}
