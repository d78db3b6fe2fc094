package dev.berth.api.cli;

import dev.berth.adapters.report.Page;
import dev.berth.adapters.report.Syntax;
import dev.berth.adapters.rules.ExplanationReport;
import dev.berth.engine.plan.Explanation;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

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

  @Mixin private final WorkloadOptions workload;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text (the default), json or yaml.")
  private ExplainFormat output = ExplainFormat.TEXT;

  public ExplainCommand(Terminal terminal) {
    this.terminal = terminal;
    this.workload = new WorkloadOptions(terminal);
  }

  @Override
  public Integer call() throws IOException {
    WorkloadOptions.Planned planned = workload.plan(false);
    Explanation explanation = planned.planning().explain(planned.plan(), planned.workload());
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
