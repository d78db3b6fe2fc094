package dev.berth.adapters.loop;

import dev.berth.engine.incremental.Alarms;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.Verdict;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** When the rules' evictions fall due, and so when each binding has to be looked at again. */
final class Deadlines {
  /** An eviction, whatever the words of its reason. */
  private record Cause(String cluster, String rule) {
    Cause(Verdict.Evict verdict) {
      this(verdict.cluster().name(), verdict.reason().rule());
    }
  }

  final Alarms alarms = new Alarms();

  /** No binding records when a copy turned unhealthy, so its time runs from when that was seen. */
  private final Map<WorkloadId, Map<Cause, Instant>> firstSeen = new HashMap<>();

  /** Notes what the rules say of a workload, and says whether it has to leave somewhere now. */
  boolean note(Workload workload, Rulings rulings, Instant now) {
    WorkloadId id = workload.id();
    Map<Cause, Instant> earlier = firstSeen.getOrDefault(id, Map.of());
    Map<Cause, Instant> seen = new HashMap<>();
    boolean due = false;
    for (Verdict.Evict verdict : evictions(workload, rulings)) {
      Cause cause = new Cause(verdict);
      Instant since = earlier.getOrDefault(cause, now);
      seen.put(cause, since);
      Instant deadline = verdict.deadline(since);
      due |= !now.isBefore(deadline);
      if (now.isBefore(deadline) || (verdict.seconds() > 0 && now.equals(deadline))) {
        alarms.set(id, deadline.plusMillis(1));
      }
    }
    firstSeen.compute(id, (same, old) -> seen.isEmpty() ? null : seen);
    return due;
  }

  /** Gives the evictions that have no time of their own the one at which they were first seen. */
  Rulings dated(Fleet fleet, Rulings rulings) {
    Scope.Builder scope = Scope.builder();
    for (Workload workload : fleet.workloads()) {
      Map<Cause, Instant> seen = firstSeen.getOrDefault(workload.id(), Map.of());
      for (Verdict.Evict each : evictions(workload, rulings)) {
        Instant since = seen.get(new Cause(each));
        if (each.since() == null && since != null) {
          scope.add(
              workload,
              new Verdict.Evict(
                  each.cluster(), each.unhealthy(), since, each.seconds(), each.reason()));
        }
      }
    }
    return rulings.within(scope.build());
  }

  private static List<Verdict.Evict> evictions(Workload workload, Rulings rulings) {
    return !workload.running()
        ? List.of()
        : rulings.binding(workload).stream()
            .filter(Verdict.Evict.class::isInstance)
            .map(Verdict.Evict.class::cast)
            .filter(each -> workload.runsOn(each.cluster()))
            .toList();
  }

  void forget(WorkloadId id) {
    alarms.cancel(id);
    firstSeen.remove(id);
  }
}
