package dev.berth.api.workbench;

import dev.berth.adapters.report.Page;
import dev.berth.adapters.report.PlanTable;
import dev.berth.adapters.report.Syntax;
import dev.berth.adapters.rules.ExplanationReport;
import dev.berth.adapters.rules.WorkloadNames;
import dev.berth.api.cli.CommandException;
import dev.berth.api.cli.ExitCode;
import dev.berth.api.cli.InputOptions;
import dev.berth.api.cli.Planning;
import dev.berth.api.cli.RuleOptions;
import dev.berth.api.cli.SolverOptions;
import dev.berth.api.cli.Terminal;
import dev.berth.engine.Planner;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Explanation;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code berth explain}. */
@Command(
    name = "explain",
    description = "Say why a workload goes where it does, and not elsewhere.")
public final class ExplainCommand implements Callable<Integer> {
  enum Output {
    TEXT,
    JSON,
    YAML
  }

  private final Terminal terminal;

  @Parameters(
      paramLabel = "WORKLOAD",
      description =
          "The name of a workload or of its binding, as [namespace/][kind/]name. Give it before -f.")
  private String name = "";

  @Mixin private final InputOptions input;
  @Mixin private final RuleOptions rules = new RuleOptions();
  @Mixin private final SolverOptions solver = new SolverOptions();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text (the default), json or yaml.")
  private Output output = Output.TEXT;

  public ExplainCommand(Terminal terminal) {
    this.terminal = terminal;
    this.input = new InputOptions(terminal);
  }

  @Override
  public Integer call() throws IOException {
    PlanOptions options = solver.options();
    Planning planning = Planning.prepare(input, rules, options.solver());
    Fleet fleet = planning.snapshot().fleet();
    Workload workload = find(fleet);
    Plan plan = planning.plan(options);
    terminal.warn(plan.warnings(), false);
    PlanTable.caveats(plan).forEach(caveat -> terminal.note("warning: " + caveat));
    Explanation explanation = Planner.explain(fleet, planning.rulings(), plan, workload.id());
    if (output == Output.TEXT) {
      Page page = terminal.page();
      ExplanationReport.write(explanation, page);
      terminal.print(page);
    } else {
      (output == Output.JSON ? Syntax.JSON : Syntax.YAML)
          .write(out -> ExplanationReport.writeTo(explanation, out), terminal.out());
    }
    return ExitCode.DONE;
  }

  private Workload find(Fleet fleet) {
    try {
      return WorkloadNames.find(fleet, name);
    } catch (IllegalArgumentException unknown) {
      throw new CommandException(ExitCode.BAD_INPUT, String.valueOf(unknown.getMessage()));
    }
  }
}
