package dev.berth.engine.jsonpath;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How values print, and how they compare in Go, where every number of JSON is a float. */
final class Values {
  /** JSON's null, so that a list of results holds no Java null. */
  enum Null {
    NULL
  }

  /** An integer in a template, which Go does not compare with a float. */
  record Whole(long value) {}

  private static final int LONGEST_LABEL = 63;

  private Values() {}

  static Object of(@Nullable Object value) {
    return value == null ? Null.NULL : value;
  }

  static List<?> list(Object value) throws JsonPathException {
    if (value instanceof List<?> list) {
      return list;
    }
    throw new JsonPathException("it indexes or filters something that is not a list");
  }

  /** A list's items, a map's values in key order (Go has no order), or a text's bytes. */
  static List<Object> children(Object value) {
    List<Object> children = new ArrayList<>();
    if (value instanceof List<?> list) {
      list.forEach(item -> children.add(of(item)));
    } else if (value instanceof Map<?, ?> map) {
      children.addAll(sorted(map).values());
    } else if (value instanceof String text) {
      for (byte each : text.getBytes(StandardCharsets.UTF_8)) {
        children.add(new Whole(Byte.toUnsignedInt(each)));
      }
    }
    return children;
  }

  static boolean compare(Object one, String operator, Object other) throws JsonPathException {
    int order;
    if (one instanceof String left && other instanceof String right) {
      order =
          Arrays.compareUnsigned(
              left.getBytes(StandardCharsets.UTF_8), right.getBytes(StandardCharsets.UTF_8));
    } else if (one instanceof Number left && other instanceof Number right) {
      order = Double.compare(left.doubleValue() + 0.0, right.doubleValue() + 0.0);
    } else if (one instanceof Whole left && other instanceof Whole right) {
      order = Long.compare(left.value(), right.value());
    } else if (one instanceof Boolean
        && other instanceof Boolean
        && List.of("==", "!=").contains(operator)) {
      order = one.equals(other) ? 0 : 1;
    } else {
      boolean mixed =
          (one instanceof Number && other instanceof Whole)
              || (one instanceof Whole && other instanceof Number);
      throw new JsonPathException(
          mixed
              ? "a status's numbers are floats, so compare them with 1.0 and not with 1"
              : "a filter compares values that " + operator + " cannot compare");
    }
    return switch (operator) {
      case "==" -> order == 0;
      case "!=" -> order != 0;
      case "<" -> order < 0;
      case "<=" -> order <= 0;
      case ">" -> order > 0;
      default -> order >= 0;
    };
  }

  static String print(Object value) {
    if (value instanceof String text) {
      return text;
    }
    if (value instanceof Whole whole) {
      return Long.toString(whole.value());
    }
    return json(value);
  }

  private static String json(Object value) {
    if (value instanceof Map<?, ?> map) {
      StringJoiner entries = new StringJoiner(",", "{", "}");
      sorted(map).forEach((key, entry) -> entries.add(quoted(key) + ":" + json(entry)));
      return entries.toString();
    }
    if (value instanceof List) {
      return children(value).stream().map(Values::json).collect(Collectors.joining(",", "[", "]"));
    }
    if (value instanceof Number number) {
      return digits(number);
    }
    return value instanceof String text
        ? quoted(text)
        : value == Null.NULL ? "null" : value.toString();
  }

  /**
   * A number with all of its digits. Go prints 1234567 as 1.234567e+06 and rounds above 2^53, which
   * would spoil an ID or an offset.
   */
  private static String digits(Number number) {
    if (number instanceof Double floating && !Double.isFinite(floating)) {
      return floating.toString();
    }
    BigDecimal exact = new BigDecimal(number.toString()).stripTrailingZeros();
    return Math.abs((long) exact.scale()) <= LONGEST_LABEL
        ? exact.toPlainString()
        : exact.toString();
  }

  private static String quoted(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      int brief = "\"\\\b\f\n\r\t".indexOf(letter);
      if (brief >= 0) {
        quoted.append('\\').append("\"\\bfnrt".charAt(brief));
      } else if (letter < ' '
          || "<>&".indexOf(letter) >= 0
          || letter == 0x2028
          || letter == 0x2029) {
        quoted.append(String.format(Locale.ROOT, "\\u%04x", (int) letter));
      } else {
        quoted.append(letter);
      }
    }
    return quoted.append('"').toString();
  }

  private static SortedMap<String, Object> sorted(Map<?, ?> map) {
    SortedMap<String, Object> sorted = new TreeMap<>();
    map.forEach((key, value) -> sorted.put(String.valueOf(key), of(value)));
    return sorted;
  }
}
