package dev.berth.engine.jsonpath;

import java.util.List;

/** A template such as {@code {.jobStatus.jobID}}. A missing key is an error. */
public final class JsonPath {
  private final List<Piece> pieces;

  private JsonPath(List<Piece> pieces) {
    this.pieces = pieces;
  }

  public static JsonPath parse(String template) throws JsonPathException {
    return new JsonPath(new Parser(template).template());
  }

  /** Whether it gives the same text whatever the data, as it does when the braces are left out. */
  public boolean constant() {
    return pieces.stream().allMatch(Piece.Verbatim.class::isInstance);
  }

  /** The template's text for a tree of maps, lists, strings, numbers and booleans. */
  public String evaluate(Object tree) throws JsonPathException {
    StringBuilder text = new StringBuilder();
    write(pieces, tree, new Effort(), text);
    return text.toString();
  }

  private static void write(List<Piece> pieces, Object current, Effort effort, StringBuilder text)
      throws JsonPathException {
    for (Piece piece : pieces) {
      int before = text.length();
      if (piece instanceof Piece.Verbatim verbatim) {
        text.append(verbatim.text());
        effort.spend(1L + text.length() - before);
      } else if (piece instanceof Piece.Range range) {
        for (Object each : Step.follow(range.path(), current, effort)) {
          write(range.body(), each, effort, text);
        }
      } else if (piece instanceof Piece.Query query) {
        String separator = "";
        for (Object each : Step.follow(query.path(), current, effort)) {
          String printed = Values.print(each);
          effort.spend(printed.length());
          text.append(separator).append(printed);
          separator = " ";
        }
      }
    }
  }
}
