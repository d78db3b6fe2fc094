package dev.berth.engine.rebalance;

import dev.berth.engine.search.OperationConstraint;
import java.util.Arrays;
import java.util.List;

/** No step costs an earlier goal anything, unless it only does what the scheduler would anyway. */
final class EarlierGoalsConstraint implements OperationConstraint {
  private final RebalancePlan working;
  private final List<GoalObjective> earlier;
  private final long[] costs;

  EarlierGoalsConstraint(RebalancePlan working, List<GoalObjective> earlier) {
    this.working = working;
    this.earlier = earlier;
    costs = earlier.stream().mapToLong(GoalObjective::cost).toArray();
  }

  @Override
  public long breach() {
    long rise = 0;
    for (int i = 0; i < costs.length && !placesOnly(); i++) {
      rise += Math.max(0, earlier.get(i).cost() - costs[i]);
    }
    return rise;
  }

  private boolean placesOnly() {
    return working.originals().entrySet().stream()
        .allMatch(each -> working.pendingOn(each.getKey(), each.getValue()));
  }

  @Override
  public void stepTaken() {
    Arrays.setAll(costs, i -> earlier.get(i).cost());
  }
}
