package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import dev.berth.engine.search.OperationConstraint;
import java.util.List;

/** What a move that nothing forces must keep to, beyond what makes a layout valid. */
record VoluntaryMoveConstraint(RebalancePlan working) implements OperationConstraint {
  @Override
  public long breach() {
    List<Item> moved = List.copyOf(working.originals().keySet());
    // Replicas that could not start leave no room behind.
    boolean overdraws = working.withholdsRoom() && !Shortage.of(working, moved).none();
    return (working.permitted() && !overdraws && !overrulesAdmission() ? 0 : 1)
        + moved.stream()
            .filter(
                item ->
                    working.partsServiceAndPods(item)
                        || !(working.undecided(item) || working.staysTogether(List.of(item))))
            .count();
  }

  /** Moves count bindings, so they may not trade away one that the rules' order has admitted. */
  private boolean overrulesAdmission() {
    return working.problem().admission() != null
        && working.originals().entrySet().stream()
            .anyMatch(
                each ->
                    each.getValue().placed()
                        && !each.getKey().workload().running()
                        && working.pending(each.getKey()));
  }
}
