package dev.berth.engine.incremental;

import dev.berth.engine.model.WorkloadId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** When each binding has to be looked at again. */
public final class Alarms {
  private record Alarm(Instant time, WorkloadId id) {}

  private final TreeSet<Alarm> alarms =
      new TreeSet<>(Comparator.comparing(Alarm::time).thenComparing(Alarm::id));
  private final Map<WorkloadId, Alarm> byBinding = new HashMap<>();

  /** The earliest time counts. A look at the binding sets the next. */
  public void set(WorkloadId id, Instant time) {
    Alarm old = byBinding.get(id);
    if (old == null || time.isBefore(old.time)) {
      cancel(id);
      Alarm alarm = new Alarm(time, id);
      byBinding.put(id, alarm);
      alarms.add(alarm);
    }
  }

  public void cancel(WorkloadId id) {
    Optional.ofNullable(byBinding.remove(id)).ifPresent(alarms::remove);
  }

  public Optional<Instant> next() {
    return alarms.isEmpty() ? Optional.empty() : Optional.of(alarms.first().time);
  }

  public List<WorkloadId> takeDue(Instant now) {
    List<WorkloadId> due = new ArrayList<>();
    while (!alarms.isEmpty() && !now.isBefore(alarms.first().time)) {
      WorkloadId id = alarms.first().id;
      cancel(id);
      due.add(id);
    }
    return due;
  }
}
