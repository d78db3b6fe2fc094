package dev.berth.engine.constraint;

import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.DomainReplicaLimits;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Profile;
import dev.berth.engine.verdict.Verdict;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A binding's split is the one that its weights give, whichever way ties fall. Counts the clusters
 * or domains that have a replica which Webster's method gives to another.
 */
final class FixedWeights extends BindingConstraint {
  FixedWeights() {
    super("weights", List.of(Verdict.Weight.class, Verdict.DomainWeight.class));
  }

  @Override
  long measure(Item item, Layout layout, IntPredicate open) {
    return misplaced(item, layout, open, false);
  }

  /**
   * Any rounding of the exact shares will do. Up to v1.15 Karmada gave the remainder to the
   * heaviest clusters.
   */
  @Override
  long measureDrift(Item item, Layout layout, IntPredicate open) {
    return misplaced(item, layout, open, true);
  }

  @Override
  String unit() {
    return "domain";
  }

  @Override
  boolean prune(Verdict verdict, Profile.Pruning pruning) {
    if (verdict instanceof Verdict.Weight weight) {
      pruning.weigh(weight.clusters(), weight.weight());
    } else if (verdict instanceof Verdict.DomainWeight weight) {
      pruning.weighDomain(weight.topology(), weight.domain(), weight.weight());
    }
    return true;
  }

  @Override
  void explain(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {
    boolean even = item.profile().verdicts(Verdict.Weight.class).isEmpty();
    Class<? extends Verdict> kind =
        !item.rigid()
            ? Verdict.DomainWeight.class
            : even ? Verdict.Divide.class : Verdict.Weight.class;
    blame(ledger, item, kind, "the replicas are not split as the weights say", found);
  }

  @Override
  @Nullable String effect(Verdict verdict, Item item) {
    return verdict instanceof Verdict.DomainWeight weight
        ? "The " + weight.topology() + " " + weight.domain() + " weighs " + weight.weight()
        : null;
  }

  private static long misplaced(Item item, Layout layout, IntPredicate open, boolean settled) {
    if (!item.followsOpenClusters()) {
      return 0;
    }
    int[] clusters = item.eligible(layout.term()).clone();
    int count = 0;
    for (int cluster : clusters) {
      // A cluster that it runs on keeps its weight, so a rival cannot take it by arriving first.
      if (open.test(cluster)
          || layout.has(cluster)
          || (item.rigid() && item.current().has(cluster))) {
        clusters[count++] = cluster;
      }
    }
    clusters = Arrays.copyOf(clusters, count);
    return item.rigid()
        ? byCluster(item, layout, clusters, settled)
        : byLevel(item, layout, clusters, 0);
  }

  private static long byCluster(Item item, Layout layout, int[] open, boolean settled) {
    Profile profile = item.profile();
    boolean even = true;
    for (int i = 0; even && i < open.length; i++) {
      even = profile.weight(open[i]) == 0;
    }
    boolean spread = !profile.spreads().isEmpty();
    int[] among = spread ? layout.clusters() : open;
    long[] weights = new long[among.length];
    long[] seats = new long[among.length];
    for (int i = 0; i < among.length; i++) {
      weights[i] = even ? 1 : profile.weight(among[i]);
      seats[i] = layout.unitsOn(among[i]);
    }
    return settled && rounded(weights, seats) ? 0 : undeserved(weights, seats, spread ? 1 : 0);
  }

  /** Whether each has less than one seat more or fewer than its exact share. */
  private static boolean rounded(long[] weights, long[] seats) {
    BigInteger whole =
        Arrays.stream(weights)
            .mapToObj(BigInteger::valueOf)
            .reduce(BigInteger.ZERO, BigInteger::add);
    BigInteger all = BigInteger.valueOf(Arrays.stream(seats).sum());
    return IntStream.range(0, weights.length)
        .allMatch(
            i ->
                all.multiply(BigInteger.valueOf(weights[i]))
                        .subtract(whole.multiply(BigInteger.valueOf(seats[i])))
                        .abs()
                        .compareTo(whole)
                    < 0);
  }

  private static long byLevel(Item item, Layout layout, int[] clusters, int level) {
    List<DomainReplicaLimits> domainLimits = item.profile().domainLimits();
    if (level == domainLimits.size()) {
      return 0;
    }
    DomainReplicaLimits atLevel = domainLimits.get(level);
    if (!atLevel.weighted()) {
      return byLevel(item, layout, clusters, level + 1);
    }
    int[] domains = Arrays.stream(clusters).map(atLevel.domains()::first).distinct().toArray();
    long[] weights = new long[domains.length];
    long[] seats = new long[domains.length];
    long below = 0;
    for (int i = 0; i < domains.length; i++) {
      int domain = domains[i];
      int[] inside =
          Arrays.stream(clusters)
              .filter(cluster -> atLevel.domains().first(cluster) == domain)
              .toArray();
      weights[i] = atLevel.weights()[domain];
      seats[i] = Arrays.stream(inside).mapToLong(layout::unitsOn).sum();
      below += byLevel(item, layout, inside, level + 1);
    }
    return below
        + (Arrays.stream(weights).anyMatch(weight -> weight > 0)
            ? undeserved(weights, seats, 0)
            : 0);
  }

  private static long undeserved(long[] weights, long[] seats, int floor) {
    int next = 0;
    for (int i = 1; i < weights.length; i++) {
      next =
          compare(weights[i], 2 * seats[i] + 1, weights[next], 2 * seats[next] + 1) > 0 ? i : next;
    }
    long count = 0;
    for (int i = 0; i < weights.length; i++) {
      boolean unweighted = seats[i] > 0 && weights[i] == 0;
      if (unweighted
          || (seats[i] > floor
              && compare(weights[i], 2 * seats[i] - 1, weights[next], 2 * seats[next] + 1) < 0)) {
        count++;
      }
    }
    return count;
  }

  /** Compares two positive fractions exactly. */
  private static int compare(long top, long bottom, long otherTop, long otherBottom) {
    int high =
        Long.compare(Math.multiplyHigh(top, otherBottom), Math.multiplyHigh(otherTop, bottom));
    return high != 0 ? high : Long.compareUnsigned(top * otherBottom, otherTop * bottom);
  }
}
