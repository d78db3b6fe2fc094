package dev.berth.api.cli;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an option's RFC 3339 time. */
public final class Timestamps implements ITypeConverter<Instant> {
  private static final int LAST_YEAR = 9999;

  @Override
  public Instant convert(String text) {
    try {
      OffsetDateTime time = OffsetDateTime.parse(text);
      if (time.getYear() >= 0 && time.getYear() <= LAST_YEAR) {
        return time.toInstant();
      }
    } catch (DateTimeException malformed) {
      // Refused below, like a year out of range.
    }
    throw new TypeConversionException(
        "\"" + text + "\" is not a time such as 2026-03-01T09:30:00Z");
  }
}
