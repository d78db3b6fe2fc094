package dev.berth.adapters.input.document;

/** Recognises the plainest lines of YAML. Offsets count from where the text stands. */
final class YamlLine {
  private static final String INDICATORS = "?:,[]{}#&*!|>'\"%@`";
  private static final int LONGEST_KEY = 1000;

  private final YamlText text;

  /** The column that the last call to {@link #nextContent} ended in. */
  private int column;

  YamlLine(YamlText text) {
    this.text = text;
  }

  int column() {
    return column;
  }

  /** Skips blank lines, comments and indentation, from a place that is in the given column. */
  int nextContent(int from, int fromColumn) {
    int lineStart = from - fromColumn;
    int at = from;
    while (true) {
      while (text.peek(at) == ' ') {
        at++;
      }
      int end = lineEnd(at, true);
      if (end < 0 || text.peek(end) == 0) {
        column = at - lineStart;
        return end < 0 ? at : end;
      }
      at = end + 1;
      lineStart = at;
    }
  }

  /** Where the line ends, if only blanks and a comment are left of it; else -1. */
  int lineEnd(int from, boolean afterBlank) {
    int at = blanks(from);
    if (text.peek(at) == '#' && (afterBlank || at > from)) {
      while (!YamlText.endsLine(text.peek(at))) {
        at++;
      }
    }
    return YamlText.endsLine(text.peek(at)) ? at : -1;
  }

  int blanks(int from) {
    int at = from;
    while (isBlank(text.peek(at))) {
      at++;
    }
    return at;
  }

  boolean dash(int at) {
    return text.peek(at) == '-' && separates(at + 1);
  }

  /** Whether the input or the document ends here, in the given column. */
  boolean boundary(int at, int atColumn) {
    int first = text.peek(at);
    return first == 0
        || (atColumn == 0 && first == '%')
        || (atColumn == 0
            && (first == '-' || first == '.')
            && text.peek(at + 1) == first
            && text.peek(at + 2) == first
            && separates(at + 3));
  }

  /** The colon after a bare key that starts here; else -1. */
  int colon(int from) {
    int end = bareEnd(from);
    return end >= 0 && end - from < LONGEST_KEY && text.peek(end) == ':' ? end : -1;
  }

  /** The end of a bare word, or of a quoted one with no escape, that starts here; else -1. */
  int scalarEnd(int from) {
    int quote = text.peek(from);
    if (quote != '"' && quote != '\'') {
      return bareEnd(from);
    }
    for (int at = from + 1; ; at++) {
      int found = text.peek(at);
      if (found == quote) {
        return at + 1;
      }
      if (found == '\\' || YamlText.endsLine(found)) {
        return -1;
      }
    }
  }

  private int bareEnd(int from) {
    int first = text.peek(from);
    if (first < 'a' || first > 'z') {
      if (INDICATORS.indexOf(first) >= 0 || separates(from) || dash(from)) {
        return -1;
      }
    }
    int end = from + 1;
    for (int at = end; ; at++) {
      int found = text.peek(at);
      if (found == ':' ? separates(at + 1) : found == '#' ? at > end : YamlText.endsLine(found)) {
        return end;
      }
      if (!isBlank(found)) {
        end = at + 1;
      }
    }
  }

  private boolean separates(int at) {
    int found = text.peek(at);
    return isBlank(found) || YamlText.endsLine(found);
  }

  private static boolean isBlank(int found) {
    return found == ' ' || found == '\t';
  }
}
