package dev.berth.engine.verdict;

import java.util.List;

/**
 * Which rule gave a verdict, and why. The text is put together only when someone reads it.
 *
 * @param builtIn whether the rule is one of Berth's core rules, which a user's rule overrides
 */
public record Reason(String rule, boolean builtIn, String format, List<?> values) {
  /**
   * The format with each {@code %s} or {@code %d} replaced by a value. Any other % is plain text.
   */
  public String text() {
    StringBuilder text = new StringBuilder();
    int next = 0;
    int at = 0;
    while (at < format.length()) {
      if (next < values.size() && (format.startsWith("%s", at) || format.startsWith("%d", at))) {
        text.append(values.get(next++));
        at += 2;
      } else {
        text.append(format.charAt(at));
        at += !values.isEmpty() && format.startsWith("%%", at) ? 2 : 1;
      }
    }
    return text.toString();
  }
}
