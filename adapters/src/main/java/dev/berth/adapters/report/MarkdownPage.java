package dev.berth.adapters.report;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A page as GitHub's Markdown, for a pull request. Its first line is a heading, and its indented
 * lines are lists.
 */
public final class MarkdownPage extends Page {
  /** GitHub takes 65,536 characters in a comment, and its author may want some. */
  private static final int LONGEST_PAGE = 60_000;

  private static final int LONGEST_TEXT = 1_000;
  private static final String CUT = "\n_Cut short; `--all` or `-o json` gives the rest._\n";

  private final StringBuilder markdown = new StringBuilder();
  private final boolean everything;
  private final String footer;

  /** That of the outermost item of the open list; 0 outside a list. */
  private int listIndent;

  private boolean full;

  /**
   * With {@code everything}, neither the page nor any text on it is cut short. The footnotes end it
   * in small print, even if it is cut.
   */
  public MarkdownPage(boolean everything, List<String> footnotes) {
    super(false);
    this.everything = everything;
    footer =
        footnotes.isEmpty()
            ? ""
            : footnotes.stream()
                .map(note -> text(Text.printable(note)))
                .collect(Collectors.joining("<br>", "\n<sub>", "</sub>\n"));
  }

  /** Names and reasons are users' text, and must not become markup, links or mentions. */
  private static String escaped(String text) {
    return text.replaceAll("[\\\\`*_\\[\\]<>|~#&$!]", "\\\\$0")
        .replace("://", "\\://")
        .replaceAll("(?i)@|#(?=\\d)|\\bwww(?=\\.)|\\bGH-(?=\\d)", "$0&#8203;");
  }

  @Override
  public void line(List<Cell> cells) {
    String line = cells.stream().map(Cell::text).collect(Collectors.joining());
    if (line.isBlank()) {
      return;
    }
    // At the start of a line these would open a list, or underline a heading.
    String text =
        text(line).replaceFirst("^[-+=]", "\\\\$0").replaceFirst("^(\\d+)([.)])", "$1\\\\$2");
    int indent = line.length() - line.stripLeading().length();
    if (markdown.isEmpty()) {
      add("### " + text);
    } else if (indent == 0) {
      listIndent = 0;
      boolean title =
          cells.stream().allMatch(cell -> cell.tone() == Tone.STRONG || cell.tone() == Tone.BAD);
      add("\n" + (title ? "**" + text + "**" : text));
    } else if (listIndent == 0) {
      listIndent = indent;
      add("\n- " + text);
    } else {
      add((indent > listIndent ? "  - " : "- ") + text);
    }
  }

  @Override
  public void gap() {
    listIndent = 0;
  }

  @Override
  public void table(List<String> header, List<List<Cell>> rows) {
    listIndent = 0;
    List<Integer> filled =
        IntStream.range(0, header.size())
            .filter(
                at ->
                    rows.stream().anyMatch(row -> at < row.size() && !row.get(at).text().isEmpty()))
            .boxed()
            .toList();
    if (!filled.isEmpty()) {
      add(
          "\n"
              + row(header.stream().map(Cell::of).toList(), filled)
              + "\n|"
              + "---|".repeat(filled.size()));
      rows.forEach(row -> add(row(row, filled)));
    }
  }

  private String row(List<Cell> cells, List<Integer> columns) {
    return columns.stream()
        .map(at -> at < cells.size() ? text(cells.get(at).text()) : "")
        .collect(Collectors.joining(" | ", "| ", " |"));
  }

  private String text(String written) {
    String text = written.strip();
    return escaped(everything ? text : Text.shortened(text, LONGEST_TEXT));
  }

  private void add(String lines) {
    int length = markdown.length() + lines.length() + CUT.length() + footer.length();
    full |= !everything && length >= LONGEST_PAGE;
    if (!full) {
      markdown.append(lines).append('\n');
    }
  }

  @Override
  public String toString() {
    return markdown + (full ? CUT : "") + footer;
  }
}
