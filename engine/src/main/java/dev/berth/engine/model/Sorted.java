package dev.berth.engine.model;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** Unmodifiable copies whose order never depends on hashing. */
public final class Sorted {
  private Sorted() {}

  static <V> Map<String, V> copyOf(Map<String, V> map) {
    return map.isEmpty() ? Collections.emptyMap() : Collections.unmodifiableMap(new TreeMap<>(map));
  }

  /** The entries of both, and where they differ those of {@code above}. */
  public static Map<String, String> overlay(Map<String, String> below, Map<String, String> above) {
    if (below.isEmpty() || above.isEmpty()) {
      return below.isEmpty() ? above : below;
    }
    Map<String, String> both = new TreeMap<>(below);
    both.putAll(above);
    return Collections.unmodifiableMap(both);
  }
}
