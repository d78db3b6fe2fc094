package dev.berth.adapters.rules;

import java.util.List;

/** How a failed expectation reads. */
final class Mismatch {
  private Mismatch() {}

  static List<String> lines(String subject, String expected, String actual) {
    return List.of(subject, "  expected: " + expected, "  actual:   " + actual);
  }
}
