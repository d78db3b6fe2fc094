package dev.berth.adapters.trace;

import static java.time.temporal.TemporalQueries.localTime;
import static java.time.temporal.TemporalQueries.offset;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads a table's times, which are all seconds or all dates, as milliseconds on a trace's clock.
 */
final class CsvTimes {
  private static final String EXAMPLE = "such as 2026-03-01 09:30:00";
  private static final List<DateTimeFormatter> FORMATS =
      Stream.of(
              "uuuu-M-d",
              "uuuu/M/d",
              "d.M.[uuuu][uu]",
              "d/M/[uuuu][uu]",
              "M/d/[uuuu][uu]",
              "d-MMM-[uuuu][uu]",
              "d MMM uuuu",
              "MMM d, uuuu")
          .map(CsvTimes::withTime)
          .toList();

  private final CsvNumbers numbers;
  private final Instant origin;
  private final boolean dated;
  private final List<DateTimeFormatter> formats;

  /** Whether 01/02/2026 is in January is told by the other dates. */
  CsvTimes(CsvTable table, List<String> columns, Instant origin) {
    numbers = new CsvNumbers(table);
    this.origin = origin;
    List<String> cells =
        columns.stream().flatMap(table::cells).filter(each -> !each.isEmpty()).toList();
    dated = !cells.isEmpty() && !readings(FORMATS, cells.get(0)).isEmpty();
    List<DateTimeFormatter> common =
        FORMATS.stream()
            .filter(format -> cells.stream().allMatch(cell -> read(format, cell).isPresent()))
            .toList();
    formats = common.isEmpty() ? FORMATS : common;
  }

  private static DateTimeFormatter withTime(String date) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(date + "[['T'][,][ ][h:mm[:ss][ ][\u202f]a]")
        .optionalStart()
        .appendPattern("H:mm[:ss")
        .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
        .optionalEnd()
        .optionalEnd()
        .appendPattern("[ ][XXX][X]['UTC']")
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  boolean dated() {
    return dated;
  }

  long millis(String cell) {
    if (!dated) {
      return numbers.millis(
          cell, "a number of seconds, and the times are not all dates " + EXAMPLE);
    }
    List<Instant> times = readings(formats, cell);
    if (times.size() != 1) {
      throw new IllegalArgumentException(
          times.isEmpty()
              ? "\"" + cell + "\" is not a date, as the first time is, " + EXAMPLE
              : "in \""
                  + cell
                  + "\" the day or the month may come first; write the year first, "
                  + EXAMPLE);
    }
    return Duration.between(origin, times.get(0)).toMillis();
  }

  private static List<Instant> readings(List<DateTimeFormatter> formats, String cell) {
    return formats.stream().flatMap(format -> read(format, cell).stream()).distinct().toList();
  }

  private static Optional<Instant> read(DateTimeFormatter format, String cell) {
    try {
      TemporalAccessor time = format.parse(cell);
      LocalTime clock = Objects.requireNonNullElse(time.query(localTime()), LocalTime.MIDNIGHT);
      ZoneOffset zone = Objects.requireNonNullElse(time.query(offset()), ZoneOffset.UTC);
      return Optional.of(LocalDate.from(time).atTime(clock).toInstant(zone));
    } catch (DateTimeException other) {
      return Optional.empty();
    }
  }
}
