package dev.berth.adapters.saved;

import java.util.List;
import java.util.Map;

/**
 * What changes on a binding besides its clusters. Its components are fields of the saved plan.
 *
 * @param fromTerm the {@code clusterAffinities} term in use before the plan; empty for none
 * @param evictions the entries of {@code gracefulEvictionTasks} that a failover gives it, or that
 *     carry its state
 */
public record BindingDetails(String fromTerm, String toTerm, List<Map<String, Object>> evictions) {
  static final BindingDetails NONE = new BindingDetails("", "", List.of());

  public BindingDetails {
    evictions = List.copyOf(evictions);
  }
}
