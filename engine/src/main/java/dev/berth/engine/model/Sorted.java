package dev.berth.engine.model;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** Unmodifiable copies whose order never depends on hashing. */
final class Sorted {
  private Sorted() {}

  static <V> Map<String, V> copyOf(Map<String, V> map) {
    return map.isEmpty() ? Collections.emptyMap() : Collections.unmodifiableMap(new TreeMap<>(map));
  }
}
