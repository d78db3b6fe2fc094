package dev.berth.api.cli;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a duration as kubectl's flags spell it: {@code 500ms}, {@code 10s} or {@code 1m30s}. */
public final class Durations implements ITypeConverter<Duration> {
  private static final Pattern PART = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?)(ms|s|m|h)");
  private static final Duration LONGEST = Duration.ofDays(365);

  /** Also takes {@code 0}, with a unit or without. */
  static final class OrZero implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      return text.matches("0(ms|s|m|h)?") ? Duration.ZERO : new Durations().convert(text);
    }
  }

  @Override
  public Duration convert(String text) {
    Matcher part = PART.matcher(text);
    double millis = 0;
    int end = 0;
    while (part.region(end, text.length()).lookingAt()) {
      millis += Double.parseDouble(part.group(1)) * millisOf(part.group(2));
      end = part.end();
    }
    if (end == 0 || end < text.length()) {
      throw new TypeConversionException(
          "\"" + text + "\" is not a duration; write it with a unit, such as 500ms, 10s or 1m30s");
    }
    if (millis < 1 || millis > LONGEST.toMillis()) {
      throw new TypeConversionException("\"" + text + "\" is not between 1ms and a year");
    }
    return Duration.ofMillis(Math.round(millis));
  }

  private static int millisOf(String unit) {
    return switch (unit) {
      case "ms" -> 1;
      case "s" -> 1_000;
      case "m" -> 60_000;
      default -> 3_600_000;
    };
  }
}
