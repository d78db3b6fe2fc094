package dev.berth.engine.rules;

import java.util.regex.Pattern;
import org.drools.model.functions.Operator;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for Drools' {@code matches} and {@link String#matches}, which can backtrack for years
 * with no checkpoint. It is public only because compiled rules call it.
 */
public enum StoppableMatches implements Operator.SingleValue<String, String> {
  INSTANCE;

  /** As {@link String#matches}. */
  public static boolean matches(String text, String regex) {
    return Pattern.matches(regex, new CheckedText(text));
  }

  /** What a {@link Pattern} is given in place of the text. */
  public static CharSequence checked(CharSequence text) {
    return new CheckedText(text);
  }

  @Override
  public boolean eval(@Nullable String text, String regex) {
    return text != null && matches(text, regex);
  }

  @Override
  public String getOperatorName() {
    return "matches";
  }

  private record CheckedText(CharSequence text) implements CharSequence {
    @Override
    public char charAt(int index) {
      Checkpoint.pass();
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text.toString();
    }
  }
}
