package dev.berth.api.cli;

import dev.berth.adapters.input.BindingsWriter;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.live.Handover;
import dev.berth.adapters.report.OperationDocument;
import dev.berth.adapters.report.OperationTable;
import dev.berth.adapters.report.Page;
import dev.berth.adapters.report.PlanTable;
import dev.berth.adapters.report.Syntax;
import dev.berth.api.ui.HtmlReport;
import dev.berth.engine.rebalance.Operation;
import java.io.IOException;
import java.util.Objects;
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
  private PlanCommand.Output output = PlanCommand.Output.TABLE;

  @Option(names = "--all", description = "List every cluster, move and warning in the table.")
  private boolean everything;

  public OperationOutput(Terminal terminal) {
    this.terminal = terminal;
  }

  boolean bindings() {
    return output == PlanCommand.Output.BINDINGS;
  }

  public void write(Operation operation, Snapshot snapshot) throws IOException {
    write(operation, snapshot, out -> {});
  }

  /** {@code more} writes further fields of the JSON or YAML document. */
  public void write(Operation operation, Snapshot snapshot, Syntax.Content more)
      throws IOException {
    terminal.warn(operation.plan().warnings(), everything);
    if (output != PlanCommand.Output.TABLE) {
      PlanTable.caveats(operation.plan()).forEach(caveat -> terminal.note("warning: " + caveat));
    }
    switch (output) {
      case TABLE -> {
        Page page = terminal.page();
        OperationTable.write(operation, page, everything);
        terminal.print(page);
      }
      case MARKDOWN ->
          terminal.printMarkdown(
              page -> OperationTable.write(operation, page, everything), everything);
      case JSON -> document(operation, Syntax.JSON, more);
      case YAML -> document(operation, Syntax.YAML, more);
      case HTML ->
          HtmlReport.write(
              Objects.requireNonNull(command).name(),
              out -> OperationDocument.writeFields(operation, out),
              page -> OperationTable.write(operation, page, false),
              terminal.out());
      case BINDINGS -> {
        operation.notes().forEach(note -> terminal.note("note: " + note));
        BindingsWriter.write(
            snapshot, operation.plan(), Handover.carryingState(operation.waves()), terminal.out());
      }
    }
    terminal.out().flush();
  }

  private void document(Operation operation, Syntax syntax, Syntax.Content more)
      throws IOException {
    syntax.write(
        out -> {
          out.writeStartObject();
          OperationDocument.writeFields(operation, out);
          more.writeTo(out);
          out.writeEndObject();
        },
        terminal.out());
  }
}
