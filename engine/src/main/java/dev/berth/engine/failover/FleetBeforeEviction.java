package dev.berth.engine.failover;

import dev.berth.engine.follow.ClosedClusters;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.problem.Footprints;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.QueueTurn;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.ScopeReason;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A fleet before anything leaves, with what the rules say about it and who shares a group with
 * whom.
 */
final class FleetBeforeEviction {
  private record GroupName(boolean together, String name, Topology topology) {
    GroupName(Verdict.Member member) {
      this(member.together(), member.group(), member.topology());
    }
  }

  /**
   * What holds for the fleet and for its variants, which may lack the objects that close clusters.
   *
   * @param bySubject whether the rules judge a part of a fleet as they do the whole
   */
  private record Policy(
      Function<Fleet, Rulings> book,
      boolean bySubject,
      Rulings rulings,
      ClosedClusters withoutObjects,
      ClosedClusters withoutServices) {
    static Policy of(Fleet fleet, Function<Fleet, Rulings> book, boolean bySubject) {
      Rulings rulings = book.apply(fleet);
      return new Policy(
          book,
          bySubject && rulings.unenforcedRules().isEmpty(),
          rulings,
          ClosedClusters.byNamedObjects(fleet, rulings),
          ClosedClusters.byServices(fleet, rulings));
    }
  }

  private final Fleet fleet;
  private final Policy policy;
  private final boolean variant;
  private final Rulings rulings;
  private final Map<String, Resources> added;
  private final Map<String, Cluster> clusters = new HashMap<>();
  private final Map<GroupName, List<Workload>> groups = new HashMap<>();
  private final Map<WorkloadId, List<Verdict.Member>> memberships = new HashMap<>();
  private final Map<WorkloadId, List<Workload>> gangs = new HashMap<>();
  private final Set<WorkloadId> joiners = new HashSet<>();

  FleetBeforeEviction(Fleet fleet, RuleBook book) {
    this(
        fleet,
        Policy.of(
            fleet, book::evaluate, book.wholeFleetRules().isEmpty() && book.teamRules().isEmpty()),
        Map.of(),
        false);
  }

  FleetBeforeEviction(Fleet fleet, Function<Fleet, Rulings> book) {
    this(fleet, Policy.of(fleet, book, false), Map.of(), false);
  }

  private FleetBeforeEviction(
      Fleet fleet, Policy policy, Map<String, Resources> added, boolean variant) {
    this.variant = variant;
    this.added = added;
    this.fleet = fleet;
    this.policy = policy;
    rulings = policy.rulings;
    fleet.clusters().forEach(cluster -> clusters.put(cluster.name(), cluster));
    Map<String, List<Workload>> gangsByName = new HashMap<>();
    for (Workload workload : fleet.workloads()) {
      List<Verdict> verdicts = rulings.binding(workload);
      Verdict.Gang gang = Prevailing.gang(verdicts);
      if (gang != null) {
        List<Workload> members =
            gangsByName.computeIfAbsent(gang.name(), first -> new ArrayList<>());
        members.add(workload);
        gangs.put(workload.id(), members);
      }
      for (Verdict verdict : verdicts) {
        if (verdict instanceof Verdict.Member member) {
          groups.computeIfAbsent(new GroupName(member), first -> new ArrayList<>()).add(workload);
          memberships.computeIfAbsent(workload.id(), first -> new ArrayList<>()).add(member);
        } else if (verdict instanceof Verdict.Join) {
          joiners.add(workload.id());
        }
      }
    }
  }

  Fleet fleet() {
    return fleet;
  }

  /** Whether it has had room added or work stopped, only to see who would be stranded then. */
  boolean variant() {
    return variant;
  }

  Rulings rulings() {
    return rulings;
  }

  /** Where an object that pods name cannot follow them. */
  ClosedClusters withoutObjects() {
    return policy.withoutObjects;
  }

  /** Where their Service cannot. */
  ClosedClusters withoutServices() {
    return policy.withoutServices;
  }

  /** The same fleet, if its clusters could grow by these amounts. */
  FleetBeforeEviction enlarged(Map<String, Resources> amounts) {
    return new FleetBeforeEviction(fleet, policy, amounts, true);
  }

  /** What the rules say about a later state of the fleet. */
  Rulings evaluate(Fleet later) {
    Scope.Builder scope = Scope.builder();
    for (Cluster cluster : later.clusters()) {
      Resources more = added.get(cluster.name());
      if (more != null) {
        scope.headroom(cluster, more, ScopeReason.ADDED_CAPACITY.reason());
      }
    }
    return policy.book.apply(later).within(scope.build());
  }

  /** Whether the rules might say something else about other workloads if they did not see it. */
  boolean bearsOnOthers(Workload workload) {
    return !policy.bySubject
        || !workload.requiredBy().isEmpty()
        || !rulings.raisedBy(workload).isEmpty()
        || (workload.hasPlacement() && !rulings.raisedBy(workload.placement()).isEmpty());
  }

  /**
   * The same fleet with some workloads stopped, and with further quotas. Only {@link #evaluate}
   * asks the rules about it.
   */
  FleetBeforeEviction without(Predicate<Workload> stopped, List<Quota> more) {
    Set<String> replaced = more.stream().map(Quota::toString).collect(Collectors.toSet());
    Fleet rest =
        Fleet.of(
            Footprints.without(
                fleet.clusters(), fleet.workloads().stream().filter(stopped).toList()),
            fleet.workloads().stream().filter(stopped.negate()).toList(),
            Stream.concat(
                    fleet.quotas().stream().filter(quota -> !replaced.contains(quota.toString())),
                    more.stream())
                .toList());
    return new FleetBeforeEviction(rest, policy, Map.of(), true);
  }

  int priority(Workload workload) {
    return Prevailing.priority(rulings.binding(workload));
  }

  /** Highest priority first, and among equals the oldest. */
  List<Workload> inQueueOrder(Collection<Workload> workloads) {
    return workloads.stream()
        .map(each -> Map.entry(QueueTurn.of(each, priority(each), null), each))
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }

  boolean inGang(Workload workload) {
    return gangs.containsKey(workload.id());
  }

  /** The rule that holds or pins the workload where it is; null if none does. */
  @Nullable Reason restraint(Workload workload) {
    List<Verdict> verdicts = rulings.binding(workload);
    Verdict.Hold hold = Prevailing.first(verdicts, Verdict.Hold.class);
    Verdict.Pin pin = workload.running() ? Prevailing.first(verdicts, Verdict.Pin.class) : null;
    return hold != null ? hold.reason() : pin != null ? pin.reason() : null;
  }

  /** The same, or else a rule that keeps one of the copies that are to be evicted. */
  @Nullable Reason restraint(Workload workload, List<Eviction> evictions) {
    Reason whole = restraint(workload);
    return whole != null
        ? whole
        : Prevailing.keep(
            rulings.binding(workload),
            cluster -> evictions.stream().anyMatch(each -> each.cluster().equals(cluster.name())));
  }

  /**
   * Whether there is nothing to fail over: it has ended, or only keeps its clusters for its data.
   */
  boolean inactive(Workload workload) {
    return rulings.binding(workload).stream()
        .anyMatch(
            each ->
                each instanceof Verdict.Finished
                    || (each instanceof Verdict.Stay && workload.needs().scaledToZero()));
  }

  /** The verdict that evicts a workload from a cluster that the fleet no longer has, if any. */
  Verdict.@Nullable Evict fromMissingCluster(Workload workload, String cluster) {
    return clusters.containsKey(cluster)
        ? null
        : Prevailing.first(
            rulings.binding(workload).stream()
                .filter(
                    verdict ->
                        verdict instanceof Verdict.Evict evict
                            && evict.cluster().name().equals(cluster))
                .toList(),
            Verdict.Evict.class);
  }

  /** Whether it is a duplicate that wants no particular number of copies. */
  static boolean fansOut(Workload workload, List<Verdict> verdicts) {
    Verdict.Divide division = Prevailing.division(verdicts);
    boolean divided =
        division != null
            && division.strategy() != Strategy.DUPLICATED
            && workload.replicas() > 0
            && !workload.needs().wholeSet();
    return !divided && Prevailing.first(verdicts, Verdict.Spread.class) == null;
  }

  /** The groups that the workload has to stay with. */
  List<Verdict.Member> affinityGroups(Workload workload) {
    return memberships.getOrDefault(workload.id(), List.of()).stream()
        .filter(member -> member.together() && member.weight() == 0)
        .toList();
  }

  List<Workload> members(Verdict.Member group) {
    return groups.getOrDefault(new GroupName(group), List.of());
  }

  /** Everyone who shares a group of any kind with one of these. Joined groups name each other. */
  Set<WorkloadId> peers(Collection<WorkloadId> workloads) {
    Set<WorkloadId> peers =
        workloads.stream()
            .flatMap(id -> memberships.getOrDefault(id, List.of()).stream())
            .map(GroupName::new)
            .distinct()
            .flatMap(key -> groups.getOrDefault(key, List.of()).stream())
            .map(Workload::id)
            .collect(Collectors.toCollection(HashSet::new));
    if (workloads.stream().anyMatch(joiners::contains)) {
      peers.addAll(joiners);
    }
    return peers;
  }

  /** Splits the workloads into components that go together or not at all, in queue order. */
  List<List<Workload>> components(Collection<Workload> workloads) {
    Set<WorkloadId> unseen =
        workloads.stream().map(Workload::id).collect(Collectors.toCollection(HashSet::new));
    Set<List<Workload>> walked = Collections.newSetFromMap(new IdentityHashMap<>());
    List<List<Workload>> components = new ArrayList<>();
    for (Workload first : inQueueOrder(workloads)) {
      if (!unseen.remove(first.id())) {
        continue;
      }
      List<Workload> component = new ArrayList<>(List.of(first));
      for (int next = 0; next < component.size(); next++) {
        Workload member = component.get(next);
        Stream.concat(
                Stream.ofNullable(gangs.get(member.id())),
                affinityGroups(member).stream().map(this::members))
            .filter(walked::add)
            .flatMap(List::stream)
            .filter(peer -> unseen.remove(peer.id()))
            .forEach(component::add);
      }
      components.add(component);
    }
    return components;
  }

  /** The cluster's domains; none if the fleet has no such cluster. */
  List<String> domains(Topology topology, String name) {
    Cluster cluster = clusters.get(name);
    return cluster == null ? List.of() : topology.domainsOf(cluster);
  }
}
