package dev.berth.api.cli;

import dev.berth.adapters.binding.BindingsWriter;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.report.PlanDocument;
import dev.berth.adapters.report.PlanTable;
import dev.berth.api.app.Planning;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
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
  enum PlanFormat {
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
  private PlanFormat output = PlanFormat.TABLE;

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
    Planning planning = Planning.of(snapshot, book.get(), options.solver());
    Plan plan;
    try (SearchProgress watch = new SearchProgress(terminal)) {
      int bindings = snapshot.fleet().workloads().size();
      plan = planning.plan(solver.withTimeFor(bindings, options).withProgress(watch));
    }
    if (save.given()) {
      save.write("plan", planning.inWaves(plan), snapshot, book.get().hash());
    }
    terminal.warn(plan.warnings(), everything);
    if (output != PlanFormat.TABLE) {
      terminal.warnOfCaveats(plan);
    }
    if (output == PlanFormat.BINDINGS) {
      BindingsWriter.write(snapshot, plan, terminal.out());
      terminal.out().flush();
    } else {
      new CommandReport(
              "plan",
              (page, all) -> PlanTable.write(plan, page, all),
              PlanDocument.of(plan),
              () -> input.provenance().with("Rules", book.get()))
          .print(output, everything, terminal);
    }
    return ExitCode.DONE;
  }
}
