package dev.berth.adapters.loop;

import dev.berth.engine.Planner;
import dev.berth.engine.incremental.Excerpt;
import dev.berth.engine.incremental.IncrementalFleet;
import dev.berth.engine.incremental.Reservations;
import dev.berth.engine.incremental.SetAside;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Status;
import dev.berth.engine.rebalance.Preemption;
import dev.berth.engine.rules.RuleException;
import dev.berth.engine.verdict.Prevailing;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Plans one batch, commits it, and records the outcome. Only the loop's thread uses it. */
final class Batch {
  /** How many failed plans a batch may spend on finding the bindings that are to blame. */
  private static final int MOST_FAILURES = 16;

  /** How often a batch is planned again for the sake of claimants that cannot start yet. */
  private static final int MOST_REPLANS = 4;

  /** So few waiting bindings are planned sooner than they are ranked. */
  private static final int PLANNED_WHOLE = 8;

  /** Of the teams' bindings that need the same room, so many are planned at first. */
  private static final int SHORTLISTED = 2;

  /** A batch grows no further by those that wait behind it. */
  private static final int MOST_GROWN = 4000;

  private final LoopState loopState;
  private final IncrementalFleet fleet;
  private final WorkQueue workQueue;
  private final Store store;
  private final List<Observer> observers;
  private final Failovers failovers;
  private final List<Decision> standing = new ArrayList<>();
  private final Set<WorkloadId> asked = new HashSet<>();
  private int failuresLeft = MOST_FAILURES;
  private int replansLeft = MOST_REPLANS;
  private Lines shortlist = new Lines();
  private boolean reviewed;

  Batch(LoopState loopState, Store store, List<Observer> observers) {
    this.loopState = loopState;
    this.store = store;
    this.observers = observers;
    fleet = loopState.incrementalFleet;
    workQueue = loopState.workQueue;
    failovers = new Failovers(loopState);
  }

  /** Gives each decision that now stands. The others had a conflict, and are urgent again. */
  List<Decision> run(WorkQueue.Turn turn) {
    asked.addAll(turn.asked());
    Set<WorkloadId> chosen = new HashSet<>(turn.all());
    shortlist = shortlist(turn);
    shortlist.after(SHORTLISTED).forEach(chosen::remove);
    // No other can stand in for the one whose room is set aside.
    loopState
        .state
        .setAside()
        .map(SetAside::owner)
        .filter(id -> turn.all().size() > asked.size() && workQueue.alike.has(id))
        .ifPresent(chosen::add);
    List<Workload> batch = withDependents(chosen);
    if (batch.isEmpty()) {
      commit(List.of(), List.of(), Map.of(), Duration.ZERO);
    } else {
      decide(batch, null);
    }
    return standing;
  }

  /** Commits decisions that were made elsewhere, and gives those that were written. */
  List<Decision> runReviewed(List<Decision> decisions) {
    reviewed = true;
    commit(decisions, decisions, Map.of(), Duration.ZERO);
    standing.retainAll(decisions);
    for (Decision each : standing) {
      Workload workload = each.workload();
      fleet.links().dependents(workload.id()).forEach(workQueue::review);
      // A move does not say which clusters a duplicate skips, or where its parents take it.
      if (!workload.divided() || !workload.requiredBy().isEmpty()) {
        workQueue.review(workload.id());
      }
    }
    return standing;
  }

  private Lines shortlist(WorkQueue.Turn turn) {
    Lines alike = workQueue.alike;
    List<Workload> firsts =
        turn.all().stream()
            .filter(id -> alike.has(id) && !alike.follows(id) && !turn.asked().contains(id))
            .map(id -> loopState.known(id).workload())
            .toList();
    if (firsts.size() <= PLANNED_WHOLE || !workQueue.reranked) {
      return new Lines();
    }
    try {
      Excerpt ranked = fleet.excerpt(firsts, null);
      return new AlikeWaiters(ranked, loopState.teamRules).acrossTeams(firsts, alike);
    } catch (RuleException failed) {
      // Planning them all finds the one to blame.
      return new Lines();
    }
  }

  private List<Workload> withDependents(Set<WorkloadId> chosen) {
    Set<WorkloadId> ids = new TreeSet<>(chosen);
    fleet.updateRelations();
    ids.addAll(fleet.waitingWith(chosen));
    List.copyOf(ids).forEach(id -> ids.addAll(fleet.links().services(id)));
    List.copyOf(ids).forEach(id -> ids.addAll(fleet.links().dependents(id)));
    return loopState.workloads(ids.stream());
  }

  /** The batch, and the partial bindings and duplicates that outrank some of it under the rules. */
  private Excerpt withOutranking(Excerpt excerpt) {
    int lowest =
        excerpt.fleet().workloads().stream()
            .filter(each -> excerpt.batch().contains(each.id()) && each.needs().runsPods())
            .mapToInt(each -> Prevailing.priority(excerpt.rulings().binding(each)))
            .min()
            .orElse(Integer.MAX_VALUE);
    Set<WorkloadId> ids = new HashSet<>(excerpt.batch());
    return ids.addAll(loopState.outranking(lowest))
        ? loopState.excerpt(withDependents(ids))
        : excerpt;
  }

  /**
   * Decides a batch. Evictions that are due go first, in a commit of their own.
   *
   * @param stranded what could not be evicted; null until that has been tried
   */
  private void decide(List<Workload> batch, @Nullable Map<WorkloadId, Decision> stranded) {
    long start = System.nanoTime();
    List<Decision> all;
    List<Decision> own;
    try {
      Excerpt excerpt = loopState.excerpt(batch);
      // After a failure the batch is only cut down, so that the binding to blame is found.
      excerpt =
          failuresLeft == MOST_FAILURES && stranded == null ? withOutranking(excerpt) : excerpt;
      Set<WorkloadId> due =
          stranded == null && store.failsOver() ? failovers.due(excerpt) : Set.of();
      if (!due.isEmpty()) {
        failOver(due, excerpt.batch());
        return;
      }
      loopState.state.admitIn(Prevailing.admission(excerpt.rulings()));
      Duration ruling = since(start);
      PlanOptions options = loopState.options.forBatch(excerpt.batch().size());
      Plan plan = Planner.plan(excerpt.fleet(), excerpt.rulings(), options);
      Duration search = since(start).minus(ruling);
      observers.forEach(each -> each.planned(ruling, search));
      if (failuresLeft == MOST_FAILURES) {
        List<Workload> grown = grown(excerpt, excerpt.decisions(plan));
        if (grown.size() > excerpt.batch().size()) {
          decide(grown, stranded);
          return;
        }
        if (preempt(excerpt, plan, stranded, start)) {
          return;
        }
      }
      loopState.lineUp(excerpt.decisions(plan), excerpt);
      all = plan.decisions();
      own = excerpt.decisions(plan).stream().map(each -> orStranded(each, stranded)).toList();
      if (own.stream().anyMatch(each -> each.causeType() == Cause.OUT_OF_TIME)
          && own.stream().anyMatch(Decision::changed)) {
        workQueue.wake();
      }
    } catch (StoreException unwritten) {
      throw unwritten;
    } catch (RuntimeException failure) {
      if (failuresLeft == MOST_FAILURES) {
        observers.forEach(each -> each.failed(failure));
        fleet.isolateFailures(batch);
      }
      // One binding that a rule trips over must not keep the others waiting.
      if (--failuresLeft > 0 && batch.size() > 1) {
        decide(current(batch.subList(0, batch.size() / 2)), stranded);
        decide(current(batch.subList(batch.size() / 2, batch.size())), stranded);
        return;
      }
      own = current(batch).stream().map(each -> undecided(each, failure)).toList();
      all = own;
    }
    commit(own, all, Map.of(), since(start));
  }

  /** The batch, with those that may deserve room before some of it. */
  private List<Workload> grown(Excerpt excerpt, List<Decision> decisions) {
    Predicate<Decision> claims = each -> Preemption.claims(each, excerpt.rulings());
    Set<WorkloadId> ids = new HashSet<>(excerpt.batch());
    if (ids.size() < MOST_GROWN) {
      ids.addAll(workQueue.alike.behind(decisions, claims.or(Decision::changed)));
    }
    ids.addAll(shortlist.behind(decisions, Decision::changed));
    if (decisions.stream().anyMatch(claims)) {
      ids.addAll(loopState.preemptions.waiting());
    }
    return ids.size() == excerpt.batch().size() ? List.of() : withDependents(ids);
  }

  /**
   * Claimants go before any lower priority is lent the room that is free.
   *
   * @return whether that has dealt with the batch
   */
  private boolean preempt(
      Excerpt excerpt, Plan plan, @Nullable Map<WorkloadId, Decision> stranded, long start) {
    List<Decision> own = excerpt.decisions(plan);
    Preemptions.Attempt attempt = loopState.preemptions.attempt(excerpt, own);
    List<Decision> done = attempt.decisions();
    if (!done.isEmpty()) {
      commit(done, done, Map.of(), since(start));
      putBack(own, done);
      return true;
    }
    List<Decision> hopeless = loopState.preemptions.inTheWay(excerpt, own);
    boolean lends = attempt.keptMore() && own.stream().anyMatch(Decision::changed);
    if ((!lends && hopeless.isEmpty()) || replansLeft-- <= 0) {
      return false;
    }
    Set<WorkloadId> rest = new HashSet<>(excerpt.batch());
    hopeless.forEach(each -> rest.remove(each.workload().id()));
    if (!hopeless.isEmpty()) {
      loopState.lineUp(hopeless, excerpt);
      commit(hopeless, plan.decisions(), Map.of(), Duration.ZERO);
    }
    decide(withDependents(rest), stranded);
    return true;
  }

  /** The rest of the batch is planned at the next turn, with the victims and what follows them. */
  private void putBack(List<Decision> batch, List<Decision> done) {
    Set<WorkloadId> decided =
        done.stream().map(each -> each.workload().id()).collect(Collectors.toSet());
    withDependents(decided).stream()
        .filter(each -> !decided.contains(each.id()))
        .forEach(workQueue::enqueueUrgent);
    for (Decision each : batch) {
      WorkloadId id = each.workload().id();
      if (!decided.contains(id)) {
        if (asked.contains(id)) {
          workQueue.enqueueUrgent(each.workload());
        } else {
          workQueue.putBack(id);
        }
      }
    }
    workQueue.wake();
  }

  /** A failover in an earlier part of the batch may have taken some of them along. */
  private List<Workload> current(List<Workload> some) {
    return loopState.workloads(some.stream().map(Workload::id));
  }

  private void failOver(Set<WorkloadId> due, Set<WorkloadId> batch) {
    long start = System.nanoTime();
    Failovers.DueEvictions outcome = failovers.plan(withDependents(fleet.withPeers(due)));
    Set<WorkloadId> rest = new TreeSet<>(batch);
    List<Decision> moves = outcome.moves();
    if (!moves.isEmpty()) {
      commit(moves, moves, outcome.tasks(), since(start));
      moves.forEach(each -> rest.addAll(fleet.links().dependents(each.workload().id())));
      moves.forEach(each -> rest.remove(each.workload().id()));
    }
    if (!rest.isEmpty()) {
      decide(loopState.workloads(rest.stream()), outcome.stranded());
    }
  }

  /** Its owner's change may still go through, though its eviction cannot. */
  private static Decision orStranded(
      Decision decision, @Nullable Map<WorkloadId, Decision> stranded) {
    return stranded == null || decision.changed() || decision.status() == Status.SUSPENDED
        ? decision
        : stranded.getOrDefault(decision.workload().id(), decision);
  }

  private static Decision undecided(Workload workload, RuntimeException failure) {
    boolean ofRule = failure instanceof RuleException;
    Cause cause = ofRule ? Cause.RULE_FAILED : Cause.FAULT;
    return Decision.builder(workload, Status.PENDING)
        .cause(cause)
        .rule(ofRule ? ((RuleException) failure).problems().get(0).rule() : "")
        .reason(cause.words("") + ": " + failure.getMessage())
        .build();
  }

  private static Duration since(long start) {
    return Duration.ofNanos(System.nanoTime() - start);
  }

  private void commit(
      List<Decision> own,
      List<Decision> all,
      Map<WorkloadId, List<Map<String, Object>>> evictions,
      Duration planning) {
    long start = System.nanoTime();
    Instant now = loopState.now();
    Map<WorkloadId, Store.Write> writes = new LinkedHashMap<>();
    Set<WorkloadId> newsworthy = new HashSet<>();
    for (Decision decision : own) {
      Workload workload = decision.workload();
      FleetState.Entry entry = loopState.known(workload.id());
      if (isChange(entry.decision(), decision)) {
        newsworthy.add(workload.id());
      }
      if (asked.contains(workload.id())
          || newsworthy.contains(workload.id())
          || mayNeedWrite(workload)
          || (store.failsOver() && !workload.evictedFrom().isEmpty())) {
        List<Share> after = decision.changed() ? decision.clusters() : workload.clusters();
        writes.put(
            workload.id(),
            new Store.Write(
                decision,
                entry.stored().version(),
                Reservations.after(fleet, workload, after, now),
                fleet.groups(workload.id()),
                decision.changed() ? fleet.gang(workload.id()) : null,
                workload.running() ? List.of() : fleet.runningWith(workload.id()),
                evictions.getOrDefault(workload.id(), List.of())));
      }
    }
    Map<WorkloadId, Stored> written =
        store.commit(
            new Store.Commit(
                List.copyOf(writes.values()),
                all,
                new TreeMap<>(loopState.account.unsaved),
                loopState.rulesHash,
                now,
                fleet.clusters(),
                reviewed));
    loopState.account.unsaved.clear();
    List<Decision> news = new ArrayList<>();
    for (Decision decision : own) {
      WorkloadId id = decision.workload().id();
      Store.Write write = writes.get(id);
      if (write != null && !written.containsKey(id)) {
        workQueue.enqueueUrgent(decision.workload());
        continue;
      }
      Stored stored = written.get(id);
      if (stored != null && !stored.refusal().isEmpty()) {
        Decision refused = loopState.refused(decision, stored.refusal(), now);
        standing.add(refused);
        news.add(refused);
        continue;
      }
      loopState.record(decision, stored, write == null ? List.of() : write.reservations(), now);
      if (stored != null && store.failsOver()) {
        failovers.written(decision, stored.workload(), now);
      }
      standing.add(decision);
      if (newsworthy.contains(id)) {
        news.add(decision);
      }
    }
    if (!own.isEmpty()) {
      Duration committing = since(start);
      observers.forEach(each -> each.committed(news, own.size(), planning, committing));
    }
  }

  /** Whether the binding may need writing even if it stays where it is. */
  private static boolean mayNeedWrite(Workload workload) {
    return workload.runningNeeds() != null
        || !workload.requiredBy().isEmpty()
        || (workload.running() && (workload.placementChanged() || workload.rescheduleRequested()));
  }

  /** The numbers in a reason change all the time, so only its cause counts. */
  private static boolean isChange(@Nullable Decision last, Decision now) {
    if (now.changed() || now.status() == Status.PLACED) {
      return true;
    }
    return (last == null || last.status() == Status.PLACED)
        ? now.status() != Status.KEPT
        : (last.status() != now.status()
            || last.causeType() != now.causeType()
            || !last.scarceResource().equals(now.scarceResource()));
  }
}
