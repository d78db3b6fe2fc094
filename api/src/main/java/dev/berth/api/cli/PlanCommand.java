package dev.berth.api.cli;

import dev.berth.adapters.binding.BindingsWriter;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.report.PlanDocument;
import dev.berth.adapters.report.PlanTable;
import dev.berth.adapters.saved.SavedPlan;
import dev.berth.api.app.Planning;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code berth plan}. */
@Command(name = "plan", description = "Show where the pending bindings should go. Changes nothing.")
public final class PlanCommand extends Subcommand {
  enum PlanFormat {
    TABLE,
    MARKDOWN,
    JSON,
    YAML,
    BINDINGS,
    HTML
  }

  @Mixin private final InputOptions input = new InputOptions();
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

  @Override
  public Integer call() throws IOException {
    PlanOptions options = solver.options();
    save.check();
    Snapshot snapshot = input.read(rules.loadInBackground());
    Planning planning = Planning.of(snapshot, rules.get(), options.solver());
    Plan plan =
        watching(solver.withTimeFor(snapshot.fleet().workloads().size(), options), planning::plan);
    save.write(() -> SavedPlan.of("plan", planning.inWaves(plan), snapshot, rules.get().hash()));
    terminal().warn(plan.warnings(), everything);
    if (output != PlanFormat.TABLE) {
      terminal().warnOfCaveats(plan);
    }
    if (output == PlanFormat.BINDINGS) {
      BindingsWriter.write(snapshot, plan, terminal().out());
      terminal().out().flush();
    } else {
      new CommandReport(
              "plan",
              (page, all) -> PlanTable.write(plan, page, all),
              PlanDocument.of(plan),
              input.provenance(rules))
          .print(output, everything, terminal());
    }
    return ExitCode.DONE;
  }
}
