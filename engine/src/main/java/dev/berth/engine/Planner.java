package dev.berth.engine;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Explanation;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.verdict.Rulings;

/** Turns a fleet, and what the rules said about it, into a verified plan. */
public final class Planner {
  private Planner() {}

  /** Plans every binding of the fleet that needs a decision. */
  @SuppressWarnings("DoNotCallSuggester")
  public static Plan plan(Fleet fleet, Rulings rulings, PlanOptions options) {
    throw new UnsupportedOperationException("not built yet");
  }

  /** Explains one decision of a plan that was made from this fleet and these rulings. */
  @SuppressWarnings("DoNotCallSuggester")
  public static Explanation explain(Fleet fleet, Rulings rulings, Plan plan, WorkloadId workload) {
    throw new UnsupportedOperationException("not built yet");
  }
}
