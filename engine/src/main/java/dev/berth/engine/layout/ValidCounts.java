package dev.berth.engine.layout;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Splits a total where each cluster accepts only some counts. That is a subset sum. */
final class ValidCounts {
  /** The work is the product of these two. */
  private static final int MOST_COUNTS = 50_000;

  private static final int MOST_UNITS = 10_000;

  private ValidCounts() {}

  static boolean affordable(int total, int[] caps) {
    return total <= MOST_UNITS && Arrays.stream(caps).asLongStream().sum() <= MOST_COUNTS;
  }

  /**
   * A count for each position, near the wished one. Null if no counts make up the total.
   *
   * @param accepts whether a position may have a count above 0
   */
  static int @Nullable [] split(
      int total, int[] caps, int[] wished, BiPredicate<Integer, Integer> accepts) {
    int[][] counts = new int[caps.length][];
    // Bit n is set if the positions from this one on can make up n.
    BigInteger[] sums = new BigInteger[caps.length + 1];
    sums[caps.length] = BigInteger.ONE;
    BigInteger upToTotal = BigInteger.ONE.shiftLeft(total + 1).subtract(BigInteger.ONE);
    for (int at = caps.length - 1; at >= 0; at--) {
      int position = at;
      counts[at] =
          IntStream.rangeClosed(0, caps[at])
              .filter(count -> count == 0 || accepts.test(position, count))
              .toArray();
      sums[at] =
          Arrays.stream(counts[at])
              .mapToObj(sums[at + 1]::shiftLeft)
              .reduce(BigInteger.ZERO, BigInteger::or)
              .and(upToTotal);
    }
    if (!sums[0].testBit(total)) {
      return null;
    }
    int[] split = new int[caps.length];
    // What one gets less than it wished for is due to the next.
    for (int at = 0, left = total, due = 0; at < caps.length; at++) {
      due += wished[at];
      split[at] = -1;
      for (int count : counts[at]) {
        boolean nearer = split[at] < 0 || Math.abs(count - due) < Math.abs(split[at] - due);
        if (nearer && count <= left && sums[at + 1].testBit(left - count)) {
          split[at] = count;
        }
      }
      left -= split[at];
      due -= split[at];
    }
    return split;
  }
}
