package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Gang;
import dev.berth.engine.problem.Item;
import dev.berth.engine.search.OperationConstraint;
import java.util.BitSet;
import java.util.Objects;

/**
 * A gang starts and stops whole, and members that share a cluster choose to leave it only together.
 */
record GangMoveConstraint(RebalancePlan working) implements OperationConstraint {
  @Override
  public long breach() {
    return working.problem().gangs().isEmpty()
        ? 0
        : working.originals().keySet().stream()
            .map(Item::gang)
            .filter(Objects::nonNull)
            .distinct()
            .mapToLong(gang -> gang.breach(working::layout) + clustersLeftInPart(gang))
            .sum();
  }

  private int clustersLeftInPart(Gang gang) {
    BitSet left = new BitSet();
    BitSet kept = new BitSet();
    for (Item member : gang.members()) {
      // A fan-out is wherever it can be, and an owner's change is not the rebalance's choice.
      if (!member.finished() && !member.fanOut() && !working.undecided(member)) {
        for (int cluster : member.current().clusters()) {
          (working.layout(member).has(cluster) ? kept : left).set(cluster);
        }
      }
    }
    left.and(kept);
    return left.cardinality();
  }
}
