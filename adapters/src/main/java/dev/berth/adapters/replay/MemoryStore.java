package dev.berth.adapters.replay;

import dev.berth.adapters.binding.BindingPatches;
import dev.berth.adapters.loop.Change;
import dev.berth.adapters.loop.Store;
import dev.berth.adapters.loop.Stored;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;

/** The bindings of a replay. Every write succeeds, and is passed on. */
final class MemoryStore implements Store {
  private final Map<WorkloadId, Stored> bindings = new HashMap<>();
  private final BiConsumer<Decision, Workload> onChange;

  /** Takes who is told of each change of clusters, with the binding as it then is. */
  MemoryStore(BiConsumer<Decision, Workload> onChange) {
    this.onChange = onChange;
  }

  Change add(Workload workload, Change.Urgency urgency) {
    return new Change.BindingSet(put(workload), urgency, null);
  }

  Change remove(WorkloadId id) {
    bindings.remove(id);
    return new Change.BindingRemoved(id);
  }

  private Stored put(Workload workload) {
    return bindings.merge(
        workload.id(),
        new Stored(workload, 1),
        (old, first) -> new Stored(workload, old.version() + 1));
  }

  Workload get(WorkloadId id) {
    return Objects.requireNonNull(bindings.get(id)).workload();
  }

  @Override
  public Map<WorkloadId, Stored> commit(Commit commit) {
    Map<WorkloadId, Stored> written = new HashMap<>();
    for (Write write : commit.writes()) {
      Decision decision = write.decision();
      Workload.Builder after = decision.workload().toBuilder().runningNeeds(null);
      if (BindingPatches.places(decision)) {
        after
            .placementChanged(false)
            .rescheduleRequested(false)
            .earlierTolerations(null)
            .currentTerm(decision.term())
            .evictedFrom(List.of());
      }
      if (decision.changed()) {
        after.clusters(decision.clusters()).lastMoved(commit.time());
      }
      Stored stored = put(after.build());
      written.put(stored.workload().id(), stored);
      if (decision.changed()) {
        onChange.accept(decision, stored.workload());
      }
    }
    return written;
  }

  @Override
  public boolean failsOver() {
    return true;
  }
}
