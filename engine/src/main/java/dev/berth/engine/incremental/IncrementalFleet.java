package dev.berth.engine.incremental;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Team;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.rules.RuleException;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.ScopeReason;
import dev.berth.engine.verdict.Verdict;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A fleet that is kept up to date. Planning an {@link #excerpt} gives a batch the decisions that
 * planning the whole fleet would, with all else held, at a cost that does not grow with the rest.
 * One thread at a time may use it.
 */
public final class IncrementalFleet {
  /** How many failed runs of the rules may be spent on finding the workloads that they fail on. */
  private static final int MOST_FAILURES = 40;

  private final Map<WorkloadId, Workload> workloads = new HashMap<>();
  private final SortedMap<String, ClusterAccount> accounts = new TreeMap<>();
  private final SortedMap<String, Quota> quotas = new TreeMap<>();
  private final Map<WorkloadId, List<Reservation>> reservations = new HashMap<>();
  private final Usage usage = new Usage(workloads);
  private final WorkloadLinks links = new WorkloadLinks(workloads);
  private final WorkloadRelations relations = new WorkloadRelations();
  private Set<WorkloadId> stale = new HashSet<>();
  private final Set<WorkloadId> resized = new TreeSet<>();
  private final Set<WorkloadId> failing = new HashSet<>();
  private final VerdictExpiry expiry = new VerdictExpiry();
  private final TeamAccounts teams;
  private List<SetAside> claims = List.of();
  private RuleBook rules;
  private HeldRoom heldRoom = HeldRoom.NONE;
  private boolean whole;
  private int failuresLeft;

  public IncrementalFleet(RuleBook rules) {
    this.rules = rules;
    teams = new TeamAccounts(rules);
    whole = !rules.wholeFleetRules().isEmpty();
  }

  public void use(RuleBook others) {
    rules = others;
    teams.use(others);
    whole = !others.wholeFleetRules().isEmpty();
    stale.addAll(workloads.keySet());
  }

  /** When time alone may next change a verdict that has been given. */
  public Optional<Instant> nextExpiry() {
    return expiry.next();
  }

  /**
   * Takes the workloads whose verdicts may have changed by now, and learns their relations anew.
   */
  public List<WorkloadId> takeExpired(Instant now) {
    List<WorkloadId> own = expiry.takeDue(now);
    List<WorkloadId> expired =
        expiry.takeAllDue(now)
            ? List.copyOf(workloads.keySet())
            : own.stream().filter(workloads::containsKey).toList();
    stale.addAll(expired);
    return expired;
  }

  public void put(Cluster report) {
    opened(report.name()).report(report);
  }

  public void removeCluster(String name) {
    opened(name).report(null);
    dropIfUnused(name);
  }

  /** Keeps room for a rollout, in the place of any that was kept before. */
  public void hold(HeldRoom room) {
    heldRoom = room;
  }

  /** Keeps room for those that wait to preempt, in the place of any that was kept before. */
  public void keepForClaimants(List<SetAside> room) {
    claims = room;
  }

  public TeamAccounts teams() {
    return teams;
  }

  public WorkloadLinks links() {
    return links;
  }

  public void put(Quota quota) {
    quotas.put(quota.toString(), quota);
  }

  public void removeQuota(String namespace, String name) {
    quotas.remove(namespace + "/" + name);
  }

  /** Adds or replaces a workload, with all of its reservations. */
  public void put(Workload workload, List<Reservation> held) {
    WorkloadId id = workload.id();
    forget(id);
    workloads.put(id, workload);
    count(workload, 1);
    stale.add(id);
    links.add(workload);
    if (workload.runningNeeds() != null) {
      resized.add(id);
    }

    reserve(id, held);
  }

  public void remove(WorkloadId id) {
    reserve(id, List.of());
    forget(id);
    relations.set(id, List.of());
    expiry.forget(id);
    links.dropSelections(id);
  }

  /**
   * Replaces the reservations of a workload. It holds none if it is unknown, nor where it has
   * finished.
   */
  public void reserve(WorkloadId id, List<Reservation> wanted) {
    Workload workload = workloads.get(id);
    if (workload == null) {
      return;
    }
    List<Reservation> old = reservations(id);
    List<Reservation> held =
        wanted.stream().filter(each -> !workload.finishedOn().contains(each.cluster())).toList();
    if (old.equals(held)) {
      return;
    }
    for (Reservation each : old) {
      opened(each.cluster()).release(id);
      dropIfUnused(each.cluster());
    }
    held.forEach(each -> opened(each.cluster()).reserve(workload, each));
    if (held.isEmpty()) {
      reservations.remove(id);
    } else {
      reservations.put(id, held);
    }
  }

  private void forget(WorkloadId id) {
    Workload old = workloads.remove(id);
    if (old == null) {
      return;
    }
    count(old, -1);
    links.remove(old);
    List.of(stale, resized, failing).forEach(ids -> ids.remove(id));
  }

  private void count(Workload workload, int sign) {
    usage.count(workload, sign);
    teams.count(workload, sign);
    for (Share share : workload.clusters()) {
      opened(share.cluster()).count(workload, share, sign);
      dropIfUnused(share.cluster());
    }
  }

  private ClusterAccount opened(String name) {
    return accounts.computeIfAbsent(name, ClusterAccount::new);
  }

  private void dropIfUnused(String name) {
    accounts.computeIfPresent(name, (key, account) -> account.forgotten() ? null : account);
  }

  /** The cluster as it last reported itself; null if there is none. */
  public @Nullable Cluster reported(String name) {
    return account(name).reported();
  }

  /** What is on a cluster and promised there. It is empty for a name that nothing mentions. */
  public ClusterAccount account(String cluster) {
    ClusterAccount known = accounts.get(cluster);
    return known == null ? new ClusterAccount(cluster) : known;
  }

  /** The clusters as plans see them: with reservations in their use. */
  public List<Cluster> clusters() {
    return accounts.values().stream()
        .filter(account -> account.reported() != null)
        .map(ClusterAccount::effective)
        .toList();
  }

  public List<Reservation> reservations(WorkloadId id) {
    return reservations.getOrDefault(id, List.of());
  }

  /** The workloads that have a cluster. */
  public Set<WorkloadId> running() {
    Set<WorkloadId> all = new HashSet<>();
    accounts.values().forEach(account -> all.addAll(account.residents()));
    return all;
  }

  /** One token for each group that the rules put it in. Members of a group get equal ones. */
  public List<Object> groups(WorkloadId id) {
    return relations.groupsOf(id);
  }

  /** The token of its gang, among its {@link #groups}; null if it is in none. */
  public @Nullable Object gang(WorkloadId id) {
    return relations.of(id).stream().filter(WorkloadRelations::isGang).findFirst().orElse(null);
  }

  /** Whether a verdict on any of these binds another workload, or did when it was last learnt. */
  public boolean bearOnOthers(List<WorkloadId> ids) {
    Predicate<WorkloadId> related = id -> !relations.of(id).isEmpty();
    if (whole || ids.stream().anyMatch(related)) {
      return true;
    }
    updateRelations();
    return ids.stream().anyMatch(related);
  }

  /** The members that have yet to start of these workloads' gangs, as last learnt. */
  public List<WorkloadId> waitingWith(Collection<WorkloadId> ids) {
    return relations
        .gangMembers(ids.stream().flatMap(id -> relations.of(id).stream()))
        .filter(id -> !Objects.requireNonNull(workloads.get(id)).running())
        .toList();
  }

  /** The members of its gang that run. */
  public List<WorkloadId> runningWith(WorkloadId id) {
    return relations
        .gangMembers(relations.of(id).stream())
        .filter(member -> Objects.requireNonNull(workloads.get(member)).running())
        .sorted()
        .toList();
  }

  /** These workloads, and the running ones that any chain of groups ties to them. */
  public Set<WorkloadId> withPeers(Set<WorkloadId> ids) {
    updateRelations();
    Set<WorkloadId> all = new HashSet<>(ids);
    Set<Object> walked = new HashSet<>();
    for (Collection<WorkloadId> last = ids; relations.hasGroups() && !last.isEmpty(); ) {
      Set<Object> groups =
          last.stream()
              .flatMap(id -> groups(id).stream())
              .filter(walked::add)
              .collect(Collectors.toSet());
      last =
          relations
              .peers(groups)
              .filter(id -> Objects.requireNonNull(workloads.get(id)).running() && all.add(id))
              .toList();
    }
    return all;
  }

  /** Everything, for work that needs everything. */
  public Fleet fleet() {
    return Fleet.of(clusters(), workloads.values(), quotas.values());
  }

  /**
   * What it takes to plan these workloads, which may be new or stand in for those of their names.
   * The waiting members of their gangs join the batch.
   *
   * @throws RuleException if a rule fails on it
   */
  public Excerpt excerpt(Collection<Workload> batch, @Nullable SetAside aside) {
    return excerpt(batch, Set.of(), cluster -> cluster, aside);
  }

  /**
   * The same for a preemption. Of some running workloads, it also lists those that the batch may
   * stop, now or later, and their peers.
   */
  public Excerpt excerpt(
      Collection<Workload> asked,
      Set<WorkloadId> others,
      UnaryOperator<Cluster> asIf,
      @Nullable SetAside aside) {
    updateRelations();
    Map<WorkloadId, Workload> listed = new HashMap<>();
    asked.forEach(each -> listed.put(each.id(), each));
    Set<Object> own = relationsOf(asked);
    List<Workload> gangs =
        relations
            .gangMembers(own.stream())
            .map(id -> Objects.requireNonNull(workloads.get(id)))
            .toList();
    for (Workload member : gangs) {
      if (!member.running() && listed.putIfAbsent(member.id(), member) == null) {
        own.addAll(relations.of(member.id()));
      }
    }
    List<Workload> batch = List.copyOf(listed.values());
    Set<WorkloadId> ids = Set.copyOf(listed.keySet());
    list(whole ? workloads.keySet().stream() : relevant(batch, ids, own), listed);
    List<Cluster> clusters = clusters().stream().map(asIf).toList();
    Map<WorkloadId, Workload> counted = new HashMap<>(listed);
    list(withPeers(others).stream(), counted);
    Fleet all = Fleet.of(clusters, counted.values(), quotas.values());
    List<Team> teamFacts = teamsIn(rules, all);
    boolean narrows = counted.size() > listed.size() && !teamFacts.isEmpty();
    if (narrows) {
      // It takes all of a team's work to say who borrows. The other rules need only those.
      Rulings sparing =
          expiry.evaluate(rules.now(), now -> rules.evaluateSparing(all, now, teamFacts));
      list(withPeers(mayBeStopped(all, sparing)).stream(), listed);
    }
    Fleet fleet = narrows ? all.withWorkloads(listed.values()) : all;
    Rulings rulings = expiry.evaluate(rules.now(), now -> rules.evaluate(fleet, now, teamFacts));
    return new Excerpt(fleet, scoped(rulings, fleet, batch, ids, aside), ids);
  }

  private static Set<WorkloadId> mayBeStopped(Fleet fleet, Rulings rulings) {
    Predicate<Verdict> spares =
        said -> said instanceof Verdict.Unpreemptible spared && !spared.temporary();
    return fleet.workloads().stream()
        .filter(each -> each.running() && rulings.on(each).stream().noneMatch(spares))
        .map(Workload::id)
        .collect(Collectors.toSet());
  }

  private void list(Stream<WorkloadId> ids, Map<WorkloadId, Workload> listed) {
    ids.map(workloads::get)
        .filter(each -> each != null && (each.running() || !failing.contains(each.id())))
        .forEach(each -> listed.putIfAbsent(each.id(), each));
  }

  /** What the rules say at a given time about an excerpt's fleet, or a later state of it. */
  public Function<Fleet, Rulings> rulesAt(
      Collection<Workload> batch, @Nullable SetAside aside, Instant now) {
    Set<WorkloadId> ids = batch.stream().map(Workload::id).collect(Collectors.toSet());
    return fleet -> scoped(runRules(rules.at(now), fleet), fleet, batch, ids, aside);
  }

  private Rulings scoped(
      Rulings rulings,
      Fleet fleet,
      Collection<Workload> batch,
      Set<WorkloadId> ids,
      @Nullable SetAside aside) {
    Scope.Builder scope =
        Scope.holding(fleet, each -> !ids.contains(each.id()), ScopeReason.OUTSIDE_BATCH);
    for (SetAside room : Stream.concat(withoutClaim(aside), claims.stream()).toList()) {
      Workload waiting = workloads.get(room.owner());
      if (waiting == null) {
        continue;
      }
      List<Workload> owners =
          Stream.concat(
                  Stream.of(waiting),
                  waitingWith(List.of(waiting.id())).stream().map(workloads::get))
              .distinct()
              .toList();
      room.impose(scope, fleet, rulings, owners, batch);
    }
    heldRoom.impose(scope, fleet, workloads, batch);
    Rulings scoped = rulings.within(scope.build());
    return scoped.beside(usage.outside(fleet, scoped.enforcingAll(), batch));
  }

  /** Room is not kept twice for one binding. */
  private Stream<SetAside> withoutClaim(@Nullable SetAside aside) {
    return Stream.ofNullable(aside)
        .filter(room -> claims.stream().noneMatch(claim -> claim.owner().equals(room.owner())));
  }

  private Rulings runRules(RuleBook book, Fleet fleet) {
    return expiry.evaluate(book.now(), now -> book.evaluate(fleet, now, teamsIn(book, fleet)));
  }

  private List<Team> teamsIn(RuleBook book, Fleet fleet) {
    List<Workload> counted =
        book.teamRules().isEmpty()
            ? List.of()
            : fleet.workloads().stream()
                .map(each -> workloads.get(each.id()))
                .filter(Objects::nonNull)
                .toList();
    return book.teamsIn(fleet, teams.without(counted, book.now()));
  }

  @SuppressWarnings("ReferenceEquality")
  private Set<Object> relationsOf(Collection<Workload> batch) {
    Set<Object> own = new HashSet<>();
    List<Workload> unknown =
        batch.stream().filter(each -> workloads.get(each.id()) != each).toList();
    batch.forEach(each -> own.addAll(relations.of(each.id())));
    if (!unknown.isEmpty()) {
      Rulings rulings = evaluateForRelations(unknown);
      unknown.forEach(each -> own.addAll(WorkloadRelations.of(each, rulings)));
    }
    return own;
  }

  private Stream<WorkloadId> relevant(
      Collection<Workload> batch, Set<WorkloadId> ids, Set<Object> own) {
    return Stream.of(
            relations.peers(own).filter(id -> Objects.requireNonNull(workloads.get(id)).running()),
            relations.representatives(ids),
            resized.stream(),
            batch.stream().flatMap(links::neededToPlan))
        .flatMap(some -> some);
  }

  /** Learns the relations of the workloads that changed. An excerpt does so itself if it must. */
  public void updateRelations() {
    if (!stale.isEmpty()) {
      List<Workload> changed = stale.stream().sorted().map(workloads::get).toList();
      stale = new HashSet<>();
      failuresLeft = MOST_FAILURES;
      updateRelations(changed, this::evaluateForRelations);
    }
  }

  /** Finds those of the workloads that a rule fails on, to keep them out of others' excerpts. */
  public void isolateFailures(List<Workload> suspects) {
    if (whole) {
      failuresLeft = MOST_FAILURES;
      updateRelations(suspects, this::evaluateInPlace);
    }
  }

  /** A workload on which the rules fail keeps the relations that it had. */
  private void updateRelations(List<Workload> some, Function<List<Workload>, Rulings> evaluation) {
    try {
      Rulings rulings = evaluation.apply(some);
      for (Workload each : some) {
        relations.set(each.id(), WorkloadRelations.of(each, rulings));
        failing.remove(each.id());
      }
    } catch (RuleException failed) {
      if (some.size() == 1 || --failuresLeft <= 0) {
        some.forEach(each -> failing.add(each.id()));
      } else {
        updateRelations(some.subList(0, some.size() / 2), evaluation);
        updateRelations(some.subList(some.size() / 2, some.size()), evaluation);
      }
    }
  }

  /**
   * Relations depend on no cluster, so the clusters are left out unless some rule cannot do
   * without.
   */
  private Rulings evaluateForRelations(List<Workload> some) {
    try {
      return runRules(rules, Fleet.of(List.of(), some, List.of())).enforcingAll();
    } catch (RuleException wantsClusters) {
      return evaluateInPlace(some);
    }
  }

  private Rulings evaluateInPlace(List<Workload> some) {
    return runRules(rules, Fleet.of(clusters(), some, quotas.values())).enforcingAll();
  }
}
