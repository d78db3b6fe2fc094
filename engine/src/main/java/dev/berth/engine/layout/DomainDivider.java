package dev.berth.engine.layout;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.problem.DomainReplicaLimits;
import dev.berth.engine.problem.Domains;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;

/**
 * Splits replicas under skews, ceilings and weights by domain: first between the domains of the
 * coarsest topology, then within each. Where topologies cross, it mends the result step by step.
 */
final class DomainDivider {
  private static final int MOST_CLUSTERS_TO_MEND = 16;

  private final Item item;
  private final Divider divider;
  private final List<Candidate> chosen;
  private final int total;
  private final int term;
  private final IntPredicate open;
  private final List<DomainReplicaLimits> domainLimits;
  private final int[][] floors;
  private final int[][] caps;
  private final Map<Integer, Integer> wished = new HashMap<>();
  private final Map<Integer, Integer> given = new HashMap<>();

  DomainDivider(
      Item item, Divider divider, List<Candidate> chosen, int total, int term, IntPredicate open) {
    this.item = item;
    this.divider = divider;
    this.chosen = chosen;
    this.total = total;
    this.term = term;
    this.open = open;
    domainLimits = item.profile().domainLimits();
    floors = new int[domainLimits.size()][];
    caps = new int[domainLimits.size()][];
  }

  /** The valid split nearest to {@code wish}, or the nearest to valid that was found. */
  int[] divide(int[] wish) {
    if (excess(wish) == 0) {
      return wish;
    }
    for (int i = 0; i < wish.length; i++) {
      wished.put(chosen.get(i).cluster(), wish[i]);
    }
    for (int level = domainLimits.size() - 1; level >= 0; level--) {
      boundDomains(level);
    }
    int[] counts =
        split(chosen, 0, total)
            ? Candidate.ints(chosen, each -> given.getOrDefault(each.cluster(), 0))
            : wish.clone();
    if (chosen.size() <= MOST_CLUSTERS_TO_MEND) {
      mend(counts);
    }
    return counts;
  }

  /**
   * A skew becomes a band: the highest floor that every domain can reach, and the skew above it.
   */
  private void boundDomains(int level) {
    DomainReplicaLimits atLevel = domainLimits.get(level);
    floors[level] = new int[atLevel.domains().count()];
    caps[level] = new int[atLevel.domains().count()];
    Arrays.fill(caps[level], atLevel.ceiling(total));
    if (!atLevel.skewed()) {
      return;
    }
    Map<Integer, List<Candidate>> domains = byDomain(chosen, level);
    long lowest = total / domains.size();
    for (List<Candidate> domain : domains.values()) {
      lowest = Math.min(lowest, cap(domain, level));
    }
    if (item.profile().skewCountsEmptyDomains()
        && Arrays.stream(item.eligible(term))
            .anyMatch(
                cluster ->
                    open.test(cluster) && !domains.containsKey(atLevel.domains().first(cluster)))) {
      lowest = 0;
    }
    Arrays.fill(floors[level], (int) lowest);
    Arrays.fill(caps[level], (int) Math.min(atLevel.ceiling(total), lowest + atLevel.maxSkew()));
  }

  private Map<Integer, List<Candidate>> byDomain(List<Candidate> candidates, int level) {
    Domains domains = domainLimits.get(level).domains();
    return candidates.stream()
        .collect(
            Collectors.groupingBy(
                each -> domains.first(each.cluster()), TreeMap::new, Collectors.toList()));
  }

  /** The most that the clusters of one domain of this level can take. */
  private long cap(List<Candidate> domain, int level) {
    long below =
        level + 1 == domainLimits.size()
            ? Candidate.sum(domain, Candidate::cap)
            : byDomain(domain, level + 1).values().stream()
                .mapToLong(inner -> cap(inner, level + 1))
                .sum();
    return Math.min(
        below, caps[level][domainLimits.get(level).domains().first(domain.get(0).cluster())]);
  }

  private long floor(List<Candidate> domain, int level) {
    long below =
        level + 1 == domainLimits.size()
            ? Candidate.sum(domain, Candidate::floor)
            : byDomain(domain, level + 1).values().stream()
                .mapToLong(inner -> floor(inner, level + 1))
                .sum();
    return Math.min(
        total + 1L,
        Math.max(
            below,
            floors[level][domainLimits.get(level).domains().first(domain.get(0).cluster())]));
  }

  private boolean split(List<Candidate> candidates, int level, int replicas) {
    if (level == domainLimits.size()) {
      int[] counts = divider.divide(candidates, replicas);
      for (int i = 0; counts != null && i < counts.length; i++) {
        given.put(candidates.get(i).cluster(), counts[i]);
      }
      return counts != null;
    }
    Map<Integer, List<Candidate>> byDomain = byDomain(candidates, level);
    List<List<Candidate>> domains = List.copyOf(byDomain.values());
    int[] names = byDomain.keySet().stream().mapToInt(Integer::intValue).toArray();
    int[] least =
        domains.stream()
            .mapToInt(domain -> (int) Math.min(Integer.MAX_VALUE, floor(domain, level)))
            .toArray();
    int[] most = domains.stream().mapToInt(domain -> (int) cap(domain, level)).toArray();
    DomainReplicaLimits atLevel = domainLimits.get(level);
    long[] weights =
        Arrays.stream(names)
            .mapToLong(name -> atLevel.weighted() ? atLevel.weights()[name] : 0)
            .toArray();
    if (Arrays.stream(weights).allMatch(weight -> weight == 0)) {
      // A domain that was wished nothing gets only what the others cannot take.
      Arrays.setAll(
          weights,
          i ->
              1
                  + 2L
                      * total
                      * Candidate.sum(
                          domains.get(i), each -> wished.getOrDefault(each.cluster(), 0)));
    }
    int[] shares = Webster.split(replicas, weights, names, least, most, divider.lastNameWins());
    for (int i = 0; shares != null && i < shares.length; i++) {
      if (!split(domains.get(i), level + 1, shares[i])) {
        return false;
      }
    }
    return shares != null;
  }

  /**
   * Shifts replicas between pairs of clusters, in ever smaller steps, while that lessens the
   * excess.
   */
  private void mend(int[] counts) {
    long excess = excess(counts);
    for (int step = Integer.highestOneBit(total); step > 0 && excess > 0; ) {
      long before = excess;
      for (int from = 0; from < counts.length; from++) {
        for (int to = 0; to < counts.length && excess > 0; to++) {
          if (from != to
              && counts[from] - step >= chosen.get(from).floor()
              && counts[to] <= chosen.get(to).cap() - step) {
            counts[from] -= step;
            counts[to] += step;
            long after = excess(counts);
            if (after < excess) {
              excess = after;
            } else {
              counts[from] += step;
              counts[to] -= step;
            }
          }
        }
      }
      step = excess < before ? step : step / 2;
    }
  }

  private long excess(int[] counts) {
    Layout layout = Layout.divided(Candidate.clusters(chosen), counts, term);
    return Catalogue.splitBreach(item, layout, open);
  }
}
