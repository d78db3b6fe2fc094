package dev.berth.engine.failover;

import dev.berth.engine.Planner;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Explanation;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.verdict.Rulings;
import java.util.List;

/**
 * One answer for a workload on many clusters.
 *
 * @param decision what the next plan does with it
 * @param copies one for each cluster of the fleet, then for any other that it is assigned to
 */
public record WorkloadStatus(Decision decision, List<Copy> copies) {
  /** How it stands on one cluster, from what needs attention most to what needs none. */
  public enum State {
    /** It, or one of its dependencies, could not be applied. */
    FAILED,
    UNHEALTHY,
    /** Its policy selects the cluster, but a rule or a lack of room keeps it off. */
    SKIPPED,
    /** It is assigned, and the cluster has not reported it healthy yet. */
    WAITING,
    /** The next plan adds the cluster. */
    PLANNED,
    /** An eviction task names the cluster. */
    LEAVING,
    READY,
    /** Its policy does not select the cluster, or has no need of it. */
    UNUSED
  }

  /** Its state on one cluster, with the reason if there is one. */
  public record Copy(String cluster, State state, int replicas, String reason) {}

  public WorkloadStatus {
    copies = List.copyOf(copies);
  }

  /** Joins what the clusters report with a plan made from this fleet and these rulings. */
  public static WorkloadStatus of(Fleet fleet, Rulings rulings, Plan plan, Workload workload) {
    Explanation explanation = Planner.explain(fleet, rulings, plan, workload.id());
    return new WorkloadStatus(
        explanation.decision(), new CopyStates(fleet, rulings, explanation).copies());
  }

  public int count(State state) {
    return (int) copies.stream().filter(copy -> copy.state() == state).count();
  }

  /** Whether it is ready on every cluster that it is meant for, and there is one. */
  public boolean complete() {
    return count(State.READY) > 0
        && copies.stream().allMatch(copy -> copy.state().compareTo(State.LEAVING) >= 0);
  }
}
