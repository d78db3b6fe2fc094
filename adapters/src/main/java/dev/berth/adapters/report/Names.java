package dev.berth.adapters.report;

import java.util.Locale;

/**
 * The published spellings of the engine's enums. A test holds them against any renaming in Java.
 */
public final class Names {
  private Names() {}

  /** {@code TIME_LIMIT} is {@code TimeLimit}. */
  public static String of(Enum<?> constant) {
    StringBuilder name = new StringBuilder();
    for (String word : constant.name().split("_", -1)) {
      name.append(word.charAt(0)).append(word.substring(1).toLowerCase(Locale.ROOT));
    }
    return name.toString();
  }
}
