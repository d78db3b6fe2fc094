package dev.berth.engine.jsonpath;

import java.util.List;

/**
 * A template in Kubernetes' JSONPath, such as {@code {.jobStatus.jobID}}: keys, wildcards, descent,
 * slices, unions, filters, text and {@code range}. Several results are joined by a space, and maps
 * and lists print as JSON. A missing key is an error.
 */
public final class JsonPath {
  private final List<TemplatePart> pieces;

  private JsonPath(List<TemplatePart> pieces) {
    this.pieces = pieces;
  }

  public static JsonPath parse(String template) throws JsonPathException {
    return new JsonPath(new Parser(template).template());
  }

  /** Whether it gives the same text whatever the data, as it does when the braces are left out. */
  public boolean constant() {
    return pieces.stream().allMatch(TemplatePart.Verbatim.class::isInstance);
  }

  /** The template's text for a tree of maps, lists, strings, numbers and booleans. */
  public String evaluate(Object tree) throws JsonPathException {
    StringBuilder text = new StringBuilder();
    write(pieces, tree, new EvaluationBudget(), text);
    return text.toString();
  }

  private static void write(
      List<TemplatePart> pieces, Object current, EvaluationBudget effort, StringBuilder text)
      throws JsonPathException {
    for (TemplatePart piece : pieces) {
      int before = text.length();
      if (piece instanceof TemplatePart.Verbatim verbatim) {
        text.append(verbatim.text());
        effort.spend(1L + text.length() - before);
      } else if (piece instanceof TemplatePart.Range range) {
        for (Object each : PathSegment.follow(range.path(), current, effort)) {
          write(range.body(), each, effort, text);
        }
      } else if (piece instanceof TemplatePart.Query query) {
        String separator = "";
        for (Object each : PathSegment.follow(query.path(), current, effort)) {
          String printed = Values.print(each);
          effort.spend(printed.length());
          text.append(separator).append(printed);
          separator = " ";
        }
      }
    }
  }
}
