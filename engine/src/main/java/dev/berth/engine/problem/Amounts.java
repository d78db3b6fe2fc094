package dev.berth.engine.problem;

/** Arithmetic on amounts that stops at a ceiling instead of wrapping round. */
public final class Amounts {
  /** The room of a row that nothing limits. Real amounts are at most half of it. */
  public static final long UNLIMITED = 1L << 61;

  private Amounts() {}

  public static long times(long amount, long count) {
    long product = amount * count;
    if (Math.multiplyHigh(amount, count) != product >> 63) {
      return (amount < 0) == (count < 0) ? UNLIMITED : -UNLIMITED;
    }
    return Math.max(-UNLIMITED, Math.min(UNLIMITED, product));
  }

  public static long plus(long one, long other) {
    return Math.max(-UNLIMITED, Math.min(UNLIMITED, one + other));
  }
}
