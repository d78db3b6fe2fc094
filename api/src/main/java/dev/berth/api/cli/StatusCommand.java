package dev.berth.api.cli;

import dev.berth.adapters.failover.StatusReport;
import dev.berth.engine.failover.WorkloadStatus;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code berth status}. */
@Command(
    name = "status",
    description = "Say which clusters have a workload, which failed, and which were skipped.")
public final class StatusCommand extends Subcommand {
  enum StatusFormat {
    TABLE,
    JSON,
    YAML
  }

  @Mixin private final WorkloadOptions workload = new WorkloadOptions();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "table (the default), json or yaml.")
  private StatusFormat output = StatusFormat.TABLE;

  @Option(names = "--all", description = "Also list the clusters that it is not meant for.")
  private boolean everything;

  @Override
  public Integer call() throws IOException {
    WorkloadOptions.Planned planned = workload.plan(everything);
    WorkloadStatus status = planned.planning().status(planned.plan(), planned.workload());
    new CommandReport(
            "status",
            (page, all) -> StatusReport.write(status, page, all),
            StatusReport.document(status))
        .print(output, everything, terminal());
    return ExitCode.DONE;
  }
}
