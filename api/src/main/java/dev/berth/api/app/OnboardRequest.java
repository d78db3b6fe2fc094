package dev.berth.api.app;

import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.report.Text;
import dev.berth.engine.failover.Onboarding;
import dev.berth.engine.failover.OnboardingPlan;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rules.RuleBook;
import java.util.List;

/** Finds what would land on new clusters, which the snapshot already holds. */
public record OnboardRequest(List<String> clusters) {
  /** Plans the waves. */
  public OnboardingPlan run(Snapshot snapshot, RuleBook rules, PlanOptions options) {
    Fleet fleet = FleetChecks.requireCluster(snapshot.fleet());
    return Onboarding.plan(fleet, rules, clusters, options)
        .warning(unknownOrder(snapshot))
        .warning(snapshot.warnings());
  }

  private static List<String> unknownOrder(Snapshot snapshot) {
    List<?> lacking = snapshot.withoutTemplates();
    return lacking.isEmpty()
        ? List.of()
        : List.of(
            "the input lacks the templates of "
                + Text.some(lacking, 3)
                + ", so any order that their annotations give is not known; export with `berth snapshot`");
  }
}
