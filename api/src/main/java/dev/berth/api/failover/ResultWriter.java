package dev.berth.api.failover;

import dev.berth.adapters.report.Page;
import dev.berth.adapters.report.PlanTable;
import dev.berth.adapters.report.Syntax;
import dev.berth.api.cli.Terminal;
import dev.berth.engine.plan.Plan;
import java.io.IOException;
import java.util.function.Consumer;

/** Writes a command's result in the format that was asked for. */
final class ResultWriter {
  private ResultWriter() {}

  static void table(Terminal terminal, Consumer<Page> content) throws IOException {
    Page page = terminal.page();
    content.accept(page);
    terminal.print(page);
  }

  static void document(Terminal terminal, Syntax syntax, Syntax.Content fields) throws IOException {
    syntax.write(
        out -> {
          out.writeStartObject();
          fields.writeTo(out);
          out.writeEndObject();
        },
        terminal.out());
  }

  /** A plan's warnings, and what its reader has to know of how it ended. */
  static void warn(Terminal terminal, Plan plan, boolean everything) {
    terminal.warn(plan.warnings(), everything);
    PlanTable.caveats(plan).forEach(caveat -> terminal.note("warning: " + caveat));
  }
}
