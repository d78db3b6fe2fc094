package dev.berth.adapters.rules;

import dev.berth.engine.needs.Field;
import dev.berth.engine.needs.NearMiss;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * A misspelt key in a test would leave something unchecked, so every unknown or empty one is
 * refused.
 */
final class KnownKeys {
  private KnownKeys() {}

  static Field only(Field map, String... known) {
    List<String> keys = List.of(known);
    for (Field entry : map.entries()) {
      if (!keys.contains(entry.name())) {
        String hint = NearMiss.hint(entry.name(), keys);
        entry.reject(
            "is not known" + (hint.isEmpty() ? "; choose from " + String.join(", ", keys) : hint));
      } else if (entry.value() == null) {
        entry.reject("has no value; give it one, or remove it");
      }
    }
    return map;
  }

  /** The field's text in lower case, which must be one of the words; empty if it is missing. */
  static String word(Field field, String... words) {
    String word = field.text().toLowerCase(Locale.ROOT);
    if (!word.isEmpty() && !List.of(words).contains(word)) {
      field.reject(
          "must be one of " + String.join(", ", words) + ", found \"" + field.text() + "\"");
      return "";
    }
    return word;
  }

  /** What a parser makes of the field's text, or the default if it is missing or refused. */
  static <T> T parsed(Field field, Function<String, T> parser, T otherwise) {
    try {
      return field.present() ? parser.apply(field.text()) : otherwise;
    } catch (IllegalArgumentException malformed) {
      field.reject("is wrong: " + malformed.getMessage());
      return otherwise;
    }
  }

  /** A list's items, or a single value as a list of one. */
  static List<Field> oneOrMany(Field field) {
    return field.present() && !(field.value() instanceof List) ? List.of(field) : field.items();
  }
}
