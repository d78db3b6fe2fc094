package dev.berth.engine.needs;

import dev.berth.engine.model.Quantity;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Memory sizes as JVM frameworks write them, where {@code 2048m} and {@code 2g} are 2 GiB. */
public final class Sizes {
  private static final Pattern SIZE =
      Pattern.compile(
          "(\\d{1,19}(?:\\.\\d{1,9})?) {0,8}(b|bytes|[kmgtp]b?|(?:kibi|mebi|gibi|tebi)bytes)?",
          Pattern.CASE_INSENSITIVE);
  private static final String UNITS = "bkmgtp";

  private Sizes() {}

  /** Flink's form. A bare number is bytes, and {@code 2Gi} is taken too. Zero if it is missing. */
  public static Quantity flink(Field size) {
    return size.parsed(Sizes::parseFlink, Quantity.ZERO);
  }

  /** Spark's form, in which a bare number is mebibytes; the default if it is missing. */
  public static Quantity spark(Field size, String otherwise) {
    return size.parsed(Sizes::parseSpark, parseSpark(otherwise));
  }

  /** A share of a size, such as an overhead, and no less than a floor such as {@code 384Mi}. */
  public static Quantity share(Quantity size, double factor, String floor) {
    Quantity share = Quantity.of(size.value().multiply(BigDecimal.valueOf(factor)), true);
    Quantity least = Quantity.parse(floor);
    return share.compareTo(least) < 0 ? least : share;
  }

  private static Quantity parseFlink(String text) {
    String size = text.strip();
    return size.endsWith("i") ? Quantity.parse(size) : parse(size, "b");
  }

  private static Quantity parseSpark(String text) {
    return parse(text.strip(), "m");
  }

  private static Quantity parse(String text, String bareUnit) {
    Matcher parts = SIZE.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "is not a memory size; write a number and a unit, such as 512m or 2g");
    }
    String unit = Objects.requireNonNullElse(parts.group(2), bareUnit);
    int power = UNITS.indexOf(Character.toLowerCase(unit.charAt(0)));
    return Quantity.of(
        new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(1L << (10 * power))), true);
  }
}
