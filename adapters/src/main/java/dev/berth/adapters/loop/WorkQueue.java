package dev.berth.adapters.loop;

import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What the loop looks at next: urgent work, then waiting work that may now fit, then settled work.
 */
final class WorkQueue {
  /** How many waiting bindings join an urgent batch, beyond those of a higher priority. */
  private static final int RETRIED_WITH_URGENT = 32;

  private static final int RETRIED_AT_ONCE = 2000;
  private static final int REVIEWED_AT_ONCE = 100;

  /** Under steady load, settled work still gets one batch in this many. */
  private static final int REVIEW_EVERY = 100;

  /**
   * A waiting binding. Of equals, the one that was tried longest ago goes first, so all get a turn.
   */
  private record Waiter(
      WorkloadId id, int priority, long tried, Instant created, boolean running) {}

  private static final Comparator<Waiter> TURN =
      Comparator.comparingInt(Waiter::priority)
          .reversed()
          .thenComparingLong(Waiter::tried)
          .thenComparing(Waiter::created)
          .thenComparing(Waiter::id);

  private final Map<WorkloadId, Integer> urgent = new LinkedHashMap<>();
  private final Map<WorkloadId, Waiter> waiting = new HashMap<>();
  private final Set<WorkloadId> unlined = new HashSet<>();
  private final TreeSet<Waiter> woken = new TreeSet<>(TURN);
  private final TreeSet<WorkloadId> review = new TreeSet<>();

  /** The duplicates under review, which may gain a cluster, by their priority. */
  private final Map<WorkloadId, Integer> fanOuts = new HashMap<>();

  final Lines alike = new Lines(this::wake);

  /** Whether priorities change as room does, so that the last ones say nothing of who is next. */
  boolean reranked;

  private boolean wake;
  private long turns;

  /** A batch, and whether someone asked for each of its bindings. */
  record Turn(Set<WorkloadId> all, Set<WorkloadId> asked) {}

  void enqueueUrgent(Workload workload) {
    urgent.put(workload.id(), workload.priority());
  }

  void review(WorkloadId id) {
    review.add(id);
  }

  /** Has it reviewed before any lower priority is given room. */
  void reviewFanOut(WorkloadId id, int priority) {
    review(id);
    fanOuts.put(id, priority);
  }

  /** The running bindings above a priority that may gain room, and have not had their turn. */
  List<WorkloadId> outranking(int priority) {
    return Stream.concat(
            woken.stream()
                .takeWhile(each -> each.priority > priority)
                .filter(Waiter::running)
                .map(Waiter::id),
            fanOuts.entrySet().stream()
                .filter(each -> each.getValue() > priority)
                .map(Map.Entry::getKey))
        .toList();
  }

  /** Notes that a decision on it stands. */
  void decided(WorkloadId id) {
    fanOuts.remove(id);
  }

  void await(Workload workload, int priority) {
    settle(workload.id());
    if (!alike.has(workload.id())) {
      unlined.add(workload.id());
    }
    waiting.put(
        workload.id(),
        new Waiter(
            workload.id(),
            priority,
            turns,
            Objects.requireNonNullElse(workload.created(), Instant.MAX),
            workload.running()));
  }

  void settle(WorkloadId id) {
    Waiter waiter = waiting.remove(id);
    unlined.remove(id);
    if (waiter != null) {
      woken.remove(waiter);
    }
  }

  /** Takes a binding out of its line, so that it is tried on its own. */
  void unline(WorkloadId id) {
    alike.remove(id);
    if (waiting.containsKey(id)) {
      unlined.add(id);
    }
  }

  void unlineAll() {
    alike.clear();
    unlined.addAll(waiting.keySet());
  }

  void drop(WorkloadId id) {
    settle(id);
    alike.remove(id);
    urgent.remove(id);
    review.remove(id);
    fanOuts.remove(id);
  }

  /** Something has changed that may let waiting work in. */
  void wake() {
    wake = true;
  }

  /** Gives a binding that was taken for a batch, and not decided, another turn. */
  void putBack(WorkloadId id) {
    if (waiting.containsKey(id)) {
      wake(id);
    } else {
      review(id);
    }
  }

  private void wake(WorkloadId id) {
    Waiter waiter = waiting.get(id);
    if (waiter != null) {
      woken.add(waiter);
    }
  }

  boolean hasUrgent() {
    return !urgent.isEmpty();
  }

  boolean idle() {
    return backlog() == 0;
  }

  boolean waits(WorkloadId id) {
    return waiting.containsKey(id);
  }

  int waiting() {
    return waiting.size();
  }

  int backlog() {
    return urgent.size() + (wake ? waiting.size() : woken.size()) + review.size();
  }

  /** Of the bindings that are tried again, half are the first of {@code inOrder}, if it has any. */
  Turn next(Stream<WorkloadId> inOrder) {
    turns++;
    if (wake) {
      Stream.concat(unlined.stream(), alike.firsts()).forEach(this::wake);
      wake = false;
    }
    Set<WorkloadId> asked = new LinkedHashSet<>(urgent.keySet());
    Set<WorkloadId> all = new LinkedHashSet<>(asked);
    int lowest = urgent.values().stream().min(Integer::compare).orElse(Integer.MIN_VALUE);
    urgent.clear();
    int spare = asked.isEmpty() || reranked ? RETRIED_AT_ONCE : RETRIED_WITH_URGENT;
    if (!woken.isEmpty()) {
      List<Waiter> first =
          inOrder
              .map(waiting::get)
              .filter(each -> each != null && woken.contains(each))
              .limit(Math.min(spare / 2, woken.size()))
              .toList();
      first.forEach(woken::remove);
      first.forEach(each -> all.add(each.id));
      spare -= first.size();
    }
    for (int taken = 0; taken < RETRIED_AT_ONCE && spare > 0 && !woken.isEmpty(); taken++) {
      Waiter next = Objects.requireNonNull(woken.pollFirst());
      spare -= next.priority > lowest ? 0 : 1;
      all.add(next.id);
    }
    if (all.isEmpty() || turns % REVIEW_EVERY == 0) {
      review.stream().limit(REVIEWED_AT_ONCE).forEach(all::add);
    }
    all.forEach(review::remove);
    return new Turn(all, asked);
  }
}
