package dev.berth.api.app;

import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.rules.DataLint;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.engine.Planner;
import dev.berth.engine.failover.WorkloadStatus;
import dev.berth.engine.incremental.Excerpt;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Explanation;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rebalance.Rebalancer;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.rules.RuleSet;
import dev.berth.engine.verdict.Rulings;
import java.util.List;
import java.util.stream.Stream;

/**
 * Plan, explain and status: a fleet, and what the rules said about it.
 *
 * @param warnings about the input
 */
public record Planning(Fleet fleet, Rulings rulings, List<String> warnings) {
  /** Evaluates the rules. */
  public static Planning of(Snapshot snapshot, RuleBook rules, SolverChoice solver) {
    RuleBook deciding = deciding(rules, solver);
    Rulings rulings = deciding.evaluate(snapshot.fleet());
    return new Planning(
        snapshot.fleet(),
        rulings,
        Stream.of(
                DataLint.warnings(deciding.files(), snapshot.fleet()),
                snapshot.warnings(),
                PriceWarnings.of(snapshot.fleet(), rulings))
            .flatMap(List::stream)
            .toList());
  }

  /** The baseline gets the built-in rules, since Karmada knows no others. */
  static RuleBook deciding(RuleBook rules, SolverChoice solver) {
    return solver.baseline() && !rules.hash().equals(RuleSet.packaged().hash())
        ? RuleLoader.load(List.of(), List.of()).at(rules.now())
        : rules;
  }

  /** The part of a served fleet that bears on some bindings. */
  public static Planning of(Excerpt excerpt) {
    return new Planning(excerpt.fleet(), excerpt.rulings(), List.of());
  }

  /** The plan, with the input's warnings ahead of its own. */
  public Plan plan(PlanOptions options) {
    Plan plan = Planner.plan(fleet, rulings, options);
    return plan.toBuilder()
        .warnings(Stream.concat(warnings.stream(), plan.warnings().stream()).distinct().toList())
        .build();
  }

  /** The plan as moves, which can be saved and applied. */
  public Operation inWaves(Plan plan) {
    return Rebalancer.inWaves(fleet, rulings, plan);
  }

  /** Why the plan puts a workload where it does. */
  public Explanation explain(Plan plan, Workload workload) {
    return Planner.explain(fleet, rulings, plan, workload.id());
  }

  /** How a workload is doing on each cluster. */
  public WorkloadStatus status(Plan plan, Workload workload) {
    return WorkloadStatus.of(fleet, rulings, plan, workload);
  }
}
