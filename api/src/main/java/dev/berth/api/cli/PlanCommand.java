package dev.berth.api.cli;

import dev.berth.adapters.input.BindingsWriter;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.report.Page;
import dev.berth.adapters.report.PlanDocument;
import dev.berth.adapters.report.PlanTable;
import dev.berth.adapters.report.Syntax;
import dev.berth.api.ui.HtmlReport;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rebalance.Rebalancer;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code berth plan}. */
@Command(name = "plan", description = "Show where the pending bindings should go. Changes nothing.")
public final class PlanCommand implements Callable<Integer> {
  enum Output {
    TABLE,
    MARKDOWN,
    JSON,
    YAML,
    BINDINGS,
    HTML
  }

  private final Terminal terminal;

  @Mixin private final InputOptions input;
  @Mixin private final RuleOptions rules = new RuleOptions();
  @Mixin private final SolverOptions solver = new SolverOptions();
  @Mixin private final SaveOption save = new SaveOption();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description =
          "table (the default), markdown, json, yaml, html, or bindings for Karmada's own objects.")
  private Output output = Output.TABLE;

  @Option(names = "--all", description = "List every cluster, binding and warning in the table.")
  private boolean everything;

  public PlanCommand(Terminal terminal) {
    this.terminal = terminal;
    this.input = new InputOptions(terminal);
  }

  @Override
  public Integer call() throws IOException {
    PlanOptions options = solver.options();
    save.check();
    Supplier<RuleBook> book = rules.loadInBackground();
    Snapshot snapshot = input.read(book);
    Planning planning = Planning.of(snapshot, book.get(), rules.given(), options.solver());
    Plan plan;
    try (SearchWatch watch = new SearchWatch(terminal)) {
      plan = planning.plan(options.withProgress(watch));
    }
    if (save.given()) {
      save.write(
          "plan",
          Rebalancer.inWaves(snapshot.fleet(), planning.rulings(), plan),
          snapshot,
          book.get().hash());
    }
    terminal.warn(plan.warnings(), everything);
    if (output != Output.TABLE) {
      caveats(plan);
    }
    switch (output) {
      case TABLE -> {
        Page page = terminal.page();
        PlanTable.write(plan, page, everything);
        terminal.print(page);
      }
      case MARKDOWN ->
          terminal.printMarkdown(page -> PlanTable.write(plan, page, everything), everything);
      case JSON -> PlanDocument.write(plan, Syntax.JSON, terminal.out());
      case YAML -> PlanDocument.write(plan, Syntax.YAML, terminal.out());
      case HTML ->
          HtmlReport.write(
              "plan",
              out -> PlanDocument.writeFields(plan, out),
              page -> PlanTable.write(plan, page, false),
              terminal.out());
      case BINDINGS -> BindingsWriter.write(planning.snapshot(), plan, terminal.out());
    }
    terminal.out().flush();
    return ExitCode.DONE;
  }

  private void caveats(Plan plan) {
    PlanTable.caveats(plan).forEach(caveat -> terminal.note("warning: " + caveat));
  }
}
