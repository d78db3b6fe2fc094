package dev.berth.api.cli;

import dev.berth.adapters.report.MarkdownPage;
import dev.berth.adapters.report.Page;
import dev.berth.adapters.report.Syntax;
import dev.berth.api.ui.HtmlReport;
import dev.berth.api.ui.Provenance;
import java.io.IOException;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * A command's result, in each of the formats that commands share.
 *
 * @param table writes it for a person, in full or not
 * @param document is written as JSON or YAML
 * @param provenance is asked for only for Markdown and HTML
 */
record CommandReport(
    String command,
    BiConsumer<Page, Boolean> table,
    Object document,
    Supplier<Provenance> provenance) {
  /** For a command that writes neither. */
  CommandReport(String command, BiConsumer<Page, Boolean> table, Object document) {
    this(command, table, document, () -> Provenance.NONE);
  }

  /** Each command has its own enum of formats, so that its help lists no others. */
  void print(Enum<?> format, boolean everything, Terminal terminal) throws IOException {
    switch (format.name()) {
      case "TABLE", "TEXT" -> terminal.print(filled(terminal.page(), everything));
      case "MARKDOWN" ->
          terminal.print(
              filled(new MarkdownPage(everything, provenance.get().lines()), everything));
      case "HTML" ->
          HtmlReport.write(
              command,
              document,
              page -> table.accept(page, false),
              provenance.get(),
              terminal.out());
      default -> Syntax.valueOf(format.name()).write(document, terminal.out());
    }
    terminal.out().flush();
  }

  private Page filled(Page page, boolean everything) {
    table.accept(page, everything);
    return page;
  }
}
