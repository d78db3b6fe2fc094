package dev.berth.api.mcp;

import dev.berth.adapters.input.Snapshot;
import dev.berth.api.cli.CommandException;
import dev.berth.api.cli.ExitCode;
import dev.berth.api.cli.InputOptions;
import dev.berth.api.cli.RuleOptions;
import dev.berth.api.cli.SolverOptions;
import dev.berth.api.cli.Terminal;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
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
public final class McpCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin private final InputOptions input;
  @Mixin private final RuleOptions rules = new RuleOptions();
  @Mixin private final SolverOptions solver = new SolverOptions();

  public McpCommand(Terminal terminal) {
    this.terminal = terminal;
    this.input = new InputOptions(terminal);
  }

  @Override
  public Integer call() throws IOException {
    PlanOptions options = solver.options();
    if (options.solver().baseline()) {
      throw new CommandException(
          ExitCode.BAD_INPUT, "--solver karmada breaks constraints, so it cannot answer for Berth");
    }
    if (input.readsStandardInput()) {
      throw new CommandException(
          ExitCode.BAD_INPUT,
          "standard input carries the protocol, so -f needs a file or a folder");
    }
    Supplier<RuleBook> book = rules.loadInBackground();
    Snapshot snapshot = input.read(book);
    terminal.warn(snapshot.warnings(), false);
    Stdio.serve(new FileFleet(snapshot, book.get(), options), terminal);
    return ExitCode.DONE;
  }
}
