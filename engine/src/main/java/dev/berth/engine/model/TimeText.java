package dev.berth.engine.model;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads times as rules, their data and their tests spell them. Each method throws an {@link
 * IllegalArgumentException} that says what to write.
 */
public final class TimeText {
  private static final Pattern TIME =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:[\\d:.]+)(Z|[+-]\\d\\d:\\d\\d)?)?(?:\\s+(\\D\\S*))?");
  private static final Pattern DURATION =
      Pattern.compile("(?=.)(?:(\\d{1,5})d)?((?:\\d{1,6}h)?(?:\\d{1,8}m)?(?:\\d{1,9}s)?)");

  private TimeText() {}

  /** RFC 3339, or a date with or without a time of day and a time zone. */
  public static Instant instant(String text) {
    Matcher parts = TIME.matcher(text.strip());
    try {
      if (parts.matches() && (parts.group(3) == null || parts.group(4) == null)) {
        String local = parts.group(1) + "T" + (parts.group(2) == null ? "00:00" : parts.group(2));
        return parts.group(3) == null
            ? LocalDateTime.parse(local).atZone(zone(parts.group(4))).toInstant()
            : OffsetDateTime.parse(local + parts.group(3)).toInstant();
      }
    } catch (DateTimeException impossible) {
      // Refused below, like any other spelling.
    }
    throw new IllegalArgumentException(
        "\""
            + text
            + "\" is not a time such as 2027-01-01T09:30:00Z or 2027-01-01 09:30 Europe/Paris");
  }

  /** Such as {@code 90s}, {@code 1h30m} or {@code 7d}. */
  public static Duration duration(String text) {
    Matcher parts = DURATION.matcher(text.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a duration such as 90s, 1h30m or 7d");
    }
    return (parts.group(2).isEmpty() ? Duration.ZERO : Duration.parse("PT" + parts.group(2)))
        .plusDays(parts.group(1) == null ? 0 : Long.parseLong(parts.group(1)));
  }

  /** With no name it is UTC, so that no answer depends on the machine's own zone. */
  static ZoneId zone(@Nullable String name) {
    try {
      return name == null ? ZoneOffset.UTC : ZoneId.of(name);
    } catch (DateTimeException unknown) {
      throw new IllegalArgumentException(
          "\"" + name + "\" is not a time zone such as Europe/Paris or UTC", unknown);
    }
  }
}
