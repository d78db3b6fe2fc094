package dev.berth.adapters.trace;

import dev.berth.engine.model.Quantity;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a table's numbers, with a decimal point or, between other separators, a comma. */
final class CsvNumbers {
  private static final Pattern MAYBE_GROUPED =
      Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}(\\D.*)?");
  private static final Pattern CLOCK = Pattern.compile("(\\d{1,6}):([0-5]\\d):([0-5]\\d)");
  private static final Pattern PLAIN =
      Pattern.compile("[+-]?(\\d{1,20}|\\d{0,20}\\.\\d{1,20})([eE][+-]?\\d{1,2})?");

  /** The year 9999, as seconds since 1970. */
  private static final BigDecimal LAST_SECOND = BigDecimal.valueOf(253_402_300_799L);

  private final boolean commaSeparated;

  CsvNumbers(CsvTable table) {
    commaSeparated = table.separator() == ',';
  }

  private String plain(String cell) {
    if (commaSeparated ? cell.contains(",") : MAYBE_GROUPED.matcher(cell).matches()) {
      throw new IllegalArgumentException(
          "in \""
              + cell
              + "\" the mark may be a decimal one or group thousands; save numbers with no grouping and a decimal point, between commas");
    }
    return cell.replace(',', '.');
  }

  Quantity quantity(String cell) {
    Quantity quantity = Quantity.parse(plain(cell));
    if (quantity.value().signum() < 0) {
      throw new IllegalArgumentException("\"" + cell + "\" is negative");
    }
    return quantity;
  }

  int whole(String cell, int least) {
    BigDecimal number = number(cell, "a whole number");
    if (number.stripTrailingZeros().scale() > 0
        || number.doubleValue() < least
        || number.doubleValue() > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "\"" + cell + "\" is not a whole number from " + least + " to " + Integer.MAX_VALUE);
    }
    return number.intValue();
  }

  /** Seconds, or h:mm:ss, in milliseconds. */
  long millis(String cell, String wanted) {
    Matcher clock = CLOCK.matcher(cell);
    if (clock.matches()) {
      return Duration.ofHours(Long.parseLong(clock.group(1)))
          .plusMinutes(Long.parseLong(clock.group(2)))
          .plusSeconds(Long.parseLong(clock.group(3)))
          .toMillis();
    }
    BigDecimal seconds = number(cell, wanted);
    if (seconds.signum() < 0 || seconds.compareTo(LAST_SECOND) > 0) {
      throw new IllegalArgumentException(
          "\"" + cell + "\" is " + (seconds.signum() < 0 ? "negative" : "too large for seconds"));
    }
    return seconds.movePointRight(3).setScale(0, RoundingMode.HALF_UP).longValue();
  }

  private BigDecimal number(String cell, String wanted) {
    String text = plain(cell);
    if (!PLAIN.matcher(text).matches()) {
      throw new IllegalArgumentException("\"" + cell + "\" is not " + wanted);
    }
    return new BigDecimal(text);
  }
}
