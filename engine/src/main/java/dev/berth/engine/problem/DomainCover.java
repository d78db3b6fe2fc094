package dev.berth.engine.problem;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/**
 * Whether a spread's maximum of domains can give each cluster one of its own. That is a hitting
 * set, so the effort is bounded. The verifier tries covers in the same order and for longer, and so
 * confirms every one that is found here.
 */
final class DomainCover {
  enum Answer {
    YES,
    NO,
    UNKNOWN
  }

  private static final int MOST_DEAD_ENDS = 200;

  private static final Comparator<int[]> NARROWEST_FIRST =
      Comparator.<int[]>comparingInt(own -> own.length).thenComparing(Arrays::compare);

  private final int domainCount;
  private int deadEnds;

  private DomainCover(int domainCount) {
    this.domainCount = domainCount;
  }

  static Answer of(Spread spread, int[] clusters) {
    if (spread.domains().reachedBy(clusters) <= spread.max()) {
      return Answer.YES;
    }
    List<int[]> uncovered = new ArrayList<>();
    for (int cluster : clusters) {
      int[] own = spread.domains().named(cluster).clone();
      if (own.length > 0) {
        Arrays.sort(own);
        uncovered.add(own);
      }
    }
    uncovered.sort(NARROWEST_FIRST);
    return new DomainCover(spread.domains().count()).search(uncovered, spread.max());
  }

  private Answer search(List<int[]> uncovered, int left) {
    if (uncovered.size() <= left) {
      return Answer.YES;
    }
    if (disjoint(uncovered) > left) {
      deadEnds++;
      return Answer.NO;
    }
    for (int domain : choices(uncovered)) {
      if (deadEnds >= MOST_DEAD_ENDS) {
        return Answer.UNKNOWN;
      }
      List<int[]> rest = new ArrayList<>(uncovered);
      rest.removeIf(own -> Arrays.binarySearch(own, domain) >= 0);
      Answer answer = search(rest, left - 1);
      if (answer != Answer.NO) {
        return answer;
      }
    }
    return Answer.NO;
  }

  /** Counts clusters that share no domain, each of which needs one to itself. */
  private static int disjoint(List<int[]> uncovered) {
    BitSet taken = new BitSet();
    int count = 0;
    for (int[] own : uncovered) {
      boolean apart = true;
      for (int domain : own) {
        apart &= !taken.get(domain);
      }
      if (apart) {
        Arrays.stream(own).forEach(taken::set);
        count++;
      }
    }
    return count;
  }

  /** The first cluster's domains, the most shared first. An unshared one is never the better. */
  private List<Integer> choices(List<int[]> uncovered) {
    int[] sharers = new int[domainCount];
    for (int[] own : uncovered) {
      for (int domain : own) {
        sharers[domain]++;
      }
    }
    List<Integer> shared =
        Arrays.stream(uncovered.get(0))
            .filter(domain -> sharers[domain] > 1)
            .boxed()
            .sorted(Comparator.comparingInt(domain -> -sharers[domain]))
            .toList();
    return shared.isEmpty() ? List.of(uncovered.get(0)[0]) : shared;
  }
}
