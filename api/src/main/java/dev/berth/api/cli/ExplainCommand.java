package dev.berth.api.cli;

import dev.berth.adapters.report.Page;
import dev.berth.adapters.report.Syntax;
import dev.berth.adapters.rules.ExplanationReport;
import dev.berth.adapters.rules.WorkloadNames;
import dev.berth.api.app.Planning;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Explanation;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code berth explain}. */
@Command(
    name = "explain",
    description = "Say why a workload goes where it does, and not elsewhere.",
    footer = {
      "%nJSON has version (1), placement, why, obstacles, conflicts, remedies and "
          + "clusters. An obstacle has rule, reason and curable, which says whether more room"
          + " or quota would remove it. Long amounts are rounded: up if needed, down if free."
    })
public final class ExplainCommand implements Callable<Integer> {
  enum ExplainFormat {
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
  private ExplainFormat output = ExplainFormat.TEXT;

  public ExplainCommand(Terminal terminal) {
    this.terminal = terminal;
    this.input = new InputOptions(terminal);
  }

  @Override
  public Integer call() throws IOException {
    PlanOptions options = solver.options();
    Supplier<RuleBook> book = rules.loadInBackground();
    Planning planning = Planning.of(input.read(book), book.get(), options.solver());
    Workload workload = WorkloadNames.find(planning.fleet(), name);
    Plan plan = planning.plan(options);
    terminal.warn(plan.warnings(), false);
    terminal.warnOfCaveats(plan);
    Explanation explanation = planning.explain(plan, workload);
    if (output == ExplainFormat.TEXT) {
      Page page = terminal.page();
      ExplanationReport.write(explanation, page);
      terminal.print(page);
    } else {
      (output == ExplainFormat.JSON ? Syntax.JSON : Syntax.YAML)
          .write(ExplanationReport.document(explanation), terminal.out());
    }
    return ExitCode.DONE;
  }
}
