package dev.berth.engine.verdict;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which rule gave a verdict, and why. The text is put together only when someone reads it.
 *
 * @param builtIn whether the rule is one of Berth's core rules, which a user's rule overrides
 * @param scope what is behind a verdict of an operation's scope, whose rule is then empty
 */
public record Reason(
    String rule, boolean builtIn, String format, List<?> values, @Nullable ScopeReason scope) {
  public Reason(String rule, boolean builtIn, String format, List<?> values) {
    this(rule, builtIn, format, values, null);
  }

  /** The same ground in other words. */
  public Reason reworded(String otherFormat, Object... otherValues) {
    return new Reason(rule, builtIn, otherFormat, List.of(otherValues), scope);
  }

  /** The text, followed by the rule's name if a rule is behind it. */
  public String cited() {
    return rule.isEmpty() ? text() : text() + " (" + rule + ")";
  }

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
