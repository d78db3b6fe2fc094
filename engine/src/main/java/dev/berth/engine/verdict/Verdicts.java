package dev.berth.engine.verdict;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.ClusterSet;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Subject;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a rule can say, as the global {@code verdicts}. Every verdict ends with its reason, in which
 * each {@code %s} stands for one of the values that follow.
 */
public final class Verdicts {
  /** Weights stay far below the range of a score, however many replicas multiply them. */
  private static final long MAX_WEIGHT = 1_000_000_000L;

  private static final double MAX_PRICE = 1e9;

  private final Rulings.Builder rulings;

  public Verdicts(Rulings.Builder rulings) {
    this.rulings = rulings;
  }

  /** The subject may not be on the cluster. */
  public void deny(Subject subject, Cluster cluster, String reason, Object... values) {
    rulings.add(subject, new Verdict.Bar(Verdict.Closure.DENY, cluster, own(reason, values)));
  }

  /** The subject may not go to the cluster. Where it is there already, it may stay and grow. */
  public void denyArrival(Subject subject, Cluster cluster, String reason, Object... values) {
    rulings.add(subject, new Verdict.Bar(Verdict.Closure.ARRIVAL, cluster, own(reason, values)));
  }

  /** The subject may keep what it has on the cluster, and gets no more. */
  public void freeze(Subject subject, Cluster cluster, String reason, Object... values) {
    rulings.add(subject, new Verdict.Bar(Verdict.Closure.FREEZE, cluster, own(reason, values)));
  }

  /** Denies every cluster outside the set, in one firing. */
  public void confine(Subject subject, ClusterSet clusters, String reason, Object... values) {
    rulings.add(subject, new Verdict.Confine(clusters, own(reason, values)));
  }

  /** Each replica on the cluster gains the weight. A negative weight is a dislike. */
  public void prefer(
      Subject subject, Cluster cluster, double weight, String reason, Object... values) {
    rulings.add(subject, new Verdict.Prefer(cluster, thousandths(weight), own(reason, values)));
  }

  /**
   * Offers a set of clusters. A subject with alternatives uses one, the lower position the better.
   */
  public void alternative(
      Subject subject,
      int position,
      String name,
      ClusterSet clusters,
      String reason,
      Object... values) {
    rulings.add(subject, new Verdict.Alternative(position, name, clusters, own(reason, values)));
  }

  /** Lets the alternative at that position spill into more clusters, lower tiers (from 1) first. */
  public void overflow(
      Subject subject,
      int position,
      int tier,
      ClusterSet clusters,
      String reason,
      Object... values) {
    require(tier >= 1 && tier <= 100, "a tier is from 1 to 100, not " + tier);
    rulings.add(subject, new Verdict.Overflow(position, tier, clusters, own(reason, values)));
  }

  /** Tries the named alternative, and those after it, before the earlier ones. */
  public void resumeAt(Subject subject, String name, String reason, Object... values) {
    rulings.add(subject, new Verdict.Resume(name, own(reason, values)));
  }

  /** Sets how replicas are laid out. With no such verdict they are duplicated. */
  public void divide(Subject subject, Strategy strategy, String reason, Object... values) {
    rulings.add(subject, new Verdict.Divide(strategy, own(reason, values)));
  }

  /** Under WEIGHTED division, gives each cluster of the set this weight. Its largest one counts. */
  public void weigh(
      Subject subject, ClusterSet clusters, long weight, String reason, Object... values) {
    require(weight >= 1, "a weight is at least 1, not " + weight);
    rulings.add(subject, new Verdict.Weight(clusters, weight, own(reason, values)));
  }

  /**
   * Splits divided replicas between domains by weight, level by level: regions, then their zones.
   */
  public void weighDomain(
      Subject subject,
      Topology topology,
      String domain,
      long weight,
      String reason,
      Object... values) {
    require(
        weight >= 1 && weight <= MAX_WEIGHT,
        "a weight is from 1 to " + MAX_WEIGHT + ", not " + weight);
    rulings.add(subject, new Verdict.DomainWeight(topology, domain, weight, own(reason, values)));
  }

  /**
   * At least {@code min} and at most {@code max} domains receive replicas. A max of 0 is no limit.
   */
  public void spread(
      Subject subject, Topology topology, int min, int max, String reason, Object... values) {
    require(min >= 0 && max >= 0, "a spread cannot have a negative bound");
    rulings.add(subject, new Verdict.Spread(topology, Math.max(1, min), max, own(reason, values)));
  }

  /** Divided replicas differ by at most {@code max} between any two domains. */
  public void maxSkew(
      Subject subject, Topology topology, int max, String reason, Object... values) {
    require(max >= 0, "a skew cannot be negative");
    rulings.add(subject, new Verdict.Skew(topology, max, own(reason, values)));
  }

  /** The cluster has from {@code floor} to {@code ceiling} of the subject's replicas. */
  public void bound(
      Subject subject, Cluster cluster, int floor, int ceiling, String reason, Object... values) {
    require(
        floor >= 0 && floor <= ceiling,
        "a floor of " + floor + " does not go with a ceiling of " + ceiling);
    rulings.add(subject, new Verdict.Bound(cluster, floor, ceiling, own(reason, values)));
  }

  /** No domain has more than this many of the subject's replicas, divided or in copies. */
  public void atMost(
      Subject subject, Topology topology, int replicas, String reason, Object... values) {
    require(replicas >= 0, "a ceiling cannot be negative");
    rulings.add(subject, new Verdict.Ceiling(topology, replicas, false, own(reason, values)));
  }

  /** No domain has more than this percentage of the subject's replicas. */
  public void atMostPercent(
      Subject subject, Topology topology, int percent, String reason, Object... values) {
    require(percent >= 0 && percent <= 100, "a percentage is from 0 to 100, not " + percent);
    rulings.add(subject, new Verdict.Ceiling(topology, percent, true, own(reason, values)));
  }

  /** The members of the named group share their domains. */
  public void together(
      Subject subject, String group, Topology topology, String reason, Object... values) {
    rulings.add(
        subject, new Verdict.Member(true, named(group), topology, 0, shared(reason, values)));
  }

  /** No two members of the named group share a domain. */
  public void apart(
      Subject subject, String group, Topology topology, String reason, Object... values) {
    rulings.add(
        subject, new Verdict.Member(false, named(group), topology, 0, shared(reason, values)));
  }

  /** Puts the subject in a group for {@link #spreadGroup} and {@link #requireBeside}. */
  public void join(Subject subject, String group, String reason, Object... values) {
    rulings.add(subject, new Verdict.Join(named(group), shared(reason, values)));
  }

  /** Those that joined the group reach at least {@code min} domains between them. */
  public void spreadGroup(
      String group, Topology topology, int min, String reason, Object... values) {
    require(min >= 0, "a group spans 0 or more domains, not " + min);
    rulings.add(new Verdict.GroupSpread(named(group), topology, min, shared(reason, values)));
  }

  /** A member of the group runs only in domains where a member of {@code required} runs too. */
  public void requireBeside(
      String group, String required, Topology topology, String reason, Object... values) {
    rulings.add(
        new Verdict.Beside(named(group), named(required), topology, shared(reason, values)));
  }

  /** Those of one name start and stop together, and wait until there are {@code size} of them. */
  public void gang(Workload workload, String name, int size, String reason, Object... values) {
    require(size >= 0, "a gang has 0 or more members, not " + size);
    rulings.add(workload, new Verdict.Gang(named(name), size, shared(reason, values)));
  }

  /** Within a priority, no number of younger workloads outweighs an older one. */
  public void admitByAge(String reason, Object... values) {
    rulings.add(new Verdict.Admission("", shared(reason, values)));
  }

  /** Within a priority, a plan puts the most of the resource to use, and only then places most. */
  public void admitByUse(String resource, String reason, Object... values) {
    require(!resource.isEmpty(), "the resource's name is missing");
    rulings.add(new Verdict.Admission(resource, shared(reason, values)));
  }

  /** Like {@link #together}, but each pair that differs in a domain only costs the weight. */
  public void preferTogether(
      Subject subject,
      String group,
      Topology topology,
      double weight,
      String reason,
      Object... values) {
    rulings.add(
        subject,
        new Verdict.Member(true, named(group), topology, positive(weight), shared(reason, values)));
  }

  /** Like {@link #apart}, but each pair that shares a domain only costs the weight. */
  public void preferApart(
      Subject subject,
      String group,
      Topology topology,
      double weight,
      String reason,
      Object... values) {
    rulings.add(
        subject,
        new Verdict.Member(
            false, named(group), topology, positive(weight), shared(reason, values)));
  }

  /** Sets the priority. A user's rule overrides a built-in one; otherwise the highest counts. */
  public void prioritize(Subject subject, int priority, String reason, Object... values) {
    rulings.add(subject, new Verdict.Priority(priority, own(reason, values)));
  }

  /** Leaves the subject exactly as it is, placed or not. */
  public void hold(Subject subject, String reason, Object... values) {
    rulings.add(subject, new Verdict.Hold(own(reason, values)));
  }

  /**
   * A running subject keeps its clusters: it may scale on them, and neither gains nor loses one.
   */
  public void pin(Subject subject, String reason, Object... values) {
    rulings.add(subject, new Verdict.Pin(own(reason, values)));
  }

  /** The subject leaves a cluster only in a failover, or where its owner's change requires it. */
  public void stay(Subject subject, String reason, Object... values) {
    rulings.add(subject, new Verdict.Stay(own(reason, values)));
  }

  /** Nothing removes the subject's copy from the cluster, not even a failover. */
  public void keep(Subject subject, Cluster cluster, String reason, Object... values) {
    rulings.add(subject, new Verdict.Keep(cluster, own(reason, values)));
  }

  /**
   * A share of divided replicas that runs on one of the clusters keeps its count, or goes whole.
   */
  public void fixCount(Subject subject, ClusterSet clusters, String reason, Object... values) {
    rulings.add(subject, new Verdict.FixedCount(clusters, own(reason, values)));
  }

  /** No cluster that the subject may still use gets fewer replicas, unless fixed weights say so. */
  public void growOnly(Subject subject, String reason, Object... values) {
    rulings.add(subject, new Verdict.GrowOnly(own(reason, values)));
  }

  /** A scale-down takes that many replicas on the cluster before any others, lower ranks first. */
  public void shedFirst(
      Subject subject, Cluster cluster, int replicas, int rank, String reason, Object... values) {
    require(replicas >= 0, "a number of replicas cannot be negative");
    rulings.add(subject, new Verdict.ShedFirst(cluster, replicas, rank, own(reason, values)));
  }

  /**
   * That many replicas cannot start on the cluster. A plan reports them, and unstick moves them.
   */
  public void cannotStart(
      Subject subject, Cluster cluster, int replicas, String reason, Object... values) {
    require(replicas >= 0, "a number of replicas cannot be negative");
    rulings.add(subject, new Verdict.Stuck(cluster, replicas, own(reason, values)));
  }

  /**
   * The subject has ended for good: nothing moves, evicts or starts it, and no goal waits for it.
   */
  public void finished(Subject subject, String reason, Object... values) {
    hold(subject, reason, values);
    rulings.add(subject, new Verdict.Finished(own(reason, values)));
  }

  /** Scaled to zero, the subject is still on the clusters that its placement selects. */
  public void propagateEmpty(Subject subject, String reason, Object... values) {
    rulings.add(subject, new Verdict.PropagateEmpty(own(reason, values)));
  }

  /** A move loses the subject's progress, so it is a last resort, and is marked. */
  public void restartsWhenMoved(Subject subject, String reason, Object... values) {
    rulings.add(subject, new Verdict.Restart(own(reason, values)));
  }

  /** No voluntary move stops the subject before its new copy runs, and nothing preempts it. */
  public void neverDip(Subject subject, String reason, Object... values) {
    rulings.add(subject, new Verdict.NoDip(own(reason, values)));
  }

  /**
   * What keeps one of the subject's dependencies off a cluster, or on one, binds the subject too.
   */
  public void boundByDependencies(Subject subject, String reason, Object... values) {
    rulings.add(subject, new Verdict.BoundByDependencies(own(reason, values)));
  }

  /** The subject, a Service, goes where the pods go that it selects and shares a placement with. */
  public void followPods(Subject subject, String reason, Object... values) {
    rulings.add(subject, new Verdict.FollowPods(own(reason, values)));
  }

  /** When the subject moves, it stops on its old clusters before it starts on the new ones. */
  public void stopFirst(Subject subject, String reason, Object... values) {
    rulings.add(subject, new Verdict.StopFirst(own(reason, values)));
  }

  /** A subject that finds no room may displace work of a lower priority. */
  public void mayPreempt(Subject subject, String reason, Object... values) {
    rulings.add(subject, new Verdict.Preempt(own(reason, values)));
  }

  /** Nothing preempts the subject, whatever its priority. It may still be moved. */
  public void neverPreempt(Subject subject, String reason, Object... values) {
    rulings.add(subject, new Verdict.Unpreemptible(false, own(reason, values)));
  }

  /** Nothing preempts the subject yet. The service keeps free room for what waits to. */
  public void preemptLater(Subject subject, String reason, Object... values) {
    rulings.add(subject, new Verdict.Unpreemptible(true, own(reason, values)));
  }

  /** Plans a running subject again, staying near what it has. Without this it is settled. */
  public void replan(Subject subject, String reason, Object... values) {
    rulings.add(subject, new Verdict.Replan(Verdict.Mode.STEADY, own(reason, values)));
  }

  /** Plans a running subject again from scratch. */
  public void replanAfresh(Subject subject, String reason, Object... values) {
    rulings.add(subject, new Verdict.Replan(Verdict.Mode.FRESH, own(reason, values)));
  }

  /** A settled duplicate keeps its clusters and also goes to those that have become eligible. */
  public void extend(Subject subject, String reason, Object... values) {
    rulings.add(subject, new Verdict.Replan(Verdict.Mode.EXTEND, own(reason, values)));
  }

  /** A divided subject that does not fit whole may run with as few as {@code minReplicas}. */
  public void allowPartial(Subject subject, int minReplicas, String reason, Object... values) {
    require(minReplicas >= 1, "a partial placement has at least 1 replica, not " + minReplicas);
    rulings.add(subject, new Verdict.Partial(minReplicas, own(reason, values)));
  }

  /** Neither checks nor counts the subject against clusters' capacity. Limits still hold. */
  public void overcommit(Subject subject, String reason, Object... values) {
    rulings.add(subject, new Verdict.Waive(own(reason, values)));
  }

  /** Counts the cluster's allocatable amount of the resource {@code factor} times. */
  public void overcommit(
      Cluster cluster, String resource, double factor, String reason, Object... values) {
    require(factor >= 1 && factor <= 1000, "an overcommit factor is from 1 to 1000, not " + factor);
    rulings.add(new Verdict.Overcommit(cluster, resource, factor, shared(reason, values)));
  }

  /** In a roll-out, the subject starts on a cluster only after {@code first} has. */
  public void after(Subject subject, Workload first, String reason, Object... values) {
    rulings.add(subject, new Verdict.After(first.id(), own(reason, values)));
  }

  /** The same, for those whose binding or template is {@code name} or {@code namespace/name}. */
  public void after(Workload workload, String name, String reason, Object... values) {
    int slash = name.indexOf('/');
    WorkloadId first =
        new WorkloadId(
            slash < 0 ? workload.namespace() : name.substring(0, slash), name.substring(slash + 1));
    rulings.add(workload, new Verdict.After(first, own(reason, values)));
  }

  /** A failover takes the subject off the cluster at once. */
  public void evict(Subject subject, Cluster cluster, String reason, Object... values) {
    evictAfter(subject, cluster, null, 0, reason, values);
  }

  /** The same, once the seconds have passed since a time. With no time, they start now. */
  public void evictAfter(
      Subject subject,
      Cluster cluster,
      @Nullable Instant since,
      long seconds,
      String reason,
      Object... values) {
    rulings.add(subject, new Verdict.Evict(cluster, false, since, seconds, own(reason, values)));
  }

  /** The same, once it has been unhealthy there for more than the seconds. */
  public void evictUnhealthy(
      Subject subject, Cluster cluster, long seconds, String reason, Object... values) {
    rulings.add(subject, new Verdict.Evict(cluster, true, null, seconds, own(reason, values)));
  }

  /** What a plan adds to the cluster fits what is free there, for every resource and for pods. */
  public void limitToFree(Cluster cluster, String reason, Object... values) {
    rulings.add(new Verdict.Capacity(cluster, shared(reason, values)));
  }

  /** Each replica that a plan adds to the cluster fits a node, by its Nodes or else its models. */
  public void fitNodes(Cluster cluster, String reason, Object... values) {
    rulings.add(new Verdict.FitNodes(cluster, shared(reason, values)));
  }

  /**
   * What a binding ran of the resource stays counted against the cluster's capacity if it leaves.
   */
  public void retain(Cluster cluster, String resource, String reason, Object... values) {
    rulings.add(new Verdict.Retain(cluster, resource, shared(reason, values)));
  }

  /** Caps what the workloads use of the clusters in all. Use that is already over may not grow. */
  public void limit(
      Workloads workloads, ClusterSet clusters, Resources caps, String reason, Object... values) {
    limitReported(workloads, clusters, caps, Resources.NONE, reason, values);
  }

  /**
   * The same, where at least {@code used} is known to be taken, by these workloads or by others.
   */
  public void limitReported(
      Workloads workloads,
      ClusterSet clusters,
      Resources caps,
      Resources used,
      String reason,
      Object... values) {
    rulings.add(new Verdict.Limit(workloads, clusters, caps, used, shared(reason, values)));
  }

  /** The same, with caps written as {@code "cpu=20, nvidia.com/gpu=8"}. */
  public void limit(
      Workloads workloads, ClusterSet clusters, String caps, String reason, Object... values) {
    limit(workloads, clusters, Resources.parse(caps), reason, values);
  }

  /** At most this percentage of what the workloads use of the resource is on the clusters. */
  public void limitShare(
      Workloads workloads,
      ClusterSet clusters,
      String resource,
      double percent,
      String reason,
      Object... values) {
    require(percent >= 0 && percent <= 100, "a percentage is from 0 to 100, not ", percent);
    require(!resource.startsWith(Quota.LIMITS), "a share is of requests, not of " + resource);
    rulings.add(
        new Verdict.ShareLimit(workloads, clusters, resource, percent, shared(reason, values)));
  }

  /** Caps what the workloads' room on the clusters costs in all, at the rules' prices. */
  public void limitCost(
      Workloads workloads, ClusterSet clusters, double most, String reason, Object... values) {
    require(most >= 0 && most <= MAX_PRICE, "a cost is from 0 to a billion, not ", most);
    rulings.add(new Verdict.CostLimit(workloads, clusters, most, shared(reason, values)));
  }

  /**
   * Changes no placement. A plan gives the reason for each resize that leaves use over the caps.
   */
  public void checkedOnWrite(Workloads workloads, Resources caps, String reason, Object... values) {
    rulings.add(new Verdict.WriteCheck(workloads, caps, shared(reason, values)));
  }

  /** Keeps amounts such as {@code "cpu=8"} of the cluster free. */
  public void reserve(Cluster cluster, String amounts, String reason, Object... values) {
    reserve(cluster, Resources.parse(amounts), reason, values);
  }

  public void reserve(Cluster cluster, Resources amounts, String reason, Object... values) {
    rulings.add(new Verdict.Reserve(cluster, amounts, null, shared(reason, values)));
  }

  /** Keeps amounts of the cluster for their owners. What the owners already run there counts. */
  public void reserveFor(
      Workloads owners, Cluster cluster, String amounts, String reason, Object... values) {
    reserveFor(owners, cluster, Resources.parse(amounts), reason, values);
  }

  public void reserveFor(
      Workloads owners, Cluster cluster, Resources amounts, String reason, Object... values) {
    rulings.add(new Verdict.Reserve(cluster, amounts, owners, shared(reason, values)));
  }

  /** The cluster can grow by these amounts. Real room is used first. */
  public void headroom(Cluster cluster, String amounts, String reason, Object... values) {
    headroom(cluster, Resources.parse(amounts), reason, values);
  }

  public void headroom(Cluster cluster, Resources amounts, String reason, Object... values) {
    rulings.add(new Verdict.Headroom(cluster, amounts, shared(reason, values)));
  }

  /** Prefers plans that leave the clusters' use of the resource even. */
  public void level(String resource, double weight, String reason, Object... values) {
    rulings.add(new Verdict.Balance(resource, positive(weight), shared(reason, values)));
  }

  /** Prefers plans that fill busy clusters and leave others empty. */
  public void pack(String resource, double weight, String reason, Object... values) {
    rulings.add(new Verdict.Balance(resource, -positive(weight), shared(reason, values)));
  }

  /**
   * Each core, GiB or other unit of the resource that a workload takes of the cluster costs the
   * price.
   */
  public void price(
      Cluster cluster, String resource, double price, String reason, Object... values) {
    rulings.add(new Verdict.Price(cluster, resource, checked(price), shared(reason, values)));
  }

  /** The same for a list such as {@code "cpu=0.031, memory=0.004"}. */
  public void price(Cluster cluster, String prices, String reason, Object... values) {
    price(cluster, Resources.parse(prices), reason, values);
  }

  public void price(Cluster cluster, Resources prices, String reason, Object... values) {
    prices
        .asMap()
        .forEach(
            (resource, price) ->
                price(cluster, resource, price.value().doubleValue(), reason, values));
  }

  /**
   * Each unit of the cluster's use above the level, which is in cores, bytes or devices, costs the
   * price.
   */
  public void priceAbove(
      Cluster cluster,
      String resource,
      double level,
      double price,
      String reason,
      Object... values) {
    require(level >= 0 && Double.isFinite(level), "a level is 0 or more, not ", level);
    rulings.add(
        new Verdict.PriceAbove(cluster, resource, level, checked(price), shared(reason, values)));
  }

  /**
   * Each free unit of {@code first} needs {@code ratio} free units of {@code second}. Each that is
   * lacking costs the price.
   */
  public void priceStranded(
      Cluster cluster,
      String first,
      String second,
      double ratio,
      double price,
      String reason,
      Object... values) {
    require(ratio >= 0 && Double.isFinite(ratio), "a ratio is 0 or more, not ", ratio);
    rulings.add(
        new Verdict.PriceStranded(
            cluster, first, second, ratio, checked(price), shared(reason, values)));
  }

  /** It costs the price to move the subject, however many of its replicas go. */
  public void priceMove(Subject subject, double price, String reason, Object... values) {
    rulings.add(subject, new Verdict.PriceMove(checked(price), own(reason, values)));
  }

  /** Each replica that moves from one cluster to the other costs the price. */
  public void priceRoute(Cluster from, Cluster to, double price, String reason, Object... values) {
    rulings.add(new Verdict.PriceRoute(from, to, checked(price), shared(reason, values)));
  }

  /** The reason of a verdict that binds its subject alone. */
  private Reason own(String format, Object... values) {
    return rulings.reason(format, values, false);
  }

  /** That of one that binds others too, who may then read it. */
  private Reason shared(String format, Object... values) {
    return rulings.reason(format, values, true);
  }

  private static double checked(double price) {
    require(price >= 0 && price <= MAX_PRICE, "a price is from 0 to a billion, not ", price);
    return price;
  }

  private static long thousandths(double weight) {
    require(
        Math.abs(weight) <= MAX_WEIGHT / 1000.0,
        "a preference weighs at most a million, not ",
        weight);
    return Math.round(weight * 1000);
  }

  private static long positive(double weight) {
    require(weight > 0, "this weight must be above 0, not ", weight);
    return Math.max(1, thousandths(weight));
  }

  private static String named(@Nullable String group) {
    if (group == null) {
      throw new IllegalArgumentException(
          "the group's name is missing; does every matched workload have the label?");
    }
    return group;
  }

  /** For verdicts that may be given a million times: the complaint is written only if it is due. */
  private static void require(boolean holds, String complaint, double found) {
    if (!holds) {
      throw new IllegalArgumentException(complaint + found);
    }
  }

  private static void require(boolean holds, String complaint) {
    if (!holds) {
      throw new IllegalArgumentException(complaint);
    }
  }
}
