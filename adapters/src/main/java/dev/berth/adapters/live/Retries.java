package dev.berth.adapters.live;

import dev.berth.engine.model.WorkloadId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** When a binding whose write was refused is tried again: after 1, 2, 4, 8, then 10 seconds. */
final class Retries {
  private static final long LONGEST_SECONDS = 10;

  private final Map<WorkloadId, Long> delays = new HashMap<>();
  private final Map<WorkloadId, Long> due = new HashMap<>();

  synchronized void refused(WorkloadId id) {
    long seconds = delays.merge(id, 1L, (last, first) -> Math.min(2 * last, LONGEST_SECONDS));
    due.put(id, System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds));
  }

  synchronized void forget(WorkloadId id) {
    delays.remove(id);
    due.remove(id);
  }

  synchronized List<WorkloadId> takeDue() {
    long now = System.nanoTime();
    List<WorkloadId> ids =
        due.entrySet().stream()
            .filter(each -> now - each.getValue() >= 0)
            .map(Map.Entry::getKey)
            .toList();
    ids.forEach(due::remove);
    return ids;
  }
}
