package dev.berth.api.cli;

import dev.berth.adapters.rules.WorkloadNames;
import dev.berth.api.app.Planning;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** What a command about one workload takes: its name, and all that {@code plan} would. */
public final class WorkloadOptions extends CommandPart {
  /** The named workload, and the plan of its whole fleet. */
  record Planned(Planning planning, Plan plan, Workload workload) {}

  @Parameters(
      paramLabel = "WORKLOAD",
      description =
          "The name of a workload or of its binding, as [namespace/][kind/]name. Give it before -f.")
  private String name = "";

  @Mixin private final InputOptions input = new InputOptions();
  @Mixin private final RuleOptions rules = new RuleOptions();
  @Mixin private final SolverOptions solver = new SolverOptions();

  Planned plan(boolean everyWarning) {
    PlanOptions options = solver.options();
    Planning planning =
        Planning.of(input.read(rules.loadInBackground()), rules.get(), options.solver());
    Workload workload = WorkloadNames.find(planning.fleet(), name);
    Plan plan = planning.plan(solver.withTimeFor(planning.fleet().workloads().size(), options));
    terminal().warn(plan.warnings(), everyWarning);
    terminal().warnOfCaveats(plan);
    return new Planned(planning, plan, workload);
  }
}
