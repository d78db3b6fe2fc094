package dev.berth.api.failover;

import dev.berth.adapters.failover.StatusReport;
import dev.berth.adapters.report.Syntax;
import dev.berth.adapters.rules.WorkloadNames;
import dev.berth.api.cli.ExitCode;
import dev.berth.api.cli.InputOptions;
import dev.berth.api.cli.Planning;
import dev.berth.api.cli.RuleOptions;
import dev.berth.api.cli.SolverOptions;
import dev.berth.api.cli.Terminal;
import dev.berth.engine.failover.WorkloadStatus;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rebalance.BadOperationException;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code berth status}. */
@Command(
    name = "status",
    description = "Say which clusters have a workload, which failed, and which were skipped.")
public final class StatusCommand implements Callable<Integer> {
  enum Output {
    TABLE,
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
      description = "table (the default), json or yaml.")
  private Output output = Output.TABLE;

  @Option(names = "--all", description = "Also list the clusters that it is not meant for.")
  private boolean everything;

  public StatusCommand(Terminal terminal) {
    this.terminal = terminal;
    this.input = new InputOptions(terminal);
  }

  @Override
  public Integer call() throws IOException {
    PlanOptions options = solver.options();
    Planning planning = Planning.prepare(input, rules, options.solver());
    Fleet fleet = planning.snapshot().fleet();
    Workload workload;
    try {
      workload = WorkloadNames.find(fleet, name);
    } catch (IllegalArgumentException unknown) {
      throw new BadOperationException(String.valueOf(unknown.getMessage()));
    }
    Plan plan = planning.plan(options);
    ResultWriter.warn(terminal, plan, everything);
    WorkloadStatus status = WorkloadStatus.of(fleet, planning.rulings(), plan, workload);
    if (output == Output.TABLE) {
      ResultWriter.table(terminal, page -> StatusReport.write(status, page, everything));
    } else {
      ResultWriter.document(
          terminal, Syntax.valueOf(output.name()), out -> StatusReport.writeFields(status, out));
    }
    return ExitCode.DONE;
  }
}
