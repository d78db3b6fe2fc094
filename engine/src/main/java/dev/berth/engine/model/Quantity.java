package dev.berth.engine.model;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A Kubernetes quantity, exact to 10^-9. Two quantities are equal when their values are. */
public final class Quantity implements Comparable<Quantity> {
  /** Whole-unit amounts stop here, so that a few of them can be added without overflow. */
  public static final long MAX_UNITS = 1L << 60;

  private static final Pattern SYNTAX =
      Pattern.compile(
          "([+-]?(?:\\d+(?:\\.\\d*)?|\\.\\d+))(?:([KMGTPE]i)|([numkMGTPE])|[eE]([+-]?\\d{1,3}))?");
  private static final int MAX_LENGTH = 64;
  private static final int SHORT_TEXT = 6;
  private static final long MEBI = 1L << 20;
  private static final String BINARY_PREFIXES = "KMGTPE";
  private static final String DECIMAL_PREFIXES = "num kMGTPE";
  private static final BigDecimal LARGEST = BigDecimal.valueOf(Long.MAX_VALUE);
  private static final BigDecimal LARGEST_UNITS = BigDecimal.valueOf(MAX_UNITS);

  // After LARGEST, which the constructor reads.
  public static final Quantity ZERO = new Quantity(BigDecimal.ZERO, false);

  private final BigDecimal value;
  private final boolean binary;

  private Quantity(BigDecimal value, boolean binary) {
    BigDecimal capped = within(value, LARGEST);
    this.value =
        (capped.scale() > 9 ? capped.setScale(9, RoundingMode.UP) : capped).stripTrailingZeros();
    this.binary = binary;
  }

  /**
   * Reads text such as {@code 500m}, {@code 2Gi} or {@code 1e3}.
   *
   * @throws IllegalArgumentException if it is no quantity
   */
  public static Quantity parse(String text) {
    String trimmed = text.strip();
    if (trimmed.length() > MAX_LENGTH) {
      throw new IllegalArgumentException("a quantity has at most " + MAX_LENGTH + " characters");
    }
    Matcher parts = SYNTAX.matcher(trimmed);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "\""
              + trimmed
              + "\" is not a quantity; write a number with an optional suffix, such as 500m, 2 or 4Gi");
    }
    BigDecimal number = new BigDecimal(parts.group(1));
    if (parts.group(2) != null) {
      int power = BINARY_PREFIXES.indexOf(parts.group(2).charAt(0)) + 1;
      return new Quantity(number.multiply(BigDecimal.valueOf(1L << (10 * power))), true);
    }
    int exponent = 0;
    if (parts.group(3) != null) {
      exponent = 3 * (DECIMAL_PREFIXES.indexOf(parts.group(3)) - 3);
    } else if (parts.group(4) != null) {
      exponent = Integer.parseInt(parts.group(4));
    }
    return new Quantity(number.scaleByPowerOfTen(exponent), false);
  }

  /** A quantity that prints with binary suffixes (Ki, Mi) or with decimal ones (m, k, M). */
  public static Quantity of(BigDecimal value, boolean binary) {
    return new Quantity(value, binary);
  }

  /** The inverse of {@link #units}: millicores for cpu, whole units for all else. */
  public static Quantity ofUnits(String resource, long units) {
    boolean bytes =
        resource.equals("memory")
            || resource.endsWith("storage")
            || resource.startsWith("hugepages-");
    return new Quantity(BigDecimal.valueOf(units, scaleOf(resource)), bytes);
  }

  public BigDecimal value() {
    return value;
  }

  public boolean binary() {
    return binary;
  }

  /** This as a request: millicores for cpu, whole units for all else, rounded up. */
  public long units(String resource) {
    return units(resource, RoundingMode.CEILING);
  }

  /** This as room: like {@link #units}, but rounded down. */
  public long unitsRoundedDown(String resource) {
    return units(resource, RoundingMode.FLOOR);
  }

  private long units(String resource, RoundingMode rounding) {
    BigDecimal whole = value.movePointRight(scaleOf(resource)).setScale(0, rounding);
    return within(whole, LARGEST_UNITS).longValue();
  }

  /** Both limits have 19 digits, and counting digits is much quicker than comparing. */
  private static BigDecimal within(BigDecimal number, BigDecimal limit) {
    return (long) number.precision() - number.scale() < 19
        ? number
        : number.min(limit).max(limit.negate());
  }

  private static int scaleOf(String resource) {
    return resource.equals("cpu") || resource.equals("limits.cpu") ? 3 : 0;
  }

  public Quantity plus(Quantity other) {
    return new Quantity(value.add(other.value), value.signum() == 0 ? other.binary : binary);
  }

  public Quantity times(long factor) {
    return new Quantity(value.multiply(BigDecimal.valueOf(factor)), binary);
  }

  @Override
  public int compareTo(Quantity other) {
    return value.compareTo(other.value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Quantity that && value.compareTo(that.value) == 0;
  }

  @Override
  public int hashCode() {
    return value.hashCode();
  }

  /**
   * At least this, in few digits: for what is needed. Only amounts of a mebibyte or more change.
   */
  public Quantity roundedUp() {
    return rounded(RoundingMode.CEILING);
  }

  /** At most this, in few digits: for what is free. */
  public Quantity roundedDown() {
    return rounded(RoundingMode.FLOOR);
  }

  /** The steps are whole bytes, since Kubernetes warns of any fraction of one. */
  private Quantity rounded(RoundingMode rounding) {
    long size = value.abs().longValue();
    if (size < MEBI || toString().length() <= SHORT_TEXT) {
      return this;
    }
    long unit = 1L << (10 * binaryPower(size));
    BigDecimal step =
        BigDecimal.valueOf(size / unit >= 100 ? unit : size / unit >= 10 ? unit / 4 : unit / 1024);
    return new Quantity(value.divide(step, 0, rounding).multiply(step), true);
  }

  private static int binaryPower(long size) {
    return (63 - Long.numberOfLeadingZeros(size)) / 10;
  }

  /**
   * Exact and valid in Kubernetes, as people write it: {@code 126.75}, {@code 500m}, {@code 1.5Gi}.
   */
  @Override
  public String toString() {
    long size = value.abs().longValue();
    if (size == 0) {
      return canonical();
    }
    boolean bytes = binary || (size >= MEBI && size % MEBI == 0 && value.scale() > -6);
    if (bytes && size >= 1024) {
      int power = binaryPower(size);
      BigDecimal number = value.divide(BigDecimal.valueOf(1L << (10 * power))).stripTrailingZeros();
      if (number.scale() <= 2) {
        return number.toPlainString() + BINARY_PREFIXES.charAt(power - 1) + "i";
      }
    }
    int power = (Long.toString(size).length() - 1) / 3;
    BigDecimal number = value.scaleByPowerOfTen(-3 * power);
    if (power >= 2 && number.scale() <= 2) {
      return number.toPlainString() + DECIMAL_PREFIXES.charAt(power + 3);
    }
    return value.scale() <= 0 && (bytes || power >= 2)
        ? new Quantity(value, bytes && size % 1024 == 0 && value.scale() > -6).canonical()
        : value.toPlainString();
  }

  /**
   * Kubernetes' canonical text: a whole mantissa and the largest suffix that loses nothing. Stored
   * objects have this, and the digests of saved plans depend on it.
   */
  public String canonical() {
    if (value.signum() == 0) {
      return "0";
    }
    if (binary && value.scale() <= 0) {
      long whole = value.longValue();
      int power = Math.min(Long.numberOfTrailingZeros(whole) / 10, BINARY_PREFIXES.length());
      return power == 0
          ? Long.toString(whole)
          : (whole >> (10 * power)) + (BINARY_PREFIXES.charAt(power - 1) + "i");
    }
    int power = Math.min(Math.floorDiv(-value.scale(), 3), 6);
    String suffix = power == 0 ? "" : String.valueOf(DECIMAL_PREFIXES.charAt(power + 3));
    return value.scaleByPowerOfTen(-3 * power).toBigInteger() + suffix;
  }
}
