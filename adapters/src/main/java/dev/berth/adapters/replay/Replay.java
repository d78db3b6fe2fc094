package dev.berth.adapters.replay;

import dev.berth.adapters.loop.Change;
import dev.berth.adapters.loop.LoopOptions;
import dev.berth.adapters.loop.Observer;
import dev.berth.adapters.loop.SchedulingLoop;
import dev.berth.adapters.trace.Outage;
import dev.berth.adapters.trace.TraceJob;
import dev.berth.engine.Planner;
import dev.berth.engine.incremental.Excerpt;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.threads.Futures;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Plays the callers and the clusters of a scheduling loop: it submits each job at its time, and
 * ends it when it has run for its own. A job that is stopped or moved starts from the beginning.
 */
public final class Replay {
  /** So long that no reservation ends, and no room is set aside, by time alone. */
  public static final Duration NEVER = Duration.ofDays(365L * 100_000);

  /**
   * Once nothing runs, the loop's timers are followed for a week of windows, and at least this
   * often.
   */
  private static final int IDLE_TIMERS = 100;

  private static final long IDLE_MILLIS = Duration.ofDays(8).toMillis();
  private static final long FURTHEST_TIMER = Duration.ofDays(365L * 100).toMillis();

  /** Is told of each job that ends. */
  public interface Watcher {
    /** Whether the replay is to go on. */
    boolean ended(long waited);
  }

  /** In the order in which those of one instant happen. */
  private enum EventKind {
    FINISH,
    RECOVERY,
    OUTAGE,
    ARRIVAL
  }

  /** Its index is a job's or an outage's. */
  private record ReplayEvent(long time, EventKind kind, int index) {}

  /** A job of the trace or, with an index of -1, work of the fleet's own. */
  private static final class Occupant {
    final int index;
    Workload workload;
    @Nullable Long runningSince;
    @Nullable ReplayEvent finish;
    int preemptions;
    int restarts;

    Occupant(int index, Workload workload) {
      this.index = index;
      this.workload = workload;
    }

    Timeline.JobResult result(TraceJob job, @Nullable Long started, String cause, String reason) {
      List<Share> clusters = started == null ? List.of() : workload.clusters();
      return new Timeline.JobResult(job, started, clusters, preemptions, restarts, cause, reason);
    }
  }

  private final Scenario scenario;
  private final Watcher watcher;
  private final MemoryStore store = new MemoryStore(this::changed);
  private final SchedulingLoop loop;
  private final Map<String, SimulatedCluster> clusters = new TreeMap<>();
  private final Set<String> unreported = new TreeSet<>();
  private final Map<WorkloadId, Occupant> present = new LinkedHashMap<>();
  private final TreeSet<ReplayEvent> events =
      new TreeSet<>(
          Comparator.comparingLong(ReplayEvent::time)
              .thenComparing(ReplayEvent::kind)
              .thenComparingInt(ReplayEvent::index));
  private final Map<Integer, Timeline.JobResult> outcomes = new HashMap<>();
  private final List<Timeline.Stint> stints = new ArrayList<>();
  private final List<RuntimeException> failures = new ArrayList<>();
  private int preemptions;

  /** Milliseconds on the trace's clock, which moves only from event to event. */
  private long now;

  private long end;
  private boolean stopped;

  private Replay(
      Scenario scenario,
      RuleBook rules,
      PlanOptions plan,
      Duration setAsideAfter,
      Watcher watcher) {
    this.scenario = scenario;
    this.watcher = watcher;
    now = scenario.start();
    end = now;
    InstantSource clock = this::instant;
    loop =
        new SchedulingLoop(
            store,
            rules,
            new LoopOptions(plan, setAsideAfter, NEVER, clock.withZone(ZoneOffset.UTC), true));
    loop.observe(
        new Observer() {
          @Override
          public void failed(RuntimeException failure) {
            failures.add(failure);
          }
        });
  }

  /**
   * Replays a scenario.
   *
   * @throws RuleException if a rule fails
   */
  public static Timeline run(
      Scenario scenario,
      RuleBook rules,
      PlanOptions plan,
      Duration setAsideAfter,
      Watcher watcher) {
    return new Replay(scenario, rules, plan, setAsideAfter, watcher).run();
  }

  private Instant instant() {
    return scenario.trace().origin().plusMillis(now);
  }

  private Timeline run() {
    Optional<Duration> timer = begin();
    int idleTimers = 0;
    while (!stopped && outcomes.size() < scenario.workloads().size()) {
      // Rounded up, since a timer that is reached early would be set again.
      long due =
          timer
              .map(left -> now + Math.max(1, left.plusNanos(999_999).toMillis()))
              .orElse(Long.MAX_VALUE);
      if (!events.isEmpty() && events.first().time <= due) {
        idleTimers = 0;
        timer = submit(takeEvents());
      } else if (!events.isEmpty()
          || (due < end + FURTHEST_TIMER
              && (due < end + IDLE_MILLIS || ++idleTimers < IDLE_TIMERS))) {
        now = due;
        timer = submit(List.of());
      } else {
        break;
      }
    }
    return timeline();
  }

  private Optional<Duration> begin() {
    List<Change> changes = new ArrayList<>();
    for (Cluster cluster : scenario.clusters()) {
      clusters.put(cluster.name(), new SimulatedCluster(cluster));
      changes.add(report(cluster.name()));
    }
    scenario.quotas().forEach(each -> changes.add(new Change.QuotaSet(each)));
    for (Workload workload : scenario.standing()) {
      Occupant occupant = new Occupant(-1, workload);
      present.put(workload.id(), occupant);
      startIfItCan(occupant);
      changes.add(store.add(workload, Change.Urgency.BACKGROUND));
    }
    List<TraceJob> jobs = scenario.trace().jobs();
    for (int i = 0; i < jobs.size(); i++) {
      events.add(new ReplayEvent(jobs.get(i).submitted(), EventKind.ARRIVAL, i));
    }
    for (int i = 0; i < scenario.outages().size(); i++) {
      Outage outage = scenario.outages().get(i);
      if (outage.until() > now) {
        events.add(new ReplayEvent(Math.max(now, outage.from()), EventKind.OUTAGE, i));
        events.add(new ReplayEvent(outage.until(), EventKind.RECOVERY, i));
      }
    }
    return submit(changes);
  }

  /** The next events of one kind and instant. Work that waits gets freed room before new work. */
  private List<Change> takeEvents() {
    ReplayEvent first = events.first();
    now = first.time;
    List<Change> changes = new ArrayList<>();
    while (!events.isEmpty()
        && events.first().time == first.time
        && events.first().kind == first.kind) {
      int index = Objects.requireNonNull(events.pollFirst()).index;
      switch (first.kind) {
        case ARRIVAL -> changes.add(arrive(index));
        case FINISH -> changes.add(finish(index));
        case OUTAGE, RECOVERY ->
            outage(scenario.outages().get(index).cluster(), first.kind == EventKind.OUTAGE);
      }
    }
    return changes;
  }

  /** Has the loop take in the changes, and then the clusters' reports of what it has decided. */
  private Optional<Duration> submit(List<Change> changes) {
    List<Change> next = new ArrayList<>(changes);
    Optional<Duration> timer;
    do {
      unreported.forEach(name -> next.add(report(name)));
      unreported.clear();
      CompletableFuture<List<Decision>> answer = loop.submit(List.copyOf(next));
      next.clear();
      timer = loop.runUntilIdle();
      if (!failures.isEmpty()) {
        throw failures.get(0);
      }
      Futures.await(answer);
    } while (!unreported.isEmpty());
    return timer;
  }

  /** Dated so late that it ends every reservation if it has the nodes, and else none. */
  private Change report(String name) {
    SimulatedCluster cluster = Objects.requireNonNull(clusters.get(name));
    return new Change.ClusterReported(
        cluster.report(),
        cluster.reportsEachChange() ? instant().plus(NEVER).plusMillis(1) : instant());
  }

  private Change arrive(int index) {
    Workload workload = scenario.workloads().get(index);
    present.put(workload.id(), new Occupant(index, workload));
    end = now;
    return store.add(workload, Change.Urgency.NOW);
  }

  private Change finish(int index) {
    WorkloadId id = scenario.workloads().get(index).id();
    Occupant occupant = Objects.requireNonNull(present.remove(id));
    TraceJob job = scenario.trace().jobs().get(index);
    long started = now - job.runTime();
    closeStint(occupant, now);
    leaveNodes(occupant.workload);
    outcomes.put(index, occupant.result(job, started, "", ""));
    end = now;
    stopped |= !watcher.ended(started - job.submitted());
    return store.remove(id);
  }

  private void outage(String name, boolean begins) {
    Objects.requireNonNull(clusters.get(name)).outage(begins, instant());
    unreported.add(name);
    for (Occupant occupant : present.values()) {
      if (occupant.workload.clusters().stream().anyMatch(share -> share.cluster().equals(name))) {
        if (begins) {
          interrupt(occupant);
        } else if (occupant.runningSince == null) {
          startIfItCan(occupant);
        }
      }
    }
  }

  private void changed(Decision decision, Workload after) {
    Occupant occupant = Objects.requireNonNull(present.get(after.id()));
    Workload before = occupant.workload;
    if (decision.causeType() == Cause.PREEMPTED || (before.running() && !after.running())) {
      occupant.preemptions++;
      preemptions++;
    }
    Set<String> kept = after.clusters().stream().map(Share::cluster).collect(Collectors.toSet());
    if (before.clusters().stream().allMatch(share -> kept.contains(share.cluster()))) {
      closeStint(occupant, now);
    } else {
      interrupt(occupant);
    }
    leaveNodes(before);
    occupant.workload = after;
    for (Share share : after.clusters()) {
      onNodes(share, cluster -> cluster.start(after, share.replicas()));
    }
    startIfItCan(occupant);
  }

  private void leaveNodes(Workload workload) {
    workload.clusters().forEach(share -> onNodes(share, cluster -> cluster.stop(workload.id())));
  }

  private void onNodes(Share share, Consumer<SimulatedCluster> change) {
    SimulatedCluster cluster = clusters.get(share.cluster());
    if (cluster != null && cluster.reportsEachChange()) {
      change.accept(cluster);
      unreported.add(share.cluster());
    }
  }

  /** A job makes no progress while any of its clusters is down. */
  private void startIfItCan(Occupant occupant) {
    boolean down =
        occupant.workload.clusters().stream()
            .map(share -> clusters.get(share.cluster()))
            .anyMatch(each -> each != null && each.down());
    if (occupant.workload.running() && !down) {
      occupant.runningSince = now;
      if (occupant.index >= 0 && occupant.finish == null) {
        long runTime = scenario.trace().jobs().get(occupant.index).runTime();
        occupant.finish = new ReplayEvent(now + runTime, EventKind.FINISH, occupant.index);
        events.add(occupant.finish);
      }
    }
  }

  private void interrupt(Occupant occupant) {
    closeStint(occupant, now);
    if (occupant.finish != null) {
      events.remove(occupant.finish);
      occupant.finish = null;
      occupant.restarts++;
    }
  }

  private void closeStint(Occupant occupant, long until) {
    if (occupant.runningSince != null && occupant.runningSince < until) {
      stints.add(
          new Timeline.Stint(occupant.workload, occupant.runningSince, until, occupant.index >= 0));
    }
    occupant.runningSince = null;
  }

  private Timeline timeline() {
    present.values().forEach(each -> closeStint(each, end));
    // The last reason may date from when the fleet was full.
    List<Workload> asked =
        present.values().stream()
            .filter(each -> each.index >= 0 && !stopped)
            .map(each -> store.get(each.workload.id()))
            .toList();
    CompletableFuture<Excerpt> excerpt = loop.excerpt(asked);
    var unused = loop.runUntilIdle();
    Excerpt last = Futures.await(excerpt);
    List<TraceJob> trace = scenario.trace().jobs();
    for (Decision each :
        last.decisions(Planner.plan(last.fleet(), last.rulings(), loop.options().plan()))) {
      Occupant waiter = Objects.requireNonNull(present.get(each.workload().id()));
      // Work of the fleet's own comes along if it is in a job's gang.
      if (waiter.index >= 0) {
        outcomes.put(
            waiter.index,
            waiter.result(trace.get(waiter.index), null, each.cause(), each.reason()));
      }
    }
    String cut = "the replay was stopped";
    List<Timeline.JobResult> jobs = new ArrayList<>();
    for (int i = 0; i < trace.size(); i++) {
      jobs.add(
          outcomes.getOrDefault(
              i, new Timeline.JobResult(trace.get(i), null, List.of(), 0, 0, cut, cut)));
    }
    return new Timeline(scenario, jobs, stints, preemptions, end, !stopped);
  }
}
