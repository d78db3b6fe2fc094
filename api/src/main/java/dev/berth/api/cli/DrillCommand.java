package dev.berth.api.cli;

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
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code berth drill}. */
@Command(
    name = "drill",
    description = "Rehearse the loss of each cluster, zone or region. Changes nothing.")
public final class DrillCommand implements Callable<Integer> {
  enum DrillFormat {
    TABLE,
    MARKDOWN,
    JSON,
    YAML,
    HTML,
    QUOTAS
  }

  private final Terminal terminal;

  @Mixin private final InputOptions input;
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

  public DrillCommand(Terminal terminal) {
    this.terminal = terminal;
    this.input = new InputOptions(terminal);
  }

  @Override
  public Integer call() throws IOException {
    if (noQuotas && output == DrillFormat.QUOTAS) {
      throw new CommandException(ExitCode.BAD_INPUT, "-o quotas does not go with --no-quotas");
    }
    PlanOptions options = solver.options();
    Supplier<RuleBook> book = rules.loadInBackground();
    Snapshot snapshot = input.read(book);
    Fleet fleet = FleetChecks.requireCluster(snapshot.fleet());
    if (gate && fleet.workloads().stream().noneMatch(Workload::running)) {
      throw new CommandException(
          ExitCode.BAD_INPUT,
          "nothing in the input runs, so every loss would pass; drill an export, or the output of `berth plan -o bindings`");
    }
    DrillReport report;
    try (SearchProgress watch = new SearchProgress(terminal, "losses tried")) {
      report =
          new DrillRequest(lose, !noQuotas).run(snapshot, book.get(), options.withProgress(watch));
    }
    terminal.warn(report.warnings(), everything);
    if (output == DrillFormat.QUOTAS) {
      Syntax.YAML.write(DrillDocument.quotas(report), terminal.out());
    } else {
      new CommandReport(
              "drill",
              (page, all) -> DrillTable.write(report, page, all),
              DrillDocument.of(report),
              () -> input.provenance().with("Rules", book.get()))
          .print(output, everything, terminal);
    }
    boolean failed = gate && !report.survives();
    if (output == DrillFormat.QUOTAS || (failed && output != DrillFormat.TABLE)) {
      terminal.note(DrillTable.headline(report));
    }
    return failed ? ExitCode.CHECK_FAILED : ExitCode.DONE;
  }
}
