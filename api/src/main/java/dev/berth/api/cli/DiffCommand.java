package dev.berth.api.cli;

import static dev.berth.api.cli.CommandException.refuseIf;

import dev.berth.adapters.report.Text;
import dev.berth.adapters.rules.DiffReport;
import dev.berth.adapters.rules.PlanDiff;
import dev.berth.api.app.RulesDiffRequest;
import dev.berth.engine.plan.PlanOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code berth rules diff}. */
@Command(
    name = "diff",
    description = "Show what a change of rules would do to a fleet.",
    footer = {
      "%nA binding is listed under the first change that fits: newlyPending, "
          + "nowInBreach (it stays where a rule now forbids it), newlyPlaced, "
          + "placedDifferently, noLongerInBreach, priorityChanged or other. newAdvisory and "
          + "fewerAdvisories come beside those, and --max-changed does not count them. A new "
          + "price alone lists no binding.",
      "%nWith --goal it may be listed once more: as stoppedByRebalance, "
          + "movedByRebalance or placedByRebalance if only the new rules do that, or as "
          + "leftByRebalance for the reverse.",
      "%n--enforcement applies to the new side, which without --to is --from. A table "
          + "shows ten of each kind, and JSON all: version (1), summary, and changes, each "
          + "with its rule and reason, and from and to as in a plan's placements. Where there"
          + " are prices, cost has the bill as from and to."
    })
public final class DiffCommand extends Subcommand {
  enum DiffFormat {
    TABLE,
    MARKDOWN,
    JSON,
    HTML
  }

  @Option(
      names = "--from",
      paramLabel = "DIR",
      description = "The rules of today. Default: only the built-in ones.")
  private List<Path> from = new ArrayList<>();

  @Option(names = "--to", paramLabel = "DIR", description = "The rules that would replace them.")
  private List<Path> to = new ArrayList<>();

  @Option(
      names = "--library",
      split = ",",
      paramLabel = "NAME",
      description = "Ready-made policies that are on in both.")
  private List<String> library = new ArrayList<>();

  @Option(
      names = "--to-library",
      split = ",",
      paramLabel = "NAME",
      description = "Ready-made policies that the change switches on.")
  private List<String> added = new ArrayList<>();

  @Mixin private final EnforcementOption enforcement = new EnforcementOption();
  @Mixin private final InputOptions input = new InputOptions();
  @Mixin private final NowOption time = new NowOption();
  @Mixin private final SolverOptions solver = new SolverOptions();

  @Option(
      names = "--goal",
      split = ",",
      paramLabel = "GOAL",
      description = "Also show what a rebalance toward these goals would then move or stop.")
  private List<String> goals = new ArrayList<>();

  @Mixin private final BudgetOptions budget = new BudgetOptions();

  @Option(
      names = "--max-changed",
      paramLabel = "N",
      description = "Exit with 1 if more than N bindings change.")
  private int maxChanged = Integer.MAX_VALUE;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "table (the default), markdown, json or html.")
  private DiffFormat output = DiffFormat.TABLE;

  @Option(names = "--all", description = "List every change in full.")
  private boolean everything;

  @Override
  public Integer call() throws IOException {
    PlanOptions options = solver.options();
    refuseIf(maxChanged < 0, "--max-changed cannot be negative");
    refuseIf(goals.isEmpty() && budget.given(), "a rebalance's budget needs --goal");
    RulesDiffRequest.RulesDiff result =
        new RulesDiffRequest(
                from,
                to,
                library,
                added,
                enforcement.modes(),
                goals.isEmpty() ? null : budget.toward(goals),
                time.orPresent())
            .run(book -> input.read(() -> book), options);
    terminal().warn(result.warnings(), everything);
    if (!result.complete()) {
      terminal()
          .warn("the time limit cut a search short, so some changes may not be the rules' doing");
    }
    PlanDiff diff = result.diff();
    DiffReport report = new DiffReport(diff, everything);
    new CommandReport(
            "rules diff",
            (page, all) -> report.writeTable(page),
            report.document(),
            () ->
                input
                    .provenance()
                    .with("Old rules", result.before())
                    .with("New rules", result.after()))
        .print(output, everything, terminal());
    if (diff.changed() > maxChanged) {
      terminal()
          .note(
              "error: "
                  + Text.count(diff.changed(), "binding")
                  + " would change; --max-changed is "
                  + maxChanged);
      return ExitCode.CHECK_FAILED;
    }
    return ExitCode.DONE;
  }
}
