package dev.berth.adapters.loop;

import dev.berth.engine.incremental.Excerpt;
import dev.berth.engine.incremental.HeldRoom;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.SharedPool;
import dev.berth.engine.model.Team;
import dev.berth.engine.model.TeamTerms;
import dev.berth.engine.model.TeamUse;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.threads.Futures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides bindings on one thread, so that no room is promised twice. A lone request is decided at
 * once; those that arrive meanwhile are the next batch. Any thread may call it.
 */
public final class SchedulingLoop implements AutoCloseable {
  /** A submission, until each of its urgent bindings is decided. */
  private record Submission(
      Set<WorkloadId> open,
      SortedMap<WorkloadId, Decision> decided,
      CompletableFuture<List<Decision>> answer) {}

  /** Work for the loop's thread, and where its failure goes. */
  private record Task(CompletableFuture<?> result, Runnable work) {
    void run() {
      try {
        work.run();
      } catch (RuntimeException failure) {
        result.completeExceptionally(failure);
      }
    }
  }

  private final BlockingQueue<Task> inbox = new LinkedBlockingQueue<>();
  private final List<Observer> observers = new CopyOnWriteArrayList<>();
  private final List<Submission> waiters = new ArrayList<>();
  private final Set<WorkloadId> stalled = new TreeSet<>();
  private final List<Task> arrived = new ArrayList<>();
  private final Backoff retry = new Backoff();
  private final CompletableFuture<Throwable> termination = new CompletableFuture<>();
  private final Store store;
  private final LoopState loopState;
  private final Thread thread = Futures.daemons("loop").newThread(this::run);
  private volatile @Nullable Long busySince;
  private boolean closed;
  private boolean stopping;

  /**
   * Makes a loop that takes submissions, and begins to work on them at {@link #start}.
   *
   * @throws IllegalArgumentException for the baseline solver, whose answers may not be committed
   */
  public SchedulingLoop(Store store, RuleBook rules, LoopOptions options) {
    if (options.plan().solver().baseline() && !options.simulated()) {
      throw new IllegalArgumentException("the karmada solver is a baseline, and cannot schedule");
    }
    this.store = store;
    loopState = new LoopState(rules.following(options.clock()), options);
  }

  public void start() {
    thread.start();
  }

  /**
   * Does on the caller's thread all that is due, in a loop that is never started.
   *
   * @return how long until time alone gives it more to do
   */
  public Optional<Duration> runUntilIdle() {
    do {
      inbox.drainTo(arrived);
      arrived.forEach(Task::run);
      arrived.clear();
      turn();
    } while (!loopState.workQueue.idle() || !inbox.isEmpty());
    return loopState.untilDue();
  }

  public boolean running() {
    return thread.isAlive();
  }

  /** Completes with the cause if the loop ends without having been closed. */
  public CompletableFuture<Throwable> termination() {
    return termination.copy();
  }

  /** How long it has been at its present batch. */
  public Duration busyFor() {
    Long since = busySince;
    return since == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - since);
  }

  public FleetState state() {
    return loopState.state;
  }

  public RuleBook rules() {
    return loopState.rules;
  }

  public LoopOptions options() {
    return loopState.options;
  }

  public void observe(Observer watcher) {
    observers.add(watcher);
  }

  /**
   * Takes in changes, which must be submitted in the order in which they happened.
   *
   * @return the decisions on its urgent bindings, in name order, once they are durable
   */
  public CompletableFuture<List<Decision>> submit(List<? extends Change> changes) {
    Submission waiter = new Submission(new HashSet<>(), new TreeMap<>(), new CompletableFuture<>());
    post(
        waiter.answer,
        () -> {
          enqueueStalled();
          for (Change change : changes) {
            loopState.take(change);
            observers.forEach(each -> each.changed(change));
            if (change instanceof Change.BindingSet set && set.urgency() == Change.Urgency.NOW) {
              waiter.open.add(set.binding().workload().id());
            }
          }
          waiters.add(waiter);
        });
    return waiter.answer;
  }

  private void enqueueStalled() {
    loopState.enqueueUrgent(stalled.stream());
    stalled.clear();
    retry.begin();
  }

  /**
   * Stops deciding after the batch in hand, as a standby does. Changes are still taken in, and wait
   * for {@link #resume}.
   */
  public CompletableFuture<?> pause() {
    return call(() -> loopState.paused = true);
  }

  public CompletableFuture<?> resume() {
    return call(() -> loopState.paused = false);
  }

  /** Whether anything waits for the batch in hand to end. */
  public boolean awaited() {
    return !inbox.isEmpty();
  }

  /** Swaps the rules between two batches, and has every binding looked at again. */
  public CompletableFuture<RuleBook> use(RuleBook others) {
    return call(
        () -> {
          loopState.use(others.following(options().clock()));
          return rules();
        });
  }

  /** Keeps room for a rollout, in the place of any that was kept before. */
  public CompletableFuture<?> hold(HeldRoom room) {
    return call(
        () -> {
          loopState.hold(room);
          return room;
        });
  }

  /** The whole fleet between two batches, with reservations counted as use. */
  public CompletableFuture<Fleet> fleet() {
    return call(loopState.incrementalFleet::fleet);
  }

  /** What it takes to plan or explain these workloads as things stand. It changes nothing. */
  public CompletableFuture<Excerpt> excerpt(List<Workload> workloads) {
    return call(() -> loopState.excerpt(workloads.stream().map(loopState::asArriving).toList()));
  }

  /** The same for explaining one workload, with the work that it may be able to preempt. */
  public CompletableFuture<Excerpt> excerptWithVictims(Workload workload) {
    return call(() -> loopState.preemptions.toExplain(loopState.asArriving(workload)));
  }

  /** The teams that have terms or work, in name order. It does not wait for the loop. */
  public List<Team> teams() {
    Map<String, TeamTerms> terms = rules().teams();
    SharedPool pool = new SharedPool(state().clusters(), terms.values());
    SortedMap<String, TeamUse> totals = loopState.incrementalFleet.teams().at(loopState.now());
    terms.keySet().forEach(name -> totals.putIfAbsent(name, TeamUse.NONE));
    return totals.entrySet().stream()
        .map(
            each ->
                new Team(
                    each.getKey(),
                    terms.getOrDefault(each.getKey(), TeamTerms.NONE),
                    pool,
                    each.getValue(),
                    List.of()))
        .toList();
  }

  /**
   * Commits decisions that were made elsewhere, such as a reviewed plan. Nothing else is decided
   * meanwhile, so the function must be quick, and must verify what it gives against this fleet.
   *
   * @return those that were written; the others had a conflict
   */
  public CompletableFuture<List<Decision>> commitReviewed(
      BiFunction<Fleet, RuleBook, List<Decision>> verified) {
    return call(
        () -> {
          List<Decision> decisions = verified.apply(loopState.incrementalFleet.fleet(), rules());
          List<Decision> written = new Batch(loopState, store, observers).runReviewed(decisions);
          loopState.publish();
          return written;
        });
  }

  private <T> CompletableFuture<T> call(Supplier<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    post(result, () -> result.complete(work.get()));
    return result;
  }

  private synchronized void post(CompletableFuture<?> result, Runnable work) {
    if (closed) {
      result.completeExceptionally(new StoreException("the scheduler is shutting down", null));
      return;
    }
    inbox.add(new Task(result, work));
  }

  private void run() {
    try {
      work();
      inbox.forEach(Task::run);
      fail(new StoreException("the scheduler has stopped", null));
    } catch (InterruptedException | RuntimeException | Error fatal) {
      // The loop's state may be half changed, so nothing more is decided from them.
      termination.complete(fatal);
      synchronized (this) {
        closed = true;
      }
      StoreException stopped = new StoreException("the scheduler has failed", null);
      inbox.drainTo(arrived);
      arrived.forEach(task -> task.result.completeExceptionally(stopped));
      fail(stopped);
    }
  }

  private void work() throws InterruptedException {
    while (!stopping || (loopState.workQueue.hasUrgent() && !loopState.paused)) {
      if (loopState.paused || (loopState.workQueue.idle() && waiters.isEmpty())) {
        // Now, so that the next request need not wait for it.
        loopState.incrementalFleet.updateRelations();
        long due = loopState.untilDue().map(TimeUnit.NANOSECONDS::convert).orElse(Long.MAX_VALUE);
        Task next = inbox.poll(Math.min(due, retry.nanosLeft()), TimeUnit.NANOSECONDS);
        if (next != null) {
          arrived.add(next);
        }
      }
      inbox.drainTo(arrived);
      busySince = System.nanoTime();
      arrived.forEach(Task::run);
      arrived.clear();
      if (retry.nanosLeft() <= 0) {
        enqueueStalled();
      }
      if (loopState.paused) {
        loopState.publish();
        fail(new StoreException("this server is not scheduling at the moment", null));
      } else {
        turn();
      }
      busySince = null;
    }
  }

  private void turn() {
    loopState.tick();
    WorkQueue.Turn turn = loopState.workQueue.next(loopState.state.queue.inOrderOfAdmission());
    Map<WorkloadId, Decision> decided = new HashMap<>();
    try {
      for (Decision each : new Batch(loopState, store, observers).run(turn)) {
        decided.put(each.workload().id(), each);
      }
      loopState.publish();
      answer(decided);
      retry.succeeded();
    } catch (RuntimeException failure) {
      stalled.addAll(turn.all());
      retry.failed();
      loopState.publish();
      observers.forEach(each -> each.failed(failure));
      fail(failure);
    }
  }

  private void answer(Map<WorkloadId, Decision> decided) {
    for (Submission waiter : waiters) {
      waiter.open.stream()
          .filter(decided::containsKey)
          .forEach(id -> waiter.decided.put(id, decided.get(id)));
      waiter.open.removeIf(id -> decided.containsKey(id) || loopState.entry(id) == null);
      if (waiter.open.isEmpty()) {
        waiter.answer.complete(List.copyOf(waiter.decided.values()));
      }
    }
    waiters.removeIf(waiter -> waiter.open.isEmpty());
  }

  private void fail(RuntimeException failure) {
    waiters.forEach(waiter -> waiter.answer.completeExceptionally(failure));
    waiters.clear();
  }

  /** Decides what has been submitted, leaves background work, and stops. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      inbox.add(new Task(new CompletableFuture<>(), () -> stopping = true));
    }
    try {
      thread.join();
    } catch (InterruptedException impatient) {
      Thread.currentThread().interrupt();
    }
  }
}
