package dev.berth.engine.verdict;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.ClusterSet;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thing that a rule said. {@link Verdicts} documents what each kind means. */
public sealed interface Verdict {
  Reason reason();

  /** How far a cluster is closed to a workload. */
  enum Closure {
    DENY,
    ARRIVAL,
    FREEZE
  }

  /** Why a running workload is looked at again, from the mildest to the strongest. */
  enum Mode {
    EXTEND,
    STEADY,
    FRESH
  }

  /** The cluster is closed to the subject. */
  record Bar(Closure closure, Cluster cluster, Reason reason) implements Verdict {}

  /** Every cluster outside the set is denied. */
  record Confine(ClusterSet clusters, Reason reason) implements Verdict {}

  /** Each replica on the cluster gains the weight. */
  record Prefer(Cluster cluster, long weight, Reason reason) implements Verdict {}

  /** One of several ordered sets of clusters, of which the subject uses exactly one. */
  record Alternative(int position, String name, ClusterSet clusters, Reason reason)
      implements Verdict {}

  /** Clusters that an alternative spills into once its earlier tiers are full. */
  record Overflow(int position, int tier, ClusterSet clusters, Reason reason) implements Verdict {}

  /** The alternative to try first. */
  record Resume(String name, Reason reason) implements Verdict {}

  /** How the replicas are laid out. */
  record Divide(Strategy strategy, Reason reason) implements Verdict {}

  /** The fixed weight of each cluster of the set. */
  record Weight(ClusterSet clusters, long weight, Reason reason) implements Verdict {}

  /** The fixed weight of one domain among its siblings. */
  record DomainWeight(Topology topology, String domain, long weight, Reason reason)
      implements Verdict {}

  /** How many domains receive replicas. A maximum of 0 is no limit. */
  record Spread(Topology topology, int min, int max, Reason reason) implements Verdict {}

  /** The largest difference in replicas between two domains. */
  record Skew(Topology topology, int max, Reason reason) implements Verdict {}

  /** The least and the most replicas on one cluster. */
  record Bound(Cluster cluster, int floor, int ceiling, Reason reason) implements Verdict {}

  /** The most replicas in any one domain, as a count or as a percentage of all. */
  record Ceiling(Topology topology, int amount, boolean percent, Reason reason) implements Verdict {
    public int replicasOf(int total) {
      return percent ? (int) ((long) total * amount / 100) : amount;
    }
  }

  /** Membership of a group that shares domains or never does. A weight of 0 makes it hard. */
  record Member(boolean together, String group, Topology topology, long weight, Reason reason)
      implements Verdict {
    /** Equal for all members of one group, whichever rule names it. */
    public GroupKey key() {
      return new GroupKey(together, group, topology, weight);
    }
  }

  /** The subject belongs to a group that {@link GroupSpread} and {@link Beside} may name. */
  record Join(String group, Reason reason) implements Verdict {}

  /** The group's members reach at least this many domains between them. */
  record GroupSpread(String group, Topology topology, int min, Reason reason) implements Verdict {}

  /** Each domain that has a member of the group has a member of the required group too. */
  record Beside(String group, String required, Topology topology, Reason reason)
      implements Verdict {}

  /** The subject starts and stops with the others of that name, once there are {@code size}. */
  record Gang(String name, int size, Reason reason) implements Verdict {}

  /** Who gets room within a priority: by the use of a resource or, if that is empty, by age. */
  record Admission(String resource, Reason reason) implements Verdict {
    public boolean byAge() {
      return resource.isEmpty();
    }

    /** What the workload counts for, in thousandths of the resource. */
    public long amountOf(Workload workload) {
      int units = workload.needs().unitsOf(workload.replicas());
      return byAge() ? 0 : Math.round(workload.requests().amount(resource) * units * 1000);
    }
  }

  /** What tells one group from another. */
  record GroupKey(boolean together, String name, Topology topology, long weight) {}

  /** The subject's priority. */
  record Priority(int value, Reason reason) implements Verdict {}

  /** The subject is left exactly as it is. */
  record Hold(Reason reason) implements Verdict {}

  /** What runs of the subject does not move. */
  record Pin(Reason reason) implements Verdict {}

  /** The subject leaves a cluster only in a failover, or where its owner's change requires it. */
  record Stay(Reason reason) implements Verdict {}

  /** The subject's copy on the cluster is never removed. */
  record Keep(Cluster cluster, Reason reason) implements Verdict {}

  /** A copy on one of the clusters keeps its count, or goes whole. */
  record FixedCount(ClusterSet clusters, Reason reason) implements Verdict {}

  /** No cluster that the subject may still use gets fewer replicas than it has. */
  record GrowOnly(Reason reason) implements Verdict {}

  /** A scale-down takes these replicas before any others, those of a lower rank first. */
  record ShedFirst(Cluster cluster, int replicas, int rank, Reason reason) implements Verdict {}

  /** That many of the subject's replicas cannot start on the cluster. */
  record Stuck(Cluster cluster, int replicas, Reason reason) implements Verdict {}

  /** The subject has ended for good. It comes with a {@link Hold}. */
  record Finished(Reason reason) implements Verdict {}

  /** Scaled to zero, the subject is still on the clusters that its placement selects. */
  record PropagateEmpty(Reason reason) implements Verdict {}

  /** A control plane may refuse a change to the workloads' use that leaves it over the caps. */
  record WriteCheck(Workloads workloads, Resources caps, Reason reason) implements Verdict {}

  /** A move loses the subject's progress. */
  record Restart(Reason reason) implements Verdict {}

  /** No voluntary move may stop the subject before its new copy runs. */
  record NoDip(Reason reason) implements Verdict {}

  /** What keeps a dependency off a cluster, or on one, does the same to the subject. */
  record BoundByDependencies(Reason reason) implements Verdict {}

  /** The subject is wherever the pods are that it selects, among those of its placement. */
  record FollowPods(Reason reason) implements Verdict {}

  /** When the subject moves, it stops before it starts again. */
  record StopFirst(Reason reason) implements Verdict {}

  /** The subject may displace running work of a lower priority. */
  record Preempt(Reason reason) implements Verdict {}

  /**
   * Nothing preempts the subject.
   *
   * @param temporary whether that ends with time, so that it is worth waiting for
   */
  record Unpreemptible(boolean temporary, Reason reason) implements Verdict {}

  /** A running subject is planned again. */
  record Replan(Mode mode, Reason reason) implements Verdict {}

  /** The subject may be placed with fewer replicas than it wants. */
  record Partial(int minReplicas, Reason reason) implements Verdict {}

  /** Clusters' capacity does not bind the subject. */
  record Waive(Reason reason) implements Verdict {}

  /** The subject starts on a cluster only after another workload has. */
  record After(WorkloadId first, Reason reason) implements Verdict {}

  /**
   * The subject leaves the cluster some seconds after a trouble began.
   *
   * @param unhealthy whether the trouble is the application's, and not the cluster's
   * @param since null where the input does not say
   */
  record Evict(
      Cluster cluster, boolean unhealthy, @Nullable Instant since, long seconds, Reason reason)
      implements Verdict {
    /** A longer wait is as good as for ever, and would overflow a time. */
    private static final long LONGEST_SECONDS = Duration.ofDays(365_000).toSeconds();

    /** When its seconds are over, if they run from {@code unrecorded} for want of a time. */
    public Instant deadline(Instant unrecorded) {
      return (since == null ? unrecorded : since)
          .plusSeconds(Math.max(0, Math.min(LONGEST_SECONDS, seconds)));
    }
  }

  /** What a plan adds to the cluster fits what is free there. */
  record Capacity(Cluster cluster, Reason reason) implements Verdict {}

  /** What leaves the cluster frees none of the resource within the plan. */
  record Retain(Cluster cluster, String resource, Reason reason) implements Verdict {}

  /** Each replica that a plan adds to the cluster fits one of its nodes. */
  record FitNodes(Cluster cluster, Reason reason) implements Verdict {}

  /** A cap on what some workloads use of some clusters, all together. */
  record Limit(
      Workloads workloads, ClusterSet clusters, Resources caps, Resources reported, Reason reason)
      implements Verdict {
    /** Whether it caps a whole namespace, as Kubernetes' and Karmada's quotas do. */
    public boolean isQuota() {
      return workloads
          .namespace()
          .map(Workloads::inNamespace)
          .filter(workloads::equals)
          .isPresent();
    }
  }

  /** A cap on the part of some workloads' use of a resource that is on some clusters. */
  record ShareLimit(
      Workloads workloads, ClusterSet clusters, String resource, double percent, Reason reason)
      implements Verdict {
    /** The limit that allows that many units of the resource. */
    public Limit capping(long units) {
      Resources caps = Resources.of(Map.of(resource, Quantity.ofUnits(resource, units)));
      return new Limit(workloads, clusters, caps, Resources.NONE, reason);
    }
  }

  /** A cap on what some workloads' room on some clusters costs, at each {@link Price}. */
  record CostLimit(Workloads workloads, ClusterSet clusters, double most, Reason reason)
      implements Verdict {}

  /** Capacity kept back from all but its owners, if it has any. */
  record Reserve(Cluster cluster, Resources amounts, @Nullable Workloads owners, Reason reason)
      implements Verdict {}

  /** Capacity that the cluster can grow into. */
  record Headroom(Cluster cluster, Resources amounts, Reason reason) implements Verdict {}

  /** The cluster's allocatable amount of a resource counts this many times. */
  record Overcommit(Cluster cluster, String resource, double factor, Reason reason)
      implements Verdict {}

  /** A wish for even use of a resource across clusters or, if negative, for packed use. */
  record Balance(String resource, long weight, Reason reason) implements Verdict {}

  /**
   * Each core, GiB or other unit of the resource that a workload takes of the cluster costs this.
   */
  record Price(Cluster cluster, String resource, double price, Reason reason) implements Verdict {}

  /** Each unit of the cluster's use above the level costs this. */
  record PriceAbove(Cluster cluster, String resource, double level, double price, Reason reason)
      implements Verdict {}

  /**
   * Each unit of {@code second} that is lacking for {@code ratio} to each free one of {@code first}
   * costs this.
   */
  record PriceStranded(
      Cluster cluster, String first, String second, double ratio, double price, Reason reason)
      implements Verdict {}

  /** It costs this to move the subject. */
  record PriceMove(double price, Reason reason) implements Verdict {}

  /** Each replica that moves from one cluster to the other costs this. */
  record PriceRoute(Cluster from, Cluster to, double price, Reason reason) implements Verdict {}
}
