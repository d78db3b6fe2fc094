package dev.berth.engine.model;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Reads an object's annotation, or else its label, as a number or a version. It keeps what it has
 * read, since a rule may ask once for each pair of a workload and a cluster.
 */
final class PropertyReader {
  private final String owner;
  private final Map<String, String> annotations;
  private final Map<String, String> labels;
  private final Map<String, Double> numbers = new ConcurrentHashMap<>();
  private final Map<String, Version> versions = new ConcurrentHashMap<>();

  PropertyReader(String owner, Map<String, String> annotations, Map<String, String> labels) {
    this.owner = owner;
    this.annotations = annotations;
    this.labels = labels;
  }

  double number(String key) {
    return numbers.computeIfAbsent(
        key, first -> read(key, text -> Quantity.parse(text).value().doubleValue()));
  }

  Version version(String key) {
    return versions.computeIfAbsent(key, first -> read(key, Version::of));
  }

  private <T> T read(String key, Function<String, T> parser) {
    String text = annotations.getOrDefault(key, labels.get(key));
    if (text == null) {
      throw new IllegalArgumentException(owner + " has no annotation or label " + key);
    }
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException malformed) {
      throw new IllegalArgumentException(
          owner + ", " + key + ": " + malformed.getMessage(), malformed);
    }
  }
}
