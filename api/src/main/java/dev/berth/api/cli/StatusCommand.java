package dev.berth.api.cli;

import dev.berth.adapters.failover.StatusReport;
import dev.berth.adapters.rules.WorkloadNames;
import dev.berth.api.app.Planning;
import dev.berth.engine.failover.WorkloadStatus;
import dev.berth.engine.model.Workload;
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

/** {@code berth status}. */
@Command(
    name = "status",
    description = "Say which clusters have a workload, which failed, and which were skipped.")
public final class StatusCommand implements Callable<Integer> {
  enum StatusFormat {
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
  private StatusFormat output = StatusFormat.TABLE;

  @Option(names = "--all", description = "Also list the clusters that it is not meant for.")
  private boolean everything;

  public StatusCommand(Terminal terminal) {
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
    terminal.warn(plan.warnings(), everything);
    terminal.warnOfCaveats(plan);
    WorkloadStatus status = planning.status(plan, workload);
    new CommandReport(
            "status",
            (page, all) -> StatusReport.write(status, page, all),
            StatusReport.document(status))
        .print(output, everything, terminal);
    return ExitCode.DONE;
  }
}
