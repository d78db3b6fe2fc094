package dev.berth.engine.rebalance;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Pieces of the sentences in notes. */
public final class Wording {
  private static final int MOST_NAMED = 3;

  private Wording() {}

  static String figure(double value) {
    return String.format(Locale.ROOT, value == Math.rint(value) ? "%,.0f" : "%,.1f", value);
  }

  public static String some(List<?> names) {
    String named =
        names.stream().limit(MOST_NAMED).map(String::valueOf).collect(Collectors.joining(", "));
    return names.size() > MOST_NAMED
        ? named + " and " + figure(names.size() - MOST_NAMED) + " more"
        : named;
  }
}
