package dev.berth.api.mcp;

import static dev.berth.api.cli.CommandException.refuseIf;

import dev.berth.adapters.input.Snapshot;
import dev.berth.api.cli.ExitCode;
import dev.berth.api.cli.InputOptions;
import dev.berth.api.cli.RuleOptions;
import dev.berth.api.cli.SolverOptions;
import dev.berth.api.cli.Subcommand;
import dev.berth.engine.plan.PlanOptions;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code berth mcp}. Every command loads this class, so it names no class of the SDK's. */
@Command(
    name = "mcp",
    description =
        "Give an assistant read-only tools on a fleet, by MCP on standard input and output.",
    footer = {
      "%nRun berth plan once first, so that the client does not wait for rules to "
          + "compile. It takes neither -f - nor the karmada solver. A message may have 16 "
          + "MiB. The last drill or rebalance is kept, so that its next page is quick."
    })
public final class McpCommand extends Subcommand {
  @Mixin private final InputOptions input = new InputOptions();
  @Mixin private final RuleOptions rules = new RuleOptions();
  @Mixin private final SolverOptions solver = new SolverOptions();

  @Override
  public Integer call() throws IOException {
    PlanOptions options = solver.options();
    refuseIf(
        options.solver().baseline(),
        "--solver karmada breaks constraints, so it cannot answer for Berth");
    refuseIf(
        input.readsStandardInput(),
        "standard input carries the protocol, so -f needs a file or a folder");
    Snapshot snapshot = input.read(rules.loadInBackground());
    terminal().warn(snapshot.warnings(), false);
    Stdio.serve(new FileFleet(snapshot, rules.get(), options), terminal());
    return ExitCode.DONE;
  }
}
