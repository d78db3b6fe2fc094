package dev.berth.engine.failover;

import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What becomes of a workload that has to leave some of its clusters.
 *
 * @param evictions none if an earlier eviction only awaits its replacement, or it follows its pods
 * @param decision pending, with the reason and the clusters that it had, if it is stranded
 * @param warnings what stays behind, and why its state will not arrive, a sentence each
 */
public record Displaced(List<Eviction> evictions, Decision decision, List<String> warnings) {
  public Displaced {
    evictions = List.copyOf(evictions);
    warnings = List.copyOf(warnings);
  }

  public Workload workload() {
    return decision.workload();
  }

  /** Whether it has nowhere to go, or may not go. */
  public boolean stranded() {
    return decision.status() == Status.PENDING;
  }

  /** The state that it carries. That of its last eviction counts where two use one name. */
  public Map<String, String> state() {
    Map<String, String> state = new TreeMap<>();
    evictions.forEach(eviction -> state.putAll(eviction.state()));
    return state;
  }
}
