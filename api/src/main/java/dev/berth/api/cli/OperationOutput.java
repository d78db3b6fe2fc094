package dev.berth.api.cli;

import dev.berth.adapters.binding.BindingsWriter;
import dev.berth.adapters.binding.Handover;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.report.OperationDocument;
import dev.berth.adapters.report.OperationTable;
import dev.berth.api.ui.Provenance;
import dev.berth.engine.rebalance.Operation;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code -o} and {@code --all} options of a command that yields an operation. */
public final class OperationOutput {
  private final Terminal terminal;

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description =
          "table (the default), markdown, json, yaml, html, or bindings for Karmada's own objects.")
  private PlanCommand.PlanFormat output = PlanCommand.PlanFormat.TABLE;

  @Option(names = "--all", description = "List every cluster, move and warning in the table.")
  private boolean everything;

  public OperationOutput(Terminal terminal) {
    this.terminal = terminal;
  }

  boolean bindings() {
    return output == PlanCommand.PlanFormat.BINDINGS;
  }

  public void write(Operation operation, Snapshot snapshot, Supplier<Provenance> provenance)
      throws IOException {
    write(operation, snapshot, provenance, OperationDocument.of(operation));
  }

  /** The same, with a JSON or YAML document that has further fields. */
  public void write(
      Operation operation, Snapshot snapshot, Supplier<Provenance> provenance, Object document)
      throws IOException {
    terminal.warn(operation.plan().warnings(), everything);
    if (output != PlanCommand.PlanFormat.TABLE) {
      terminal.warnOfCaveats(operation.plan());
    }
    if (bindings()) {
      operation.notes().forEach(note -> terminal.note("note: " + note));
      BindingsWriter.write(
          snapshot, operation.plan(), Handover.carryingState(operation.waves()), terminal.out());
      terminal.out().flush();
      return;
    }

    new CommandReport(
            Objects.requireNonNull(command).name(),
            (page, all) -> OperationTable.write(operation, page, all),
            output == PlanCommand.PlanFormat.HTML ? OperationDocument.of(operation) : document,
            provenance)
        .print(output, everything, terminal);
  }
}
