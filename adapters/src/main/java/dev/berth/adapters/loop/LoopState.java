package dev.berth.adapters.loop;

import dev.berth.engine.incremental.Excerpt;
import dev.berth.engine.incremental.HeldRoom;
import dev.berth.engine.incremental.IncrementalFleet;
import dev.berth.engine.incremental.Reservation;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.TeamUse;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import dev.berth.engine.rebalance.Preemption;
import dev.berth.engine.rules.RuleBook;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The loop's picture of the fleet, and what each change puts on its work queue. Only the loop's
 * thread uses it.
 */
final class LoopState {
  /** So few waiting bindings are all tried again, which keeps each one's reason up to date. */
  private static final int SHORT_QUEUE = 8;

  final LoopOptions options;
  final IncrementalFleet incrementalFleet;
  final WorkQueue workQueue = new WorkQueue();
  final FleetState state = new FleetState();
  final ReservationTracker account;
  final LingeringUse lingering;
  final Deadlines deadlines = new Deadlines();
  final Starvation starvation = new Starvation(this);
  final Preemptions preemptions = new Preemptions(this);

  /** The waiting bindings that were allowed to preempt when they were last planned. */
  private final Set<WorkloadId> claimants = new HashSet<>();

  volatile RuleBook rules;
  String rulesHash;

  /** The rules that judge a workload by what its team uses. */
  Set<String> teamRules = Set.of();

  /** While nothing is decided, a changed binding loses its last decision, which would go stale. */
  boolean paused;

  private boolean reviewAll;
  private boolean rulesSeeAll;

  LoopState(RuleBook rules, LoopOptions options) {
    this.options = options;
    this.rules = rules;
    incrementalFleet = new IncrementalFleet(rules);
    account = new ReservationTracker(incrementalFleet, options);
    lingering = new LingeringUse(incrementalFleet, options);
    classifyRules();
  }

  private void classifyRules() {
    rulesHash = rules.hash();
    rulesSeeAll = !rules.wholeFleetRules().isEmpty();
    teamRules = rules.teamRules();
    workQueue.reranked = !teamRules.isEmpty();
    state.queue.byTeam = workQueue.reranked;
    workQueue.unlineAll();
  }

  /** Notes which of those that a batch leaves waiting are alike. */
  void lineUp(List<Decision> decisions, Excerpt excerpt) {
    for (Decision each : decisions) {
      if (Preemption.entitled(each, excerpt.rulings())) {
        claimants.add(each.workload().id());
      } else {
        claimants.remove(each.workload().id());
      }
    }
    if (!rulesSeeAll && (workQueue.reranked || workQueue.waiting() > SHORT_QUEUE)) {
      new AlikeWaiters(excerpt, teamRules).lineUp(decisions, workQueue.alike);
    } else {
      decisions.forEach(each -> workQueue.unline(each.workload().id()));
    }
  }

  /** Whether no mere wake of the queue has it looked at again. */
  private boolean needsReview(FleetState.Entry entry) {
    return entry.waitingSince() == null || workQueue.alike.follows(entry.workload().id());
  }

  FleetState.@Nullable Entry entry(WorkloadId id) {
    return state.get(id);
  }

  /** Of a binding that is known to be there. */
  FleetState.Entry known(WorkloadId id) {
    return Objects.requireNonNull(entry(id));
  }

  /** Those of the bindings that are still there, as they are now. */
  List<Workload> workloads(Stream<WorkloadId> ids) {
    return ids.map(this::entry).filter(Objects::nonNull).map(FleetState.Entry::workload).toList();
  }

  Excerpt excerpt(List<Workload> batch) {
    return incrementalFleet.excerpt(batch, starvation.setAside());
  }

  Instant now() {
    return options.clock().instant();
  }

  void use(RuleBook others) {
    rules = others;
    incrementalFleet.use(rules);
    classifyRules();
    invalidateAll();
    starvation.circumstancesChanged();
  }

  void hold(HeldRoom room) {
    incrementalFleet.hold(room);
    state.heldRoom = room;
    // Once the room is free, a settled duplicate may gain a cluster too.
    reviewAll |= room.waves().isEmpty();
    workQueue.wake();
    starvation.circumstancesChanged();
  }

  void take(Change change) {
    if (change instanceof Change.BindingSet set) {
      put(set);
    } else if (change instanceof Change.BindingRemoved removed) {
      remove(removed.id());
    } else if (change instanceof Change.StatusRepeated repeated) {
      FleetState.Entry entry = entry(repeated.id());
      if (entry != null) {
        account.statusRepeated(entry.workload());
      }
    } else {
      takeCircumstance(change);
      starvation.circumstancesChanged();
    }
  }

  private void takeCircumstance(Change change) {
    if (change instanceof Change.ClusterReported report) {
      report(report);
    } else if (change instanceof Change.PastUse past) {
      incrementalFleet.teams().remember(past.team(), past.held(), past.from(), past.until());
    } else if (change instanceof Change.ClusterRemoved removed) {
      incrementalFleet.removeCluster(removed.name());
      lingering.reported(removed.name());
      enqueuePlacedOn(removed.name());
      invalidateAll();
    } else if (change instanceof Change.QuotaSet set) {
      incrementalFleet.put(set.quota());
      state.quotas.put(set.quota().toString(), set.quota());
      workQueue.wake();
    } else if (change instanceof Change.QuotaRemoved removed) {
      incrementalFleet.removeQuota(removed.namespace(), removed.name());
      state.quotas.remove(removed.namespace() + "/" + removed.name());
      workQueue.wake();
    }
  }

  private void put(Change.BindingSet set) {
    WorkloadId id = set.binding().workload().id();
    FleetState.Entry old = entry(id);

    if (old == null || set.binding().version() > old.stored().version()) {
      Workload workload = continuing(old, set.binding().workload());
      account.changed(old == null ? null : old.workload(), workload, set.reservations());
      if (old == null && workload.running() && workload.lastMoved() != null) {
        incrementalFleet
            .teams()
            .remember(workload.team(), TeamUse.heldBy(workload), workload.lastMoved(), now());
      }
      reviewParents(old == null ? null : old.workload(), workload);
      state.put(
          new FleetState.Entry(
              new Stored(workload, set.binding().version()),
              old == null || paused ? null : old.decision(),
              old == null || paused ? null : old.waitingSince()));
      reviewGang(id);
      workQueue.unline(id);
      if (rulesSeeAll || (old != null && frees(old.workload(), workload))) {
        workQueue.wake();
      }
    }
    Workload workload = known(id).workload();
    if (set.urgency() == Change.Urgency.NOW) {
      workQueue.enqueueUrgent(workload);
    } else if (workload.hasPlacement() && !workload.running()) {
      workQueue.await(workload, workload.priority());
      workQueue.wake();
    } else {
      review(known(id));
    }
  }

  private void review(FleetState.Entry entry) {
    Workload workload = entry.workload();
    Decision last = entry.decision();
    if (workload.hasPlacement()
        && workload.running()
        && !workload.divided()
        && workload.placement().spreadConstraints().isEmpty()
        && workload.needs().runsPods()) {
      workQueue.reviewFanOut(workload.id(), last == null ? workload.priority() : last.priority());
    } else {
      workQueue.review(workload.id());
    }
  }

  /** The bindings that would be left partial if work of this priority took room before them. */
  List<WorkloadId> outranking(int priority) {
    reviewIfInvalidated();
    return workQueue.outranking(priority);
  }

  private void reviewIfInvalidated() {
    if (reviewAll) {
      reviewAll = false;
      state.bindings().values().stream().filter(this::needsReview).forEach(this::review);
    }
  }

  /** What the rules say of a dependency binds the workloads that it follows. */
  private void reviewParents(@Nullable Workload was, @Nullable Workload now) {
    Set<WorkloadId> before = was == null ? Set.of() : Set.copyOf(was.requiredBy());
    Set<WorkloadId> after = now == null ? Set.of() : Set.copyOf(now.requiredBy());
    boolean alike =
        was != null
            && now != null
            && was.labels().equals(now.labels())
            && was.annotations().equals(now.annotations())
            && was.template().equals(now.template());
    Stream.concat(before.stream(), after.stream())
        .filter(id -> entry(id) != null && !(alike && before.contains(id) && after.contains(id)))
        .forEach(workQueue::review);
  }

  /** The workload as it would be booked. */
  Workload asArriving(Workload workload) {
    return continuing(entry(workload.id()), workload);
  }

  /**
   * Requests that changed under a running binding stay known as such until the next commit reserves
   * them.
   */
  private static Workload continuing(FleetState.@Nullable Entry old, Workload now) {
    Needs was =
        old == null
            ? Objects.requireNonNullElse(
                now.needs().wholeSet() ? now.runningNeeds() : null, now.needs())
            : Objects.requireNonNullElse(old.workload().runningNeeds(), old.workload().needs());
    boolean resized =
        (old == null || old.workload().running())
            && now.running()
            && (!was.unitFootprint().equals(now.requests())
                || now.needs().claimsOtherNodesThan(was));
    return !resized && now.runningNeeds() == null
        ? now
        : now.toBuilder().runningNeeds(resized ? was : null).build();
  }

  private static boolean frees(Workload was, Workload now) {
    return was.running()
        && !(was.clusters().equals(now.clusters())
            && was.finishedOn().equals(now.finishedOn())
            && was.requests().equals(now.requests())
            && was.limits().equals(now.limits())
            && Objects.equals(was.overrides(), now.overrides())
            && was.labels().equals(now.labels())
            && was.affinityGroup().equals(now.affinityGroup())
            && was.antiAffinityGroup().equals(now.antiAffinityGroup()));
  }

  /** The others of the gang that it has been in may be able to start without it. */
  private void reviewGang(WorkloadId id) {
    incrementalFleet.waitingWith(List.of(id)).stream()
        .filter(member -> !member.equals(id))
        .limit(1)
        .forEach(workQueue::review);
  }

  private void remove(WorkloadId id) {
    reviewGang(id);
    FleetState.Entry old = state.remove(id);
    incrementalFleet.remove(id);
    workQueue.drop(id);
    claimants.remove(id);
    account.unsaved.remove(id);
    deadlines.forget(id);
    reviewParents(old == null ? null : old.workload(), null);
    if (rulesSeeAll || (old != null && old.workload().running())) {
      workQueue.wake();
    }
    starvation.forget(id);
    preemptions.forget(id);
  }

  /** Takes in what time alone has brought about. */
  void tick() {
    Instant now = now();
    if (account.sweep(now)) {
      workQueue.wake();
    }
    enqueueUrgent(deadlines.alarms.takeDue(now).stream());
    List<WorkloadId> expired = incrementalFleet.takeExpired(now);
    if (expired.isEmpty()) {
      return;
    }
    expired.stream()
        .map(this::entry)
        .filter(entry -> entry != null && needsReview(entry))
        .forEach(this::review);
    // The end of a least run time must not have the whole queue ranked again.
    if (!claimants.isEmpty()
        || expired.stream().anyMatch(workQueue::waits)
        || incrementalFleet.bearOnOthers(expired)) {
      workQueue.wake();
    }
    starvation.circumstancesChanged();
  }

  /** How long until {@link #tick} has something to do. */
  Optional<Duration> untilDue() {
    return Stream.of(account.nextSweep(), deadlines.alarms.next(), incrementalFleet.nextExpiry())
        .flatMap(Optional::stream)
        .filter(each -> !paused)
        .min(Comparator.naturalOrder())
        .map(due -> Duration.between(now(), due));
  }

  private void report(Change.ClusterReported report) {
    Cluster cluster = report.cluster();
    Cluster old = incrementalFleet.reported(cluster.name());
    if (account.reported(report) || !cluster.equals(old)) {
      incrementalFleet.put(cluster);
      lingering.reported(cluster.name());
      workQueue.wake();
    }
    if (old == null || !withoutUse(old).equals(withoutUse(cluster))) {
      invalidateAll();
    }
    if (old != null
        && (!old.taints().equals(cluster.taints()) || old.terminating() != cluster.terminating())) {
      enqueuePlacedOn(cluster.name());
    }
  }

  private static Cluster withoutUse(Cluster cluster) {
    return cluster.toBuilder()
        .allocatable(Resources.NONE)
        .used(Resources.NONE)
        .unstartable(Resources.NONE)
        .grades(List.of())
        .nodes(List.of())
        .build();
  }

  private void enqueuePlacedOn(String cluster) {
    enqueueUrgent(incrementalFleet.account(cluster).residents().stream().sorted());
  }

  void enqueueUrgent(Stream<WorkloadId> ids) {
    workloads(ids).forEach(workQueue::enqueueUrgent);
  }

  /** Any binding may be judged otherwise now. */
  private void invalidateAll() {
    reviewAll = true;
    workQueue.wake();
  }

  /** Notes a decision, and what the store made of it if it was written. */
  void record(Decision decision, @Nullable Stored written, List<Reservation> held, Instant now) {
    WorkloadId id = decision.workload().id();
    FleetState.Entry old = known(id);
    Stored stored = written == null ? old.stored() : written;
    if (written != null) {
      Runnable booking = () -> account.written(old.workload(), written.workload(), held);
      if (decision.causeType() == Cause.PREEMPTED) {
        lingering.stop(old.workload(), booking);
      } else {
        booking.run();
      }
    }
    boolean waits = decision.status() == Status.PENDING || decision.status() == Status.PARTIAL;
    Instant since = waits ? Objects.requireNonNullElse(old.waitingSince(), now) : null;
    state.put(new FleetState.Entry(stored, decision, since));
    workQueue.decided(id);
    if (waits && decision.workload().hasPlacement()) {
      workQueue.await(decision.workload(), decision.priority());
    } else {
      claimants.remove(id);
      workQueue.settle(id);
      workQueue.unline(id);
    }
    // A write can bring back a status that no change has told of.
    boolean ended = !stored.workload().finishedOn().equals(old.workload().finishedOn());
    if (ended || (decision.changed() && (rulesSeeAll || decision.workload().running()))) {
      workQueue.wake();
    }
    starvation.decided(decision);
    if (decision.changed()) {
      preemptions.forget(id);
    }
  }

  /** Notes a decision that the store would not take. Others may have the room that it was given. */
  Decision refused(Decision decision, String why, Instant now) {
    Decision pending =
        Decision.builder(decision.workload(), Status.PENDING)
            .priority(decision.priority())
            .cause(Cause.REFUSED)
            .reason(why)
            .build();
    WorkloadId id = decision.workload().id();
    FleetState.Entry old = known(id);
    Instant since = Objects.requireNonNullElse(old.waitingSince(), now);
    state.put(new FleetState.Entry(old.stored(), pending, since));
    workQueue.settle(id);
    workQueue.unline(id);
    workQueue.decided(id);
    starvation.forget(id);
    if (decision.changed()) {
      workQueue.wake();
    }
    return pending;
  }

  /** Brings the work queue and the readers' view up to date. */
  void publish() {
    reviewIfInvalidated();
    state.clusters = incrementalFleet.clusters();
    state.reserved =
        state.clusters.stream()
            .map(Cluster::name)
            .collect(
                Collectors.toMap(name -> name, name -> incrementalFleet.account(name).reserved()));
    state.waiting = workQueue.waiting();
    state.backlog = workQueue.backlog();
  }
}
