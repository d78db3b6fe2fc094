package dev.berth.adapters.apply;

import dev.berth.engine.Planner;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.waves.Move;
import java.util.List;
import java.util.Optional;

/**
 * Asks the rules about what a binding's digest does not cover: its status, its template and its
 * disruption budget, and the time.
 *
 * @param voluntary whether the plan may only move what is free to move
 */
record RuleRecheck(List<Cluster> clusters, RuleBook rules, boolean voluntary) {
  /** Why a move must not be made of the workload as it is now. */
  Optional<String> against(Move move, Workload workload) {
    if (rules.files().onlyBuiltIn()
        && workload.finishedOn().isEmpty()
        && !workload.holdsData()
        && !workload.suspendsDispatch()
        && !(move.dip() && !workload.template().disruptionBudget().isEmpty())) {
      return Optional.empty();
    }
    Fleet alone =
        Fleet.of(
            clusters.stream().map(each -> each.toBuilder().used(Resources.NONE).build()).toList(),
            List.of(workload),
            List.of());
    Rulings rulings = rules.evaluate(alone);
    List<String> left = LayoutDifference.of(move).left();
    for (Verdict verdict : rulings.binding(workload)) {
      boolean forbids =
          verdict instanceof Verdict.Finished
              || (verdict instanceof Verdict.Keep keep && left.contains(keep.cluster().name()))
              || (verdict instanceof Verdict.NoDip && voluntary && move.dip())
              || (verdict instanceof Verdict.Stay
                  && voluntary
                  && !LayoutDifference.of(move).losing().isEmpty()
                  && mayStay(alone, rulings, verdict.reason().builtIn()));
      if (forbids) {
        return Optional.of(verdict.reason().cited());
      }
    }
    return Optional.empty();
  }

  /**
   * False where its owner's change is what moves it.
   *
   * @param yieldsToDrift whether a constraint that it breaks may move it too; a freeze allows none
   */
  private static boolean mayStay(Fleet alone, Rulings rulings, boolean yieldsToDrift) {
    Decision next =
        Planner.plan(alone, rulings, PlanOptions.defaults().withSolver(SolverChoice.named("fast")))
            .decisions()
            .get(0);
    // Alone, it may exceed a share that its team keeps.
    boolean grown = next.workload().runningNeeds() != null;
    return !next.changed()
        && (!yieldsToDrift || next.drift().stream().allMatch(each -> each.curable() && !grown));
  }
}
