package dev.berth.adapters.input.document;

import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Types YAML's bare words. One is a number or a boolean only if it would be written back the same
 * way, so the labels {@code 1.10}, {@code 007} and {@code no} keep their text.
 */
final class YamlScalars {
  private static final Pattern DECIMAL = Pattern.compile("-?(?:0|[1-9]\\d{0,17})(\\.\\d{1,18})?");

  private YamlScalars() {}

  static @Nullable Object typed(String value) {
    return switch (value) {
      case "", "~", "null", "Null", "NULL" -> null;
      case "true" -> true;
      case "false" -> false;
      default -> numberOrText(value);
    };
  }

  private static Object numberOrText(String value) {
    char last = value.charAt(value.length() - 1);
    if (value.charAt(0) > '9' || last > '9' || !DECIMAL.matcher(value).matches()) {
      return value;
    }
    BigDecimal number = new BigDecimal(value);
    if (!number.toString().equals(value)) {
      return value;
    }
    if (number.scale() > 0) {
      return number;
    }
    long whole = number.longValue();
    return whole == (int) whole ? (Object) (int) whole : (Object) whole;
  }
}
