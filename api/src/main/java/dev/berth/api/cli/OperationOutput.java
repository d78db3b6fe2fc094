package dev.berth.api.cli;

import dev.berth.adapters.binding.BindingsWriter;
import dev.berth.adapters.binding.Handover;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.report.OperationDocument;
import dev.berth.adapters.report.OperationTable;
import dev.berth.api.ui.Provenance;
import dev.berth.engine.rebalance.Operation;
import java.io.IOException;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** The {@code -o} and {@code --all} options of a command that yields an operation. */
public final class OperationOutput extends CommandPart {
  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description =
          "table (the default), markdown, json, yaml, html, or bindings for Karmada's own objects.")
  private PlanCommand.PlanFormat output = PlanCommand.PlanFormat.TABLE;

  @Option(names = "--all", description = "List every cluster, move and warning in the table.")
  private boolean everything;

  boolean bindings() {
    return output == PlanCommand.PlanFormat.BINDINGS;
  }

  /** The document is for JSON and YAML, and may have more fields than an operation's own. */
  public void write(
      Operation operation, Snapshot snapshot, Supplier<Provenance> provenance, Object document)
      throws IOException {
    terminal().warn(operation.plan().warnings(), everything);
    if (output != PlanCommand.PlanFormat.TABLE) {
      terminal().warnOfCaveats(operation.plan());
    }
    if (bindings()) {
      operation.notes().forEach(note -> terminal().note("note: " + note));
      BindingsWriter.write(
          snapshot, operation.plan(), Handover.carryingState(operation.waves()), terminal().out());
      terminal().out().flush();
      return;
    }

    new CommandReport(
            command().name(),
            (page, all) -> OperationTable.write(operation, page, all),
            output == PlanCommand.PlanFormat.HTML ? OperationDocument.of(operation) : document,
            provenance)
        .print(output, everything, terminal());
  }
}
