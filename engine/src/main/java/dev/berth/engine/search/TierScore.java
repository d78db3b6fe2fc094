package dev.berth.engine.search;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How well a plan serves each priority. A tier's count comes first, then its completeness, and only
 * then the next tier's count. The greater score is the better.
 */
final class TierScore implements Comparable<TierScore> {
  private final int[] placed;
  private final long[] missing;

  /** {@code missing} is each tier's sum of {@link Completeness#missing}. */
  TierScore(int[] placed, long[] missing) {
    this.placed = placed;
    this.missing = missing;
  }

  int[] placed() {
    return placed;
  }

  long missing(int tier) {
    return missing[tier];
  }

  boolean complete() {
    return Arrays.stream(missing).allMatch(each -> each == 0);
  }

  /** Equal for two scores that serve the tiers above this one alike. */
  List<Long> above(int tier) {
    return IntStream.range(0, 2 * tier)
        .mapToObj(at -> at % 2 == 0 ? placed[at / 2] : missing[at / 2])
        .toList();
  }

  /** The highest tier that the two serve differently, or the number of tiers. */
  int firstDifference(TierScore other) {
    int tier = 0;
    while (tier < placed.length
        && placed[tier] == other.placed[tier]
        && missing[tier] == other.missing[tier]) {
      tier++;
    }
    return tier;
  }

  @Override
  public int compareTo(TierScore other) {
    int tier = firstDifference(other);
    if (tier == placed.length) {
      return 0;
    }
    return placed[tier] != other.placed[tier]
        ? Integer.compare(placed[tier], other.placed[tier])
        : Long.compare(other.missing[tier], missing[tier]);
  }
}
