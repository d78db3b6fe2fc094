package dev.berth.adapters.loop;

import dev.berth.engine.Planner;
import dev.berth.engine.incremental.Excerpt;
import dev.berth.engine.incremental.Reservations;
import dev.berth.engine.incremental.SetAside;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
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
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Plans one batch, commits it, and records the outcome. Only the loop's thread uses it. */
final class Batches {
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
  private final Store store;
  private final LoopOptions options;
  private final Observer observer;
  private final Starvation starvation;
  private final Failovers failovers;

  final Preemptions preemptions;

  private int failuresLeft;
  private int replansLeft;
  private Lines shortlist = new Lines();

  Batches(
      LoopState loopState,
      Store store,
      LoopOptions options,
      Observer observer,
      Starvation starvation) {
    this.loopState = loopState;
    this.store = store;
    this.options = options;
    this.observer = observer;
    this.starvation = starvation;
    failovers = new Failovers(loopState, options);
    preemptions = new Preemptions(loopState, options);
  }

  /**
   * Gives the sink each decision that now stands. The others had a conflict, and are urgent again.
   */
  void run(WorkQueue.Turn turn, Consumer<Decision> sink) {
    Set<WorkloadId> chosen = new HashSet<>(turn.all());
    shortlist = shortlist(turn);
    shortlist.after(SHORTLISTED).forEach(chosen::remove);
    // No other can stand in for the one whose room is set aside.
    loopState
        .state
        .setAside()
        .map(SetAside::owner)
        .filter(id -> turn.all().size() > turn.asked().size() && loopState.workQueue.alike.has(id))
        .ifPresent(chosen::add);
    List<Workload> batch = withDependents(chosen);
    failuresLeft = MOST_FAILURES;
    replansLeft = MOST_REPLANS;
    if (batch.isEmpty()) {
      commit(List.of(), List.of(), Set.of(), Duration.ZERO, false, sink);
    } else {
      decide(batch, turn.asked(), null, sink);
    }
  }

  private Lines shortlist(WorkQueue.Turn turn) {
    Lines alike = loopState.workQueue.alike;
    List<Workload> firsts =
        turn.all().stream()
            .filter(id -> alike.has(id) && !alike.follows(id) && !turn.asked().contains(id))
            .map(id -> Objects.requireNonNull(loopState.entry(id)).workload())
            .toList();
    if (firsts.size() <= PLANNED_WHOLE || !loopState.workQueue.reranked) {
      return new Lines();
    }
    try {
      Excerpt ranked = loopState.incrementalFleet.excerpt(firsts, null);
      return new AlikeWaiters(ranked, loopState.teamRules).acrossTeams(firsts, alike);
    } catch (RuleException failed) {
      // Planning them all finds the one to blame.
      return new Lines();
    }
  }

  private List<Workload> withDependents(Set<WorkloadId> chosen) {
    Set<WorkloadId> ids = new TreeSet<>(chosen);
    loopState.incrementalFleet.updateRelations();
    ids.addAll(loopState.incrementalFleet.waitingWith(chosen));
    List.copyOf(ids).forEach(id -> ids.addAll(loopState.incrementalFleet.services(id)));
    List.copyOf(ids).forEach(id -> ids.addAll(loopState.incrementalFleet.dependents(id)));
    return ids.stream()
        .map(loopState::entry)
        .filter(each -> each != null)
        .map(FleetState.Entry::workload)
        .toList();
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
        ? loopState.incrementalFleet.excerpt(withDependents(ids), starvation.setAside())
        : excerpt;
  }

  /**
   * Decides a batch. Evictions that are due go first, in a commit of their own.
   *
   * @param stranded what could not be evicted; null until that has been tried
   */
  private void decide(
      List<Workload> batch,
      Set<WorkloadId> asked,
      @Nullable Map<WorkloadId, Decision> stranded,
      Consumer<Decision> sink) {
    long start = System.nanoTime();
    List<Decision> all;
    List<Decision> own;
    try {
      Excerpt excerpt = loopState.incrementalFleet.excerpt(batch, starvation.setAside());
      // After a failure the batch is only cut down, so that the binding to blame is found.
      excerpt =
          failuresLeft == MOST_FAILURES && stranded == null ? withOutranking(excerpt) : excerpt;
      Set<WorkloadId> due =
          stranded == null && store.failsOver() ? failovers.due(excerpt) : Set.of();
      if (!due.isEmpty()) {
        failOver(due, excerpt.batch(), asked, sink);
        return;
      }
      loopState.admitIn(Prevailing.admission(excerpt.rulings()));
      long ruled = System.nanoTime();
      Plan plan =
          Planner.plan(
              excerpt.fleet(), excerpt.rulings(), options.forBatch(excerpt.batch().size()));
      observer.planned(
          Duration.ofNanos(ruled - start), Duration.ofNanos(System.nanoTime() - ruled));
      if (failuresLeft == MOST_FAILURES) {
        List<Workload> grown = grown(excerpt, excerpt.decisions(plan));
        if (grown.size() > excerpt.batch().size()) {
          decide(grown, asked, stranded, sink);
          return;
        }
        if (preempt(excerpt, plan, asked, stranded, start, sink)) {
          return;
        }
      }
      loopState.lineUp(excerpt.decisions(plan), excerpt);
      all = plan.decisions();
      own = excerpt.decisions(plan).stream().map(each -> orStranded(each, stranded)).toList();
      if (own.stream().anyMatch(each -> each.causeType() == Cause.OUT_OF_TIME)
          && own.stream().anyMatch(Decision::changed)) {
        loopState.workQueue.wake();
      }
    } catch (StoreException unwritten) {
      throw unwritten;
    } catch (RuntimeException failure) {
      if (failuresLeft == MOST_FAILURES) {
        observer.failed(failure);
        loopState.incrementalFleet.isolateFailures(batch);
      }
      // One binding that a rule trips over must not keep the others waiting.
      if (--failuresLeft > 0 && batch.size() > 1) {
        decide(current(batch.subList(0, batch.size() / 2)), asked, stranded, sink);
        decide(current(batch.subList(batch.size() / 2, batch.size())), asked, stranded, sink);
        return;
      }
      own = current(batch).stream().map(each -> undecided(each, failure)).toList();
      all = own;
    }
    commit(own, all, asked, Duration.ofNanos(System.nanoTime() - start), false, sink);
  }

  /** The batch, with those that may deserve room before some of it. */
  private List<Workload> grown(Excerpt excerpt, List<Decision> decisions) {
    Predicate<Decision> claims = each -> Preemption.claims(each, excerpt.rulings());
    Set<WorkloadId> ids = new HashSet<>(excerpt.batch());
    if (ids.size() < MOST_GROWN) {
      ids.addAll(loopState.workQueue.alike.behind(decisions, claims.or(Decision::changed)));
    }
    ids.addAll(shortlist.behind(decisions, Decision::changed));
    if (decisions.stream().anyMatch(claims)) {
      ids.addAll(preemptions.waiting());
    }
    return ids.size() == excerpt.batch().size() ? List.of() : withDependents(ids);
  }

  /**
   * Claimants go before any lower priority is lent the room that is free.
   *
   * @return whether that has dealt with the batch
   */
  private boolean preempt(
      Excerpt excerpt,
      Plan plan,
      Set<WorkloadId> asked,
      @Nullable Map<WorkloadId, Decision> stranded,
      long start,
      Consumer<Decision> sink) {
    List<Decision> own = excerpt.decisions(plan);
    Preemptions.Attempt attempt = preemptions.attempt(excerpt, own, starvation.setAside());
    List<Decision> done = attempt.decisions();
    if (!done.isEmpty()) {
      commit(done, done, asked, Duration.ofNanos(System.nanoTime() - start), false, sink);
      putBack(own, done, asked);
      return true;
    }
    List<Decision> hopeless = preemptions.inTheWay(excerpt, own);
    boolean lends = attempt.keptMore() && own.stream().anyMatch(Decision::changed);
    if ((!lends && hopeless.isEmpty()) || replansLeft-- <= 0) {
      return false;
    }
    Set<WorkloadId> rest = new HashSet<>(excerpt.batch());
    hopeless.forEach(each -> rest.remove(each.workload().id()));
    if (!hopeless.isEmpty()) {
      loopState.lineUp(hopeless, excerpt);
      commit(hopeless, plan.decisions(), asked, Duration.ZERO, false, sink);
    }
    decide(withDependents(rest), asked, stranded, sink);
    return true;
  }

  /** The rest of the batch is planned at the next turn, with the victims and what follows them. */
  private void putBack(List<Decision> batch, List<Decision> done, Set<WorkloadId> asked) {
    Set<WorkloadId> decided =
        done.stream().map(each -> each.workload().id()).collect(Collectors.toSet());
    withDependents(decided).stream()
        .filter(each -> !decided.contains(each.id()))
        .forEach(loopState.workQueue::enqueueUrgent);
    for (Decision each : batch) {
      WorkloadId id = each.workload().id();
      if (!decided.contains(id)) {
        if (asked.contains(id)) {
          loopState.workQueue.enqueueUrgent(each.workload());
        } else {
          loopState.workQueue.putBack(id);
        }
      }
    }
    loopState.workQueue.wake();
  }

  /** A failover in an earlier part of the batch may have taken some of them along. */
  private List<Workload> current(List<Workload> some) {
    return some.stream()
        .map(each -> Objects.requireNonNull(loopState.entry(each.id())).workload())
        .toList();
  }

  private void failOver(
      Set<WorkloadId> due, Set<WorkloadId> batch, Set<WorkloadId> asked, Consumer<Decision> sink) {
    long start = System.nanoTime();
    Failovers.DueEvictions outcome =
        failovers.plan(
            withDependents(loopState.incrementalFleet.withPeers(due)), starvation.setAside());
    Set<WorkloadId> rest = new TreeSet<>(batch);
    List<Decision> moves = outcome.moves();
    if (!moves.isEmpty()) {
      commit(
          moves,
          moves,
          asked,
          Duration.ofNanos(System.nanoTime() - start),
          false,
          outcome.tasks(),
          sink);
      moves.forEach(
          each -> rest.addAll(loopState.incrementalFleet.dependents(each.workload().id())));
      moves.forEach(each -> rest.remove(each.workload().id()));
    }
    if (!rest.isEmpty()) {
      decide(
          rest.stream().map(id -> Objects.requireNonNull(loopState.entry(id)).workload()).toList(),
          asked,
          outcome.stranded(),
          sink);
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

  void commit(
      List<Decision> own,
      List<Decision> all,
      Set<WorkloadId> asked,
      Duration planning,
      boolean reviewed,
      Consumer<Decision> sink) {
    commit(own, all, asked, planning, reviewed, Map.of(), sink);
  }

  private void commit(
      List<Decision> own,
      List<Decision> all,
      Set<WorkloadId> asked,
      Duration planning,
      boolean reviewed,
      Map<WorkloadId, List<Map<String, Object>>> evictions,
      Consumer<Decision> sink) {
    long start = System.nanoTime();
    Instant now = options.clock().instant();
    Map<WorkloadId, Store.Write> writes = new LinkedHashMap<>();
    Set<WorkloadId> newsworthy = new HashSet<>();
    for (Decision decision : own) {
      Workload workload = decision.workload();
      FleetState.Entry entry = Objects.requireNonNull(loopState.entry(workload.id()));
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
                Reservations.after(loopState.incrementalFleet, workload, after, now),
                loopState.incrementalFleet.groups(workload.id()),
                decision.changed() ? loopState.incrementalFleet.gang(workload.id()) : null,
                workload.running()
                    ? List.of()
                    : loopState.incrementalFleet.runningWith(workload.id()),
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
                loopState.incrementalFleet.clusters(),
                reviewed));
    loopState.account.unsaved.clear();
    List<Decision> news = new ArrayList<>();
    for (Decision decision : own) {
      WorkloadId id = decision.workload().id();
      Store.Write write = writes.get(id);
      if (write != null && !written.containsKey(id)) {
        loopState.workQueue.enqueueUrgent(decision.workload());
        continue;
      }
      Stored stored = written.get(id);
      if (stored != null && !stored.refusal().isEmpty()) {
        Decision refused = loopState.refused(decision, stored.refusal(), now);
        starvation.forget(id);
        sink.accept(refused);
        news.add(refused);
        continue;
      }
      loopState.record(decision, stored, write == null ? List.of() : write.reservations(), now);
      starvation.decided(decision);
      if (decision.changed()) {
        preemptions.forget(id);
      }
      if (stored != null && store.failsOver()) {
        failovers.written(decision, stored.workload(), now);
      }
      sink.accept(decision);
      if (newsworthy.contains(id)) {
        news.add(decision);
      }
    }
    if (!own.isEmpty()) {
      observer.committed(news, own.size(), planning, Duration.ofNanos(System.nanoTime() - start));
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
