package dev.berth.adapters.report;

import java.util.List;
import java.util.stream.Stream;

/** Lines of text for a terminal. All that it is given is escaped, so only it can emit colour. */
public sealed class Page permits MarkdownPage {
  /** How a line or a cell stands out when colour is on. */
  public enum Tone {
    PLAIN(""),
    STRONG("1"),
    FAINT("2"),
    BAD("31"),
    GOOD("32"),
    NOTICE("33");

    private final String code;

    Tone(String code) {
      this.code = code;
    }
  }

  /** A piece of a line or of a table. */
  public record Cell(String text, Tone tone) {
    public Cell {
      text = Text.printable(text);
    }

    public static Cell of(String text) {
      return new Cell(text, Tone.PLAIN);
    }

    /** A row in which nothing stands out. */
    public static List<Cell> row(String... texts) {
      return Stream.of(texts).map(Cell::of).toList();
    }
  }

  /** A longer cell pushes its own row along, instead of widening every row. */
  private static final int WIDEST_COLUMN = 64;

  private final StringBuilder text = new StringBuilder();
  private final boolean colour;

  public Page(boolean colour) {
    this.colour = colour;
  }

  public void line(String line) {
    line(Tone.PLAIN, line);
  }

  public void line(Tone tone, String line) {
    line(List.of(new Cell(line, tone)));
  }

  public void line(List<Cell> cells) {
    cells.forEach(this::append);
    text.append('\n');
  }

  /** Sets what follows apart with an empty line. */
  public void gap() {
    if (!text.isEmpty()) {
      text.append('\n');
    }
  }

  /** Left-aligned columns under a header. A column that no row fills is left out. */
  public void table(List<String> header, List<List<Cell>> rows) {
    int[] widths = new int[header.size()];
    for (List<Cell> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        int length = row.get(i).text().length();
        if (length > 0) {
          int needed = Math.max(length, Text.printable(header.get(i)).length());
          widths[i] = Math.max(widths[i], Math.min(needed, WIDEST_COLUMN));
        }
      }
    }
    row(header.stream().map(title -> new Cell(title, Tone.STRONG)).toList(), widths);
    rows.forEach(row -> row(row, widths));
  }

  private void row(List<Cell> cells, int[] widths) {
    int padding = 0;
    for (int i = 0; i < cells.size(); i++) {
      if (widths[i] == 0) {
        continue;
      }
      Cell cell = cells.get(i);
      if (!cell.text().isEmpty()) {
        text.append(" ".repeat(padding));
        padding = 0;
        append(cell);
      }
      padding += Math.max(0, widths[i] - cell.text().length()) + 2;
    }
    text.append('\n');
  }

  private void append(Cell cell) {
    if (colour && cell.tone() != Tone.PLAIN) {
      text.append("\033[")
          .append(cell.tone().code)
          .append('m')
          .append(cell.text())
          .append("\033[0m");
    } else {
      text.append(cell.text());
    }
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
