package dev.berth.adapters.report;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Numbers and users' text, made fit for a terminal. */
public final class Text {
  private Text() {}

  /** Escapes whatever could move the cursor, start a line or reorder the text around it. */
  public static String printable(String text) {
    if (text.chars().noneMatch(Text::unprintable)) {
      return text;
    }
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      if (unprintable(letter)) {
        escaped.append(String.format(Locale.ROOT, "\\u%04x", (int) letter));
      } else {
        escaped.append(letter);
      }
    }
    return escaped.toString();
  }

  private static boolean unprintable(int letter) {
    int type = Character.getType(letter);
    return type == Character.CONTROL
        || type == Character.FORMAT
        || type == Character.LINE_SEPARATOR
        || type == Character.PARAGRAPH_SEPARATOR;
  }

  /** A count with thousands separators, the same in every locale. */
  public static String number(long count) {
    StringBuilder digits = new StringBuilder(Long.toString(count));
    for (int at = digits.length() - 3; at > (count < 0 ? 1 : 0); at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /** A count and a noun that takes an s in the plural. */
  public static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** The first {@code most} characters, and three dots if there are more. */
  public static String shortened(String text, int most) {
    return text.codePointCount(0, text.length()) <= most
        ? text
        : text.substring(0, text.offsetByCodePoints(0, most)) + "...";
  }

  /** The first {@code most} items, and how many more there are. */
  public static String some(List<?> items, int most) {
    String shown =
        items.stream().limit(most).map(String::valueOf).collect(Collectors.joining(", "));
    return items.size() <= most ? shown : shown + " and " + number(items.size() - most) + " more";
  }
}
