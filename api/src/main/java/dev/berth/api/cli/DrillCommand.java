package dev.berth.api.cli;

import static dev.berth.api.cli.CommandException.refuseIf;

import dev.berth.adapters.failover.DrillDocument;
import dev.berth.adapters.failover.DrillTable;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.report.Syntax;
import dev.berth.api.app.DrillRequest;
import dev.berth.api.app.FleetChecks;
import dev.berth.engine.failover.DrillReport;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.PlanOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code berth drill}. */
@Command(
    name = "drill",
    description = "Rehearse the loss of each cluster, zone or region. Changes nothing.")
public final class DrillCommand extends Subcommand {
  enum DrillFormat {
    TABLE,
    MARKDOWN,
    JSON,
    YAML,
    HTML,
    QUOTAS
  }

  @Mixin private final InputOptions input = new InputOptions();
  @Mixin private final RuleOptions rules = new RuleOptions();
  @Mixin private final SolverOptions solver = new SolverOptions();

  @Option(
      names = "--lose",
      split = ",",
      paramLabel = "WHAT",
      description =
          "A cluster's name, zone=NAME, region=NAME or provider=NAME; or just zone, region or provider for each in turn. Default: each cluster in turn.")
  private List<String> lose = new ArrayList<>();

  @Option(names = "--fail-on-stranded", description = "Exit with 1 if a loss strands anything.")
  private boolean gate;

  @Option(names = "--no-quotas", description = "Do not look for quotas, which is quicker.")
  private boolean noQuotas;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description =
          "table (the default), markdown, json, yaml, html, or quotas for the recommended ones as manifests.")
  private DrillFormat output = DrillFormat.TABLE;

  @Option(names = "--all", description = "List every move of every loss in the table.")
  private boolean everything;

  @Override
  public Integer call() throws IOException {
    refuseIf(noQuotas && output == DrillFormat.QUOTAS, "-o quotas does not go with --no-quotas");
    PlanOptions options = solver.options();
    Snapshot snapshot = input.read(rules.loadInBackground());
    Fleet fleet = FleetChecks.requireCluster(snapshot.fleet());
    refuseIf(
        gate && fleet.workloads().stream().noneMatch(Workload::running),
        "nothing in the input runs, so every loss would pass; drill an export, or the output of `berth plan -o bindings`");
    DrillRequest request = new DrillRequest(lose, !noQuotas);
    DrillReport report =
        watching(
            "losses tried",
            progress -> request.run(snapshot, rules.get(), options.withProgress(progress)));
    terminal().warn(report.warnings(), everything);
    if (output == DrillFormat.QUOTAS) {
      Syntax.YAML.write(DrillDocument.quotas(report), terminal().out());
    } else {
      new CommandReport(
              "drill",
              (page, all) -> DrillTable.write(report, page, all),
              DrillDocument.of(report),
              input.provenance(rules))
          .print(output, everything, terminal());
    }
    boolean failed = gate && !report.survives();
    if (output == DrillFormat.QUOTAS || (failed && output != DrillFormat.TABLE)) {
      terminal().note(DrillTable.headline(report));
    }
    return failed ? ExitCode.CHECK_FAILED : ExitCode.DONE;
  }
}
