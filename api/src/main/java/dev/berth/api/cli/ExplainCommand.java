package dev.berth.api.cli;

import dev.berth.adapters.rules.ExplanationReport;
import dev.berth.engine.plan.Explanation;
import java.io.IOException;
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
public final class ExplainCommand extends Subcommand {
  enum ExplainFormat {
    TEXT,
    JSON,
    YAML
  }

  @Mixin private final WorkloadOptions workload = new WorkloadOptions();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text (the default), json or yaml.")
  private ExplainFormat output = ExplainFormat.TEXT;

  @Override
  public Integer call() throws IOException {
    WorkloadOptions.Planned planned = workload.plan(false);
    Explanation explanation = planned.planning().explain(planned.plan(), planned.workload());
    new CommandReport(
            "explain",
            (page, all) -> ExplanationReport.write(explanation, page),
            ExplanationReport.document(explanation))
        .print(output, false, terminal());
    return ExitCode.DONE;
  }
}
