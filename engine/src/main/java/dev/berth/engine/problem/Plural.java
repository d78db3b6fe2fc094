package dev.berth.engine.problem;

import java.util.Locale;

/** A number with its noun, for a sentence. */
public final class Plural {
  private Plural() {}

  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }
}
