package dev.berth.adapters.trace;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a table's times, which are all seconds or all dates, as milliseconds on a trace's clock.
 */
final class CsvTimes {
  private static final String EXAMPLE = "such as 2026-03-01 09:30:00";
  private static final Pattern DATE =
      Pattern.compile(
          "(?<first>\\d{1,4}|[a-z]{3,9})[-/. ](?<second>\\d{1,2}|[a-z]{3,9})(?:[-/.]|,? )(?<third>\\d{1,4})"
              + "(?:(?:T|,? +)(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::(?<seconds>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?"
              + "\\h*(?<half>[AP]M)?\\h*(?<zone>Z|UTC|[+-]\\d\\d(?::?\\d\\d)?)?)?",
          Pattern.CASE_INSENSITIVE);

  private final CsvNumbers numbers;
  private final Instant origin;
  private final boolean dated;
  private boolean dayFirst;
  private boolean monthFirst;

  /** Whether 01/02/2026 is in January is told by the other dates. */
  CsvTimes(CsvTable table, List<String> columns, CsvNumbers numbers, Instant origin) {
    this.numbers = numbers;
    this.origin = origin;
    List<String> cells =
        columns.stream().flatMap(table::cells).filter(each -> !each.isEmpty()).toList();
    List<Matcher> dates = cells.stream().map(DATE::matcher).filter(Matcher::matches).toList();
    dated = 2 * dates.size() > cells.size();
    for (Matcher date : dates) {
      if (needsOrder(date)) {
        dayFirst |=
            Integer.parseInt(date.group("first")) > 12
                || date.group().charAt(date.end("first")) == '.';
        monthFirst |= Integer.parseInt(date.group("second")) > 12;
      }
    }
  }

  private static boolean needsOrder(Matcher date) {
    return date.group("first").matches("\\d\\d?") && !isWord(date.group("second"));
  }

  private static boolean isWord(String text) {
    return Character.isLetter(text.charAt(0));
  }

  boolean dated() {
    return dated;
  }

  long millis(String cell) {
    Matcher date = DATE.matcher(cell);
    if (date.matches() != dated) {
      throw new IllegalArgumentException(
          "\""
              + cell
              + "\" is "
              + (dated
                  ? "not a date, as the other times are, " + EXAMPLE
                  : "a date, and the other times are seconds"));
    }
    try {
      return dated
          ? Duration.between(origin, instant(date)).toMillis()
          : numbers.millis(cell, "a number of seconds, or a date " + EXAMPLE);
    } catch (DateTimeException | NumberFormatException impossible) {
      throw new IllegalArgumentException("there is no such time as \"" + cell + "\"");
    }
  }

  private Instant instant(Matcher date) {
    String first = date.group("first");
    String second = date.group("second");
    String third = date.group("third");
    if (needsOrder(date) && dayFirst == monthFirst) {
      throw new IllegalArgumentException(
          "in \""
              + date.group()
              + "\" the day or the month may come first; write the year first, "
              + EXAMPLE);
    }
    boolean yearFirst = first.matches("\\d{4}");
    boolean startsWithMonth = isWord(first) || (needsOrder(date) && monthFirst);
    int year = Integer.parseInt(yearFirst ? first : third);
    int hour = part(date, "hour");
    String half = date.group("half");
    String zone = date.group("zone");
    String fraction = Objects.requireNonNullElse(date.group("fraction"), "");
    return LocalDateTime.of(
            year < 100 ? 2000 + year : year,
            month(startsWithMonth ? first : second),
            Integer.parseInt(yearFirst ? third : startsWithMonth ? second : first),
            half == null ? hour : hour % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0),
            part(date, "minute"),
            part(date, "seconds"),
            Integer.parseInt((fraction + "000000000").substring(0, 9)))
        .atZone(zone == null ? ZoneOffset.UTC : ZoneId.of(zone.toUpperCase(Locale.ROOT)))
        .toInstant();
  }

  private static int part(Matcher date, String name) {
    return Integer.parseInt(Objects.requireNonNullElse(date.group(name), "0"));
  }

  private static Month month(String text) {
    return Arrays.stream(Month.values())
        .filter(each -> each.name().startsWith(text.toUpperCase(Locale.ROOT)))
        .findFirst()
        .orElseGet(() -> Month.of(Integer.parseInt(text)));
  }
}
