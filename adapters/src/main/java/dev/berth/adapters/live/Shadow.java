package dev.berth.adapters.live;

import dev.berth.adapters.binding.BindingPatches;
import dev.berth.adapters.loop.Store;
import dev.berth.adapters.loop.Stored;
import dev.berth.adapters.store.Difference;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.plan.Status;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compares Berth's decisions with what the scheduler in charge does. Any thread may use it. */
final class Shadow {
  private static final Logger LOG = LoggerFactory.getLogger(Shadow.class);

  final ConcurrentSkipListMap<WorkloadId, Difference> differences = new ConcurrentSkipListMap<>();

  /** Decisions that the other scheduler has yet to answer. */
  private final Map<WorkloadId, Decision> open = new HashMap<>();

  /** Bindings as it placed them otherwise. The difference lasts until they change. */
  private final Map<WorkloadId, Workload> answered = new HashMap<>();

  /** Notes Berth's decision on a binding as it really is. */
  synchronized void decided(Decision decision, String fault) {
    Workload workload = decision.workload();
    WorkloadId id = workload.id();
    if (answered.containsKey(id)) {
      return;
    }
    boolean acts = decision.changed() || decision.status() == Status.PENDING;
    open.compute(id, (same, old) -> acts ? decision : null);
    String reason;
    if (!fault.isEmpty()) {
      reason = "Berth could not schedule it: " + fault;
    } else if (decision.changed()) {
      reason = "Berth would change it, and the scheduler in charge has not" + why(decision);
    } else if (!decision.drift().isEmpty()) {
      Obstacle first = decision.drift().get(0);
      reason = "Berth would leave it, but not put it there: " + words(first);
    } else {
      differences.remove(id);
      return;
    }
    differences.put(id, difference(workload, decision, reason));
  }

  private static String words(Obstacle obstacle) {
    return (obstacle.cluster().isEmpty() ? "" : obstacle.cluster() + ": ")
        + obstacle.text()
        + (obstacle.rule().isEmpty() ? "" : " (" + obstacle.rule() + ")");
  }

  private static String why(Decision decision) {
    String why = decision.reason().isEmpty() ? decision.difference() : decision.reason();
    return why.isEmpty() ? "" : ": " + why;
  }

  /** Notes that a binding has changed. */
  synchronized void saw(Workload now) {
    WorkloadId id = now.id();
    Workload placed = answered.get(id);
    if (placed != null && sameRequest(placed, now) && placed.clusters().equals(now.clusters())) {
      return;
    }
    Decision own = open.get(id);
    forget(id);
    if (own != null
        && sameRequest(own.workload(), now)
        && !Set.copyOf(now.clusters()).equals(Set.copyOf(own.workload().clusters()))
        && !Set.copyOf(now.clusters()).equals(Set.copyOf(own.clusters()))) {
      String reason =
          own.status() == Status.PENDING
              ? "Berth would have had it wait" + why(own)
              : "Berth would have placed it otherwise"
                  + (why(own).isEmpty()
                      ? ", as it counts the placements that clusters have yet to report"
                      : why(own));
      answered.put(id, now);
      differences.put(id, difference(now, own, reason));
      LOG.info("{} was placed on {}, not {}. {}", id, now.clusters(), own.clusters(), reason);
    }
  }

  private static boolean sameRequest(Workload one, Workload other) {
    return one.needs().equals(other.needs())
        && one.placement().equals(other.placement())
        && one.evictedFrom().equals(other.evictedFrom());
  }

  private static Difference difference(Workload actual, Decision own, String reason) {
    return new Difference(actual.id(), actual.clusters(), own.clusters(), own.status(), reason);
  }

  synchronized void forget(WorkloadId id) {
    open.remove(id);
    answered.remove(id);
    differences.remove(id);
  }

  /**
   * Stands in for writing a batch. The loop goes on as if it had been, until the other scheduler
   * has its say, so that no two of its decisions count on the same room.
   */
  Map<WorkloadId, Stored> simulateCommit(Store.Commit commit, ObjectCache objectCache) {
    Map<WorkloadId, Stored> stored = new HashMap<>();
    synchronized (objectCache) {
      for (Store.Write write : commit.writes()) {
        Interpreter.View real = objectCache.current(write);
        Decision decision = write.decision();
        if (real == null) {
          continue;
        }
        if (real.own() && real.workload().clusters().equals(decision.workload().clusters())) {
          decided(decision, real.fault());
        }
        Workload.Builder after = decision.workload().toBuilder().runningNeeds(null);
        if (decision.status() != Status.SUSPENDED && BindingPatches.places(decision)) {
          after
              .clusters(decision.clusters())
              .currentTerm(decision.term())
              .placementChanged(false)
              .rescheduleRequested(false);
        }
        if (decision.changed()) {
          after.clusters(decision.clusters()).lastMoved(commit.time());
        }
        Workload workload = after.build();
        stored.put(
            workload.id(),
            new Stored(workload, decision.changed() ? objectCache.nextVersion() : write.version()));
      }
      // A settled binding needs no write, but may break a rule where it is.
      for (Decision kept : commit.plan()) {
        Interpreter.View real = objectCache.view(kept.workload().id());
        if (kept.status() == Status.KEPT
            && !stored.containsKey(kept.workload().id())
            && real != null
            && real.own()
            && real.workload().equals(kept.workload())) {
          decided(kept, real.fault());
        }
      }
      objectCache.release(List.copyOf(stored.keySet()), List.of());
    }
    return stored;
  }
}
