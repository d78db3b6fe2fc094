package dev.berth.api.cli;

import static dev.berth.api.cli.CommandException.refuseIf;

import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.report.OperationDocument;
import dev.berth.adapters.report.Text;
import dev.berth.adapters.saved.SavedPlan;
import dev.berth.api.app.Rebalancing;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rebalance.Goal;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rebalance.Outcome;
import dev.berth.engine.rebalance.RebalanceOptions;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code berth rebalance}. */
@Command(
    name = "rebalance",
    description = "Show few, safe moves of running work that reach a goal. Changes nothing.")
public final class RebalanceCommand extends Subcommand {
  private static final int MOST_NAMED = 10;

  @Mixin private final InputOptions input = new InputOptions();

  @Option(
      names = "--goal",
      required = true,
      split = ",",
      paramLabel = "GOAL",
      description =
          "place-pending, fix-drift, unstick, level[=RESOURCE], consolidate, cost, drain=CLUSTER, failback or survive=cluster|zone|region. The most important first.")
  private List<String> goals = new ArrayList<>();

  @Mixin private final BudgetOptions budget = new BudgetOptions();

  @Option(names = "--fail-on-unmet", description = "Exit with 1 if a goal is not met.")
  private boolean failOnUnmet;

  @Option(
      names = "--preempt",
      description =
          "Let place-pending stop work of a lower priority. Short for --library preemption.")
  private boolean preempt;

  @Mixin private final RuleOptions rules = new RuleOptions();
  @Mixin private final SolverOptions solver = new SolverOptions();
  @Mixin private final OperationOutput output = new OperationOutput();
  @Mixin private final SaveOption save = new SaveOption();

  @Mixin private final DetailedExitCode detailed = new DetailedExitCode();

  @Override
  public Integer call() throws IOException {
    RebalanceOptions wanted = budget.toward(goals);
    if (preempt) {
      refuseIf(
          wanted.budget().noDowntime(), "--preempt stops workloads, which --no-downtime forbids");
      refuseIf(
          !wanted.goals().contains(new Goal(Goal.Kind.PLACE_PENDING, "")),
          "--preempt needs --goal place-pending");
      rules.switchOn("preemption");
    }
    PlanOptions options = solver.options();
    save.check();
    Snapshot snapshot = input.read(rules.loadInBackground());
    RuleBook loaded = rules.get();
    Rebalancing result =
        watching(options, watched -> Rebalancing.run(wanted, snapshot, loaded, watched));
    Operation operation = result.operation();
    save.write(() -> SavedPlan.of("rebalance", operation, result.snapshot(), loaded.hash()));
    output.write(
        operation, result.snapshot(), input.provenance(rules), OperationDocument.of(operation));
    if (failOnUnmet && !operation.unmet().isEmpty()) {
      operation.unmet().forEach(outcome -> terminal().note(unmet(outcome)));
      return ExitCode.CHECK_FAILED;
    }
    return detailed.of(operation);
  }

  private static String unmet(Outcome outcome) {
    List<WorkloadId> staying = outcome.staying().stream().map(Outcome.Staying::workload).toList();
    return outcome.goal()
        + " is not met"
        + (staying.isEmpty() ? "" : ": " + Text.some(staying, MOST_NAMED));
  }
}
