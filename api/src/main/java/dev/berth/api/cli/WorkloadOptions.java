package dev.berth.api.cli;

import dev.berth.adapters.rules.WorkloadNames;
import dev.berth.api.app.Planning;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rules.RuleBook;
import java.util.function.Supplier;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** What a command about one workload takes: its name, and all that {@code plan} would. */
public final class WorkloadOptions {
  /** The named workload, and the plan of its whole fleet. */
  record Planned(Planning planning, Plan plan, Workload workload) {}

  private final Terminal terminal;

  @Parameters(
      paramLabel = "WORKLOAD",
      description =
          "The name of a workload or of its binding, as [namespace/][kind/]name. Give it before -f.")
  private String name = "";

  @Mixin private final InputOptions input;
  @Mixin private final RuleOptions rules = new RuleOptions();
  @Mixin private final SolverOptions solver = new SolverOptions();

  WorkloadOptions(Terminal terminal) {
    this.terminal = terminal;
    this.input = new InputOptions(terminal);
  }

  Planned plan(boolean everyWarning) {
    PlanOptions options = solver.options();
    Supplier<RuleBook> book = rules.loadInBackground();
    Planning planning = Planning.of(input.read(book), book.get(), options.solver());
    Workload workload = WorkloadNames.find(planning.fleet(), name);
    Plan plan = planning.plan(solver.withTimeFor(planning.fleet().workloads().size(), options));
    terminal.warn(plan.warnings(), everyWarning);
    terminal.warnOfCaveats(plan);
    return new Planned(planning, plan, workload);
  }
}
