package dev.berth.adapters.input;

import dev.berth.engine.model.Report;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.needs.Field;
import java.util.List;
import java.util.Map;

/**
 * Once Karmada has evicted finished work, its binding has no cluster and no report, and looks as if
 * it waited. Only its template's status still says that it is over.
 */
final class FinishedWork {
  private static final String NO_CLUSTER = "(evicted)";

  private FinishedWork() {}

  /** The template's status as {@code aggregatedStatus}; empty unless it has finished. */
  static List<Map<String, Object>> of(KubeObject template) {
    Object status = template.type().runsToCompletion() ? template.at("status").value() : null;
    if (status == null) {
      return List.of();
    }
    Workload reported =
        Workload.builder(new WorkloadId(template.namespace(), template.name()), template.type())
            .reports(List.of(new Report(NO_CLUSTER, true, "", "Unknown", status)))
            .build();
    return reported.finished()
        ? List.of(Map.of("clusterName", NO_CLUSTER, "applied", true, "status", status))
        : List.of();
  }

  /** Whether a binding has been placed, and has nothing left to show for it. */
  private static boolean lost(KubeObject binding) {
    return binding.at("spec.clusters").items().isEmpty()
        && binding.at("status.lastScheduledTime").present()
        && binding.at("status.aggregatedStatus").items().isEmpty();
  }

  /** The binding with its template's ending, if it has no report of its own. */
  static KubeObject noted(KubeObject binding, List<Map<String, Object>> ending) {
    return !ending.isEmpty() && lost(binding)
        ? binding.with(ending, "status", "aggregatedStatus")
        : binding;
  }

  /** The status from which a binding's reports are read. */
  static Field statusOf(Binding binding, Field own) {
    return binding.template() != null && lost(binding.object())
        ? Trees.ignoringFaults(Map.of("aggregatedStatus", of(binding.template())))
        : own;
  }
}
