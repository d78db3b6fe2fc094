package dev.berth.adapters.rules;

import dev.berth.adapters.rules.PlanDiff.BindingChange;
import dev.berth.adapters.rules.PlanDiff.Kind;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.waves.Move;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What a rebalance does beyond a plan under one set of rules, and not under the other. */
final class RebalanceDiff {
  private RebalanceDiff() {}

  /** The changes come by kind and then by name. */
  static List<BindingChange> between(Plan oldPlan, Operation old, Plan newPlan, Operation now) {
    Map<WorkloadId, Decision> before = PlanDiff.byId(old.plan());
    Map<WorkloadId, String> movedBefore = beyond(oldPlan, old);
    Map<WorkloadId, String> moved = beyond(newPlan, now);
    List<BindingChange> changes = new ArrayList<>();
    for (Decision after : now.plan().decisions()) {
      WorkloadId id = after.workload().id();
      Decision was = before.get(id);
      if (was == null || sameClusters(was, after)) {
        continue;
      }
      String reason = moved.get(id);
      if (reason != null) {
        changes.add(new BindingChange(kindOf(after), id, was, after, "", reason));
      } else if (movedBefore.containsKey(id)) {
        changes.add(
            new BindingChange(
                Kind.LEFT_BY_REBALANCE, id, was, after, "", "before: " + movedBefore.get(id)));
      }
    }
    changes.sort(Comparator.comparing(BindingChange::kind).thenComparing(BindingChange::id));
    return changes;
  }

  private static Kind kindOf(Decision after) {
    if (after.clusters().isEmpty()) {
      return Kind.STOPPED_BY_REBALANCE;
    }
    return after.workload().running() ? Kind.MOVED_BY_REBALANCE : Kind.PLACED_BY_REBALANCE;
  }

  /** The reason for each move that the plan alone would not make. */
  private static Map<WorkloadId, String> beyond(Plan plan, Operation operation) {
    Map<WorkloadId, Decision> planned = PlanDiff.byId(plan);
    Map<WorkloadId, String> reasons =
        operation.waves().stream()
            .flatMap(wave -> wave.moves().stream())
            .collect(Collectors.toMap(Move::workload, Move::reason, (first, next) -> first));
    for (Decision decision : operation.plan().decisions()) {
      Decision alone = planned.get(decision.workload().id());
      if (alone != null && sameClusters(alone, decision)) {
        reasons.remove(decision.workload().id());
      }
    }
    return reasons;
  }

  private static boolean sameClusters(Decision one, Decision other) {
    return new HashSet<>(one.clusters()).equals(new HashSet<>(other.clusters()));
  }
}
