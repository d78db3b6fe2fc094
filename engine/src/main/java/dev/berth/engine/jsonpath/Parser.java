package dev.berth.engine.jsonpath;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a template in one pass. Every error names the position at which it was found. */
final class Parser {
  private static final int LONGEST = 4096;
  private static final int DEEPEST = 32;
  private static final String ENDS_A_NAME = " \t\r\n.,[]$@{}";
  private static final String ENDS_AN_OPERAND = "!<>=)";
  private static final Pattern KEYWORD = Pattern.compile(" *(range|end)(?![^ .,\\[\\]$@{}])");
  private static final Pattern TRUTH = Pattern.compile("(true|false)\\b");
  private static final Pattern NUMBER = Pattern.compile("[+-]?\\d[\\d.]*");
  private static final Pattern OPERATOR = Pattern.compile("==|!=|<=|>=|<|>");
  private static final Pattern SLICE =
      Pattern.compile("(-?\\d{1,18})?(:(-?\\d{1,18})?(?::(-?\\d{1,18})?)?)?");
  private static final Pattern CODE = Pattern.compile("x(\\p{XDigit}{2})|u(\\p{XDigit}{4})");

  private final String text;
  private int at;

  Parser(String text) {
    this.text = text;
  }

  List<TemplatePart> template() throws JsonPathException {
    if (text.length() > LONGEST) {
      throw new JsonPathException("it is longer than " + LONGEST + " characters");
    }
    return pieces(0);
  }

  /** Up to the end of the text or, within a range, to its {@code {end}}. */
  private List<TemplatePart> pieces(int depth) throws JsonPathException {
    if (depth > DEEPEST) {
      throw error("ranges are nested more than " + DEEPEST + " deep");
    }
    List<TemplatePart> pieces = new ArrayList<>();
    while (at < text.length()) {
      if (!take("{")) {
        int brace = text.indexOf('{', at);
        pieces.add(
            new TemplatePart.Verbatim(text.substring(at, brace < 0 ? text.length() : brace)));
        at = brace < 0 ? text.length() : brace;
        continue;
      }
      Matcher keyword = take(KEYWORD);
      List<PathSegment> path = path(false);
      expect("}");
      if (keyword == null) {
        pieces.add(new TemplatePart.Query(path));
      } else if (keyword.group(1).equals("range")) {
        pieces.add(new TemplatePart.Range(path, pieces(depth + 1)));
      } else if (depth == 0) {
        throw error("{end} has no {range}");
      } else {
        return pieces;
      }
    }
    if (depth > 0) {
      throw error("{range} has no {end}");
    }
    return pieces;
  }

  private List<PathSegment> path(boolean inFilter) throws JsonPathException {
    List<PathSegment> steps = new ArrayList<>();
    while (at < text.length() && !sees(inFilter ? ENDS_AN_OPERAND : "}")) {
      if (sees(" $@")) {
        at++;
      } else if (!inFilter && take("[?(")) {
        steps.add(filter());
      } else if (take("[")) {
        steps.add(brackets());
      } else if (sees(".")) {
        dotted(steps, inFilter ? ENDS_A_NAME + ENDS_AN_OPERAND : ENDS_A_NAME);
      } else {
        steps.add(new PathSegment.Literal(literal()));
      }
    }
    return steps;
  }

  private void dotted(List<PathSegment> steps, String ends) throws JsonPathException {
    if (!take("..")) {
      at++;
      steps.add(name(ends));
      return;
    }
    if (!steps.isEmpty() && steps.get(steps.size() - 1) instanceof PathSegment.Descent) {
      throw error("one .. follows another");
    }
    steps.add(new PathSegment.Descent());
    if (at < text.length() && (sees("_") || Character.isLetterOrDigit(text.charAt(at)))) {
      steps.add(name(ends));
    }
  }

  private PathSegment name(String ends) {
    int start = at;
    while (at < text.length() && !sees(ends)) {
      at = Math.min(text.length(), at + (sees("\\") ? 2 : 1));
    }
    String written = text.substring(start, at);
    return written.equals("*")
        ? new PathSegment.Children()
        : new PathSegment.Key(written.replace("\\", ""));
  }

  private PathSegment brackets() throws JsonPathException {
    List<List<PathSegment>> choices = new ArrayList<>();
    int start = at;
    boolean padded = false;
    do {
      padded |= skipBlanks();
      choices.add(take("'") ? quotedKey() : List.of(slice()));
      padded |= skipBlanks();
    } while (take(","));
    expect("]");
    if (choices.size() > 1) {
      return new PathSegment.Union(choices);
    }
    if (padded) {
      at = start;
      throw error("a lone index cannot have blanks around it");
    }
    return choices.get(0).size() == 1 ? choices.get(0).get(0) : new PathSegment.Union(choices);
  }

  /** As in Kubernetes, a dot between the quotes still separates keys unless it is escaped. */
  private List<PathSegment> quotedKey() throws JsonPathException {
    List<PathSegment> keys = new ArrayList<>();
    do {
      keys.add(name(ENDS_A_NAME + "'"));
    } while (take("."));
    expect("'");
    return keys;
  }

  private PathSegment slice() {
    Matcher parts = take("*") ? null : take(SLICE);
    if (parts == null) {
      return new PathSegment.Slice(0, null, 1, false);
    }
    return new PathSegment.Slice(
        parts.group(1) == null ? 0 : Long.parseLong(parts.group(1)),
        parts.group(3) == null ? null : Long.valueOf(parts.group(3)),
        parts.group(4) == null ? 1 : Long.parseLong(parts.group(4)),
        parts.group(2) == null);
  }

  private PathSegment filter() throws JsonPathException {
    List<PathSegment> left = path(true);
    Matcher operator = take(OPERATOR);
    List<PathSegment> right = operator == null ? List.of() : path(true);
    expect(")]");
    return new PathSegment.Filter(left, operator == null ? "" : operator.group(), right);
  }

  private Object literal() throws JsonPathException {
    if (sees("\"'")) {
      return quoted(text.substring(at, ++at));
    }
    Matcher truth = take(TRUTH);
    if (truth != null) {
      return Boolean.valueOf(truth.group());
    }
    Matcher number = take(NUMBER);
    if (number == null) {
      throw error("'" + text.charAt(at) + "' cannot start a step");
    }
    try {
      return number.group().contains(".")
          ? Double.valueOf(number.group())
          : new Values.Whole(Long.parseLong(number.group()));
    } catch (NumberFormatException malformed) {
      throw error(number.group() + " is not a number");
    }
  }

  private String quoted(String quote) throws JsonPathException {
    StringBuilder value = new StringBuilder();
    while (at < text.length() && !sees(quote + "\n")) {
      value.append(take("\\") ? escaped(quote) : text.charAt(at++));
    }
    expect(quote);
    return value.toString();
  }

  private char escaped(String quote) throws JsonPathException {
    Matcher code = take(CODE);
    if (code != null) {
      return (char) Integer.parseInt(code.group().substring(1), 16);
    }
    String known = "abfnrtv\\" + quote;
    if (!sees(known)) {
      throw error("this escape is not known");
    }
    return ("\007\b\f\n\r\t\013\\" + quote).charAt(known.indexOf(text.charAt(at++)));
  }

  private boolean skipBlanks() {
    int start = at;
    while (sees(" ")) {
      at++;
    }
    return at > start;
  }

  private boolean sees(String anyOf) {
    return at < text.length() && anyOf.indexOf(text.charAt(at)) >= 0;
  }

  private boolean take(String expected) {
    boolean found = text.startsWith(expected, at);
    at += found ? expected.length() : 0;
    return found;
  }

  private @Nullable Matcher take(Pattern pattern) {
    Matcher matcher = pattern.matcher(text).region(at, text.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    at = matcher.end();
    return matcher;
  }

  private void expect(String expected) throws JsonPathException {
    if (!take(expected)) {
      throw error(expected + " is expected");
    }
  }

  private JsonPathException error(String message) {
    return new JsonPathException(message + " at position " + (at + 1));
  }
}
