package dev.berth.benchmarks.measure;

import dev.berth.adapters.report.Text;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A Markdown table on standard output, printed a row at a time as results come in. */
public final class Table {
  private Table() {}

  /** The header's titles have a bar between them, as in Markdown. */
  public static Table of(String title, String header) {
    String[] titles = header.split(" \\| ");
    System.out.println("\n### " + title + "\n");
    Table table = new Table();
    table.row((Object[]) titles);
    System.out.println("|---".repeat(titles.length) + "|");
    return table;
  }

  public void row(Object... cells) {
    System.out.println(
        Stream.of(cells).map(Table::text).collect(Collectors.joining(" | ", "| ", " |")));
  }

  private static String text(Object cell) {
    return cell instanceof Integer count
        ? Text.number(count)
        : Text.printable(cell.toString()).replace("|", "\\|");
  }
}
