package dev.berth.engine.problem;

import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Topology;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** The verdicts on where and how a workload may be laid out. Like workloads share one. */
public final class Profile {
  private static final int[] NO_BOUNDS = {};
  private static final long[] NO_WEIGHTS = {};

  private final BitSet denied = new BitSet();
  private final BitSet closed = new BitSet();
  private final BitSet frozen = new BitSet();
  private final List<Spread> spreads = new ArrayList<>();
  private final List<DomainReplicaLimits> domainLimits;
  private final List<Term> terms;
  private final Strategy strategy;
  private long[] weights = NO_WEIGHTS;
  private long[] dislikes = NO_WEIGHTS;
  private int[] floors = NO_BOUNDS;
  private int[] ceilings = NO_BOUNDS;
  private int minPartial;
  private boolean waived;
  private boolean pinned;

  Profile(List<Verdict> verdicts, boolean mayOverflow, ClusterIndex clusterIndex) {
    Verdict.Divide division = Prevailing.division(verdicts);
    strategy = division == null ? Strategy.DUPLICATED : division.strategy();
    // A verdict that a rule gave twice must not weigh twice.
    new LinkedHashSet<>(verdicts).forEach(verdict -> take(verdict, clusterIndex));
    long favourite = Arrays.stream(dislikes).min().orElse(0);
    Arrays.setAll(dislikes, cluster -> dislikes[cluster] - favourite);
    terms = terms(verdicts, mayOverflow, clusterIndex);
    domainLimits = domainLimits(verdicts, clusterIndex);
  }

  /** Whether a profile depends on verdicts of this kind. */
  static boolean reads(Verdict verdict) {
    return !(Retention.reads(verdict)
        || verdict instanceof Verdict.Finished
        || verdict instanceof Verdict.Restart
        || verdict instanceof Verdict.NoDip
        || verdict instanceof Verdict.BoundByDependencies
        || verdict instanceof Verdict.FollowPods
        || verdict instanceof Verdict.Member
        || verdict instanceof Verdict.Priority
        || verdict instanceof Verdict.Replan
        || verdict instanceof Verdict.Resume
        || verdict instanceof Verdict.Hold
        || verdict instanceof Verdict.StopFirst
        || verdict instanceof Verdict.Preempt
        || verdict instanceof Verdict.Evict
        || verdict instanceof Verdict.After);
  }

  private void take(Verdict verdict, ClusterIndex clusterIndex) {
    int size = clusterIndex.size();
    if (verdict instanceof Verdict.Bar bar) {
      int cluster = clusterIndex.indexOf(bar.cluster().name());
      closed.set(cluster);
      if (bar.closure() != Verdict.Closure.ARRIVAL) {
        (bar.closure() == Verdict.Closure.DENY ? denied : frozen).set(cluster);
      }
    } else if (verdict instanceof Verdict.Confine confine) {
      BitSet outside = (BitSet) clusterIndex.members(confine.clusters()).clone();
      outside.flip(0, size);
      denied.or(outside);
    } else if (verdict instanceof Verdict.Prefer prefer) {
      dislikes = dislikes.length == 0 ? new long[size] : dislikes;
      dislikes[clusterIndex.indexOf(prefer.cluster().name())] -= prefer.weight();
    } else if (verdict instanceof Verdict.Weight weight) {
      weights = weights.length == 0 ? new long[size] : weights;
      clusterIndex.members(weight.clusters()).stream()
          .forEach(cluster -> weights[cluster] = Math.max(weights[cluster], weight.weight()));
    } else if (verdict instanceof Verdict.Spread spread) {
      int max = spread.max() == 0 ? Integer.MAX_VALUE : spread.max();
      spreads.add(
          new Spread(clusterIndex.domains(spread.topology()), spread.min(), max, spread.reason()));
    } else if (verdict instanceof Verdict.Bound bound) {
      if (floors.length == 0) {
        floors = new int[size];
        ceilings = new int[size];
        Arrays.fill(ceilings, Integer.MAX_VALUE);
      }
      int cluster = clusterIndex.indexOf(bound.cluster().name());
      floors[cluster] = Math.max(floors[cluster], bound.floor());
      ceilings[cluster] = Math.min(ceilings[cluster], bound.ceiling());
    } else if (verdict instanceof Verdict.Partial partial) {
      minPartial = Math.max(minPartial, partial.minReplicas());
    }
    waived |= verdict instanceof Verdict.Waive;
    pinned |= verdict instanceof Verdict.Pin;
  }

  private List<Term> terms(List<Verdict> verdicts, boolean mayOverflow, ClusterIndex clusterIndex) {
    SortedMap<Integer, String> names = new TreeMap<>();
    for (Verdict verdict : verdicts) {
      if (verdict instanceof Verdict.Alternative alternative) {
        names.merge(
            alternative.position(),
            alternative.name(),
            (one, other) -> one.compareTo(other) <= 0 ? one : other);
      }
    }
    if (names.isEmpty()) {
      return List.of(term("", new byte[clusterIndex.size()]));
    }
    List<Term> result = new ArrayList<>();
    names.forEach(
        (position, name) -> {
          byte[] tiers = new byte[clusterIndex.size()];
          Arrays.fill(tiers, (byte) -1);
          for (Verdict verdict : verdicts) {
            if (verdict instanceof Verdict.Alternative primary && primary.position() == position) {
              offer(tiers, clusterIndex.members(primary.clusters()), 0);
            } else if (mayOverflow
                && verdict instanceof Verdict.Overflow spill
                && spill.position() == position) {
              offer(tiers, clusterIndex.members(spill.clusters()), spill.tier());
            }
          }
          result.add(term(name, tiers));
        });
    return result;
  }

  private static void offer(byte[] tiers, BitSet clusters, int tier) {
    clusters.stream()
        .filter(cluster -> tiers[cluster] < 0 || tier < tiers[cluster])
        .forEach(cluster -> tiers[cluster] = (byte) tier);
  }

  private Term term(String name, byte[] tiers) {
    int[] arrivals = new int[tiers.length];
    int count = 0;
    for (int cluster = 0; cluster < tiers.length; cluster++) {
      if (denied.get(cluster)) {
        tiers[cluster] = -1;
      } else if (tiers[cluster] >= 0 && !closed.get(cluster)) {
        arrivals[count++] = cluster;
      }
    }
    return new Term(name, tiers, Arrays.copyOf(arrivals, count));
  }

  private static List<DomainReplicaLimits> domainLimits(
      List<Verdict> verdicts, ClusterIndex clusterIndex) {
    SortedMap<Topology, List<Verdict>> byTopology =
        new TreeMap<>(Comparator.comparing(Topology::level).thenComparing(Topology::labelKey));
    for (Verdict verdict : verdicts) {
      Topology topology =
          verdict instanceof Verdict.Skew skew
              ? skew.topology()
              : verdict instanceof Verdict.Ceiling ceiling
                  ? ceiling.topology()
                  : verdict instanceof Verdict.DomainWeight weight ? weight.topology() : null;
      if (topology != null) {
        byTopology.computeIfAbsent(topology, key -> new ArrayList<>()).add(verdict);
      }
    }
    List<DomainReplicaLimits> result = new ArrayList<>();
    byTopology.forEach(
        (topology, own) -> result.add(limitsByDomain(clusterIndex.domains(topology), own)));
    return result;
  }

  private static DomainReplicaLimits limitsByDomain(Domains domains, List<Verdict> verdicts) {
    int maxSkew = Integer.MAX_VALUE;
    List<Verdict.Ceiling> domainCeilings = new ArrayList<>();
    long[] domainWeights = NO_WEIGHTS;
    for (Verdict verdict : verdicts) {
      if (verdict instanceof Verdict.Skew skew) {
        maxSkew = Math.min(maxSkew, skew.max());
      } else if (verdict instanceof Verdict.Ceiling ceiling) {
        domainCeilings.add(ceiling);
      } else if (verdict instanceof Verdict.DomainWeight weight
          && domains.indexOf(weight.domain()) >= 0) {
        domainWeights = domainWeights.length == 0 ? new long[domains.count()] : domainWeights;
        int domain = domains.indexOf(weight.domain());
        domainWeights[domain] = Math.max(domainWeights[domain], weight.weight());
      }
    }
    return new DomainReplicaLimits(domains, maxSkew, domainCeilings, domainWeights);
  }

  public List<Term> terms() {
    return terms;
  }

  public Strategy strategy() {
    return strategy;
  }

  public List<Spread> spreads() {
    return spreads;
  }

  /** From the coarsest topology to the finest. */
  public List<DomainReplicaLimits> domainLimits() {
    return domainLimits;
  }

  /** Whether a workload that is not on the cluster yet is kept out. */
  public boolean closed(int cluster) {
    return closed.get(cluster);
  }

  public boolean frozen(int cluster) {
    return frozen.get(cluster);
  }

  public long weight(int cluster) {
    return weights.length == 0 ? 0 : weights[cluster];
  }

  public boolean hasPreferences() {
    return dislikes.length > 0;
  }

  /** How much less the rules like a unit here than on their favourite cluster. */
  public long dislike(int cluster) {
    return dislikes.length == 0 ? 0 : dislikes[cluster];
  }

  public boolean bounded() {
    return floors.length > 0;
  }

  int floor(int cluster) {
    return floors.length == 0 ? 0 : floors[cluster];
  }

  int ceiling(int cluster) {
    return ceilings.length == 0 ? Integer.MAX_VALUE : ceilings[cluster];
  }

  int minPartial() {
    return minPartial;
  }

  /** Whether clusters' capacity does not bind it. */
  public boolean waived() {
    return waived;
  }

  boolean pinned() {
    return pinned;
  }
}
