package dev.berth.engine.problem;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.ClusterSet;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Topology;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The verdicts on where and how a workload may be laid out. Like workloads share one. */
public final class Profile {
  private static final int[] NO_BOUNDS = {};
  private static final long[] NO_WEIGHTS = {};

  private final Constraints constraints;
  private final List<Verdict> verdicts;
  private final Map<Class<?>, List<?>> byKind = new ConcurrentHashMap<>();
  private final List<Verdict> unpruned = new ArrayList<>(0);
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
  private final long mostDislike;
  private int minPartial;
  private boolean waived;
  private boolean pinned;

  Profile(
      List<Verdict> binding,
      boolean mayOverflow,
      ClusterIndex clusterIndex,
      Constraints constraints) {
    this.constraints = constraints;
    // A verdict that a rule gave twice must not weigh twice.
    verdicts = binding.stream().filter(Profile::reads).distinct().toList();
    Verdict.Divide division = Prevailing.division(verdicts);
    strategy = division == null ? Strategy.DUPLICATED : division.strategy();
    Pruning pruning = new Pruning(clusterIndex);
    for (Verdict verdict : verdicts) {
      if (verdict instanceof Verdict.Prefer prefer) {
        dislikes = dislikes.length == 0 ? new long[clusterIndex.size()] : dislikes;
        dislikes[pruning.indexOf(prefer.cluster())] -= prefer.weight();
      } else if (!constraints.prune(verdict, pruning)) {
        unpruned.add(verdict);
      }
      waived |= verdict instanceof Verdict.Waive;
    }
    long favourite = Arrays.stream(dislikes).min().orElse(0);
    Arrays.setAll(dislikes, cluster -> dislikes[cluster] - favourite);
    mostDislike = Arrays.stream(dislikes).max().orElse(0);
    terms = terms(verdicts, mayOverflow, clusterIndex);
    domainLimits = List.copyOf(pruning.byTopology.values());
  }

  /** The ways in which a constraint can narrow what layout generation looks at. */
  public final class Pruning {
    private final ClusterIndex clusterIndex;
    private final SortedMap<Topology, DomainReplicaLimits> byTopology =
        new TreeMap<>(Comparator.comparing(Topology::level).thenComparing(Topology::labelKey));

    private Pruning(ClusterIndex clusterIndex) {
      this.clusterIndex = clusterIndex;
    }

    /** Keeps out what is not there yet, and with {@code evenResidents} all else. */
    public void close(Cluster cluster, boolean evenResidents) {
      closed.set(indexOf(cluster));
      if (evenResidents) {
        denied.set(indexOf(cluster));
      }
    }

    public void confine(ClusterSet clusters) {
      BitSet outside = (BitSet) clusterIndex.members(clusters).clone();
      outside.flip(0, clusterIndex.size());
      denied.or(outside);
    }

    public void freeze(Cluster cluster) {
      frozen.set(indexOf(cluster));
    }

    public void pin() {
      pinned = true;
    }

    public void allowPartial(int least) {
      minPartial = Math.max(minPartial, least);
    }

    public void bound(Cluster cluster, int floor, int ceiling) {
      if (floors.length == 0) {
        floors = new int[clusterIndex.size()];
        ceilings = new int[floors.length];
        Arrays.fill(ceilings, Integer.MAX_VALUE);
      }
      int index = indexOf(cluster);
      floors[index] = Math.max(floors[index], floor);
      ceilings[index] = Math.min(ceilings[index], ceiling);
    }

    public void spread(Verdict.Spread spread) {
      int max = spread.max() == 0 ? Integer.MAX_VALUE : spread.max();
      spreads.add(
          new Spread(clusterIndex.domains(spread.topology()), spread.min(), max, spread.reason()));
    }

    public void weigh(ClusterSet clusters, long weight) {
      weights = weights.length == 0 ? new long[clusterIndex.size()] : weights;
      clusterIndex.members(clusters).stream()
          .forEach(cluster -> weights[cluster] = Math.max(weights[cluster], weight));
    }

    public void weighDomain(Topology topology, String domain, long weight) {
      byTopology.put(topology, limitsOf(topology).withWeight(domain, weight));
    }

    public void limitSkew(Topology topology, int max) {
      byTopology.put(topology, limitsOf(topology).withSkew(max));
    }

    public void capDomains(Verdict.Ceiling ceiling) {
      limitsOf(ceiling.topology()).ceilings().add(ceiling);
    }

    private DomainReplicaLimits limitsOf(Topology topology) {
      return byTopology.computeIfAbsent(
          topology,
          first ->
              new DomainReplicaLimits(
                  clusterIndex.domains(topology),
                  Integer.MAX_VALUE,
                  new ArrayList<>(),
                  NO_WEIGHTS));
    }

    private int indexOf(Cluster cluster) {
      return clusterIndex.indexOf(cluster.name());
    }
  }

  /** Whether a profile depends on verdicts of this kind. It does on any that is not named here. */
  static boolean reads(Verdict verdict) {
    return !(Retention.reads(verdict)
        || verdict instanceof Verdict.Finished
        || verdict instanceof Verdict.Restart
        || verdict instanceof Verdict.NoDip
        || verdict instanceof Verdict.BoundByDependencies
        || verdict instanceof Verdict.FollowPods
        || verdict instanceof Verdict.Member
        || verdict instanceof Verdict.Join
        || verdict instanceof Verdict.Gang
        || verdict instanceof Verdict.Priority
        || verdict instanceof Verdict.Replan
        || verdict instanceof Verdict.Resume
        || verdict instanceof Verdict.Hold
        || verdict instanceof Verdict.StopFirst
        || verdict instanceof Verdict.Preempt
        || verdict instanceof Verdict.Unpreemptible
        || verdict instanceof Verdict.Evict
        || verdict instanceof Verdict.PriceMove
        || verdict instanceof Verdict.After);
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

  Constraints constraints() {
    return constraints;
  }

  /** Its verdicts of a kind, each once. It is quick to ask. */
  @SuppressWarnings("unchecked") // Each list holds only verdicts of its own key.
  public <T extends Verdict> List<T> verdicts(Class<T> kind) {
    return (List<T>)
        byKind.computeIfAbsent(kind, first -> verdicts.stream().filter(kind::isInstance).toList());
  }

  /** The verdicts that a generated layout may break, so that others have to be tried. */
  public List<Verdict> unpruned() {
    return unpruned;
  }

  /** An empty domain counts as 0, unless a spread's maximum may be what keeps it empty. */
  public boolean skewCountsEmptyDomains() {
    return spreads.stream().noneMatch(Spread::limited);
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

  public long mostDislike() {
    return mostDislike;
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
