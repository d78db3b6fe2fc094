package dev.berth.engine.failover;

import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What becomes of a workload that has to leave some of its clusters.
 *
 * @param evictions none if an earlier eviction only awaits its replacement, or it follows its pods
 * @param decision pending, with the reason and the clusters that it had, if it is stranded
 * @param state what its new copy is given, by label name
 * @param warnings what stays behind, and why its state will not arrive, a sentence each
 */
public record Displaced(
    List<Eviction> evictions, Decision decision, Map<String, String> state, List<String> warnings) {
  public Displaced {
    evictions = List.copyOf(evictions);
    state = Collections.unmodifiableMap(new TreeMap<>(state));
    warnings = List.copyOf(warnings);
  }

  public Workload workload() {
    return decision.workload();
  }

  /** Whether it has nowhere to go, or may not go. */
  public boolean stranded() {
    return decision.status() == Status.PENDING;
  }
}
