package dev.berth.engine.needs;

import java.util.Collection;
import java.util.Optional;

/** Finds the word that a misspelt one was meant to be. */
public final class NearMiss {
  private NearMiss() {}

  /** The known word that is within a slip or two of this one, ignoring case; the first if tied. */
  public static Optional<String> nearest(String word, Collection<String> known) {
    String best = null;
    int least = Integer.MAX_VALUE;
    for (String candidate : known) {
      int allowed = candidate.length() < 7 ? 1 : candidate.length() < 15 ? 2 : 3;
      int slips = slips(word, candidate, allowed);
      if (slips <= allowed && slips < least) {
        best = candidate;
        least = slips;
      }
    }
    return Optional.ofNullable(best);
  }

  /** {@code ; did you mean X?} for the nearest of the known words, or nothing if none is near. */
  public static String hint(String word, Collection<String> known) {
    return nearest(word, known).map(meant -> "; did you mean " + meant + "?").orElse("");
  }

  /** Letters added, dropped, changed or swapped; any number above {@code most} means too many. */
  static int slips(String one, String other, int most) {
    if (Math.abs(one.length() - other.length()) > most) {
      return most + 1;
    }
    return slips(one, 0, other, 0, most);
  }

  private static int slips(String one, int i, String other, int j, int most) {
    while (same(one, i, other, j)) {
      i++;
      j++;
    }
    if (i == one.length() || j == other.length()) {
      return one.length() - i + other.length() - j;
    }
    if (most == 0) {
      return 1;
    }
    int rest = slips(one, i + 1, other, j + 1, most - 1);
    rest = Math.min(rest, slips(one, i + 1, other, j, most - 1));
    rest = Math.min(rest, slips(one, i, other, j + 1, most - 1));
    if (same(one, i + 1, other, j) && same(one, i, other, j + 1)) {
      rest = Math.min(rest, slips(one, i + 2, other, j + 2, most - 1));
    }
    return rest + 1;
  }

  private static boolean same(String one, int i, String other, int j) {
    return i < one.length()
        && j < other.length()
        && Character.toLowerCase(one.charAt(i)) == Character.toLowerCase(other.charAt(j));
  }
}
