package dev.berth.adapters.input;

import dev.berth.engine.needs.Field;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads RFC 3339 times. */
public final class Times {
  private static final String USUAL = "0000-00-00T00:00:00Z";

  private Times() {}

  public static @Nullable Instant read(Field field) {
    String text = field.text();
    if (text.isEmpty()) {
      return null;
    }
    try {
      return usual(text) ? quickly(text) : OffsetDateTime.parse(text.replace(' ', 'T')).toInstant();
    } catch (DateTimeException malformed) {
      field.reject("must be a time such as 2026-03-01T09:30:00Z");
      return null;
    }
  }

  public static Instant orEpoch(Field field) {
    return Objects.requireNonNullElse(read(field), Instant.EPOCH);
  }

  private static boolean usual(String text) {
    boolean usual = text.length() == USUAL.length();
    for (int i = 0; usual && i < USUAL.length(); i++) {
      char found = text.charAt(i);
      usual = USUAL.charAt(i) == '0' ? found >= '0' && found <= '9' : found == USUAL.charAt(i);
    }
    return usual;
  }

  /** The general parser would be a tenth of the time that a large export takes to read. */
  private static Instant quickly(String text) {
    return LocalDateTime.of(
            Integer.parseInt(text, 0, 4, 10),
            pair(text, 5),
            pair(text, 8),
            pair(text, 11),
            pair(text, 14),
            pair(text, 17))
        .toInstant(ZoneOffset.UTC);
  }

  private static int pair(String text, int at) {
    return Integer.parseInt(text, at, at + 2, 10);
  }
}
