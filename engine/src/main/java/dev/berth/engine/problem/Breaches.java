package dev.berth.engine.problem;

import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * How far a layout is from what a workload's own verdicts ask, one measure for each kind. Zero
 * means that it holds. Room and groups are the {@link Ledger}'s to judge.
 */
public final class Breaches {
  private Breaches() {}

  /** Whether every measure is zero, given the clusters that groups leave open. */
  public static boolean none(Item item, Layout layout, IntPredicate open) {
    return noneButSplit(item, layout, open) && Apportionment.misplaced(item, layout, open) == 0;
  }

  /** The same, whatever its weights say. */
  public static boolean noneButSplit(Item item, Layout layout, IntPredicate open) {
    return denied(item, layout) == 0
        && frozen(item, layout) == 0
        && replicas(item, layout) == 0
        && spread(item, layout) == 0
        && bounds(item, layout) == 0
        && retention(item, layout) == 0
        && skew(item, layout, open) == 0;
  }

  /** Clusters on which it may not be. */
  public static long denied(Item item, Layout layout) {
    long count = 0;
    for (int cluster : layout.clusters()) {
      count += item.eligible(layout.term(), cluster) ? 0 : 1;
    }
    return count;
  }

  /** Units gained on frozen clusters. */
  public static long frozen(Item item, Layout layout) {
    long gained = 0;
    for (int i = 0; i < layout.size(); i++) {
      if (item.profile().frozen(layout.clusters()[i])) {
        gained += Math.max(0, layout.units()[i] - item.current().unitsOn(layout.clusters()[i]));
      }
    }
    return gained;
  }

  /** Running copies and replicas that it takes away and must not. */
  public static long retention(Item item, Layout layout) {
    Retention retention = item.retention();
    return retention == null ? 0 : retention.breach(layout);
  }

  /** The clusters that a workload with no replica keeps. */
  public static Layout atZero(Item item, int term) {
    Retention retention = item.retention();
    return Layout.duplicated(retention == null ? new int[0] : retention.atZero(term), 0, term);
  }

  /** Those, and as many open ones as its spreads allow. It keeps its own before it takes others. */
  public static Layout emptyCopies(Item item, int term, IntPredicate open) {
    int[] chosen = atZero(item, term).clusters();
    int[] eligible = item.eligible(term);
    for (int cluster :
        IntStream.concat(
                Arrays.stream(eligible).filter(item.current()::has), Arrays.stream(eligible))
            .filter(open)
            .toArray()) {
      int[] more =
          IntStream.concat(Arrays.stream(chosen), IntStream.of(cluster)).distinct().toArray();
      if (item.profile().spreads().stream()
          .allMatch(spread -> spread.domains().reachedBy(more) <= spread.max())) {
        chosen = more;
      }
    }
    return Layout.duplicated(chosen, 0, term);
  }

  /** Units missing or in excess. */
  public static long replicas(Item item, Layout layout) {
    if (item.propagatesEmpty()) {
      return layout.size() == 0 ? 1 : layout.total();
    }
    if (item.workload().needs().scaledToZero()) {
      Layout kept = atZero(item, layout.term());
      return layout.total()
          + Arrays.stream(layout.clusters()).filter(cluster -> !kept.has(cluster)).count();
    }
    if (item.divided()) {
      long total = layout.total();
      return Math.max(0, item.minUnits() - total) + Math.max(0, total - item.units());
    }
    long off = layout.size() == 0 ? 1 : 0;
    for (int units : layout.units()) {
      off += Math.abs((long) units - item.units());
    }
    return off;
  }

  /** Domains too few or too many. */
  public static long spread(Item item, Layout layout) {
    if (item.workload().needs().scaledToZero()) {
      return 0;
    }
    long off = 0;
    for (Spread spread : item.profile().spreads()) {
      int reached = spread.domains().reachedBy(layout.clusters());
      off += Math.max(0, item.least(spread, layout.total()) - reached);
      if (reached > spread.max()
          && DomainCover.of(spread, layout.clusters()) != DomainCover.Answer.YES) {
        off += reached - spread.max();
      }
    }
    return off;
  }

  /** Whether a spread's maximum counts as broken only because no proof was found that it holds. */
  public static boolean spreadInDoubt(Item item, Layout layout) {
    for (Spread spread : item.profile().spreads()) {
      if (DomainCover.of(spread, layout.clusters()) == DomainCover.Answer.UNKNOWN) {
        return true;
      }
    }
    return false;
  }

  /** Units under a floor or over a ceiling, of a cluster or of a domain. */
  public static long bounds(Item item, Layout layout) {
    long off = 0;
    if (item.anchored() && !item.workload().needs().scaledToZero()) {
      int clusters = item.profile().terms().get(0).tiers().length;
      for (int cluster = 0; cluster < clusters; cluster++) {
        int units = layout.unitsOn(cluster);
        // What runs no pods has no count to hold up: being there meets its floor.
        boolean there =
            layout.has(cluster) && (item.units() == 0 || item.workload().needs().wholeSet());
        off +=
            (there ? 0 : Math.max(0, item.floor(cluster) - units))
                + Math.max(0, units - item.boundCeiling(cluster));
      }
    }
    if (item.limitedByDomain()) {
      for (DomainReplicaLimits domainLimits : item.profile().domainLimits()) {
        int ceiling = domainLimits.ceiling((int) Math.min(layout.total(), Integer.MAX_VALUE));
        for (long total : totals(domainLimits.domains(), layout)) {
          off += Math.max(0, total - ceiling);
        }
      }
    }
    return off;
  }

  /** Replicas by which the fullest domain leads the emptiest, beyond what is allowed. */
  public static long skew(Item item, Layout layout, IntPredicate open) {
    if (!item.limitedByDomain() || layout.size() == 0) {
      return 0;
    }
    long off = 0;
    for (DomainReplicaLimits domainLimits : item.profile().domainLimits()) {
      if (domainLimits.skewed()) {
        long[] totals = totals(domainLimits.domains(), layout);
        long least = Long.MAX_VALUE;
        for (int cluster :
            skewCountsEmptyDomains(item) ? item.eligible(layout.term()) : layout.clusters()) {
          if (layout.has(cluster) || open.test(cluster)) {
            least = Math.min(least, totals[domainLimits.domains().first(cluster)]);
          }
        }
        off += Math.max(0, Arrays.stream(totals).max().orElse(0) - least - domainLimits.maxSkew());
      }
    }
    return off;
  }

  /** An empty domain counts as 0, unless a spread's maximum may be what keeps it empty. */
  public static boolean skewCountsEmptyDomains(Item item) {
    return item.profile().spreads().stream().noneMatch(Spread::limited);
  }

  private static long[] totals(Domains domains, Layout layout) {
    long[] totals = new long[domains.count()];
    for (int i = 0; i < layout.size(); i++) {
      totals[domains.first(layout.clusters()[i])] += layout.units()[i];
    }
    return totals;
  }
}
