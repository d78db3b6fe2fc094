package dev.berth.engine.model;

import org.jspecify.annotations.Nullable;

/** A toleration as written. Absent text fields are empty. */
public record Toleration(
    String key, String operator, String value, String effect, @Nullable Long seconds) {
  public boolean covers(Taint taint) {
    return (effect.isEmpty() || effect.equals(taint.effect()))
        && (key.isEmpty() || key.equals(taint.key()))
        && switch (operator) {
          case "Exists" -> true;
          case "", "Equal" -> value.equals(taint.value());
          default -> false;
        };
  }
}
