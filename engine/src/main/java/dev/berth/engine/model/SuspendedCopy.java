package dev.berth.engine.model;

import java.util.List;
import java.util.Map;

/** Reads from a copy's status whether it is suspended, as each kind's operator says it. */
final class SuspendedCopy {
  /** Where a RayJob, a RayCluster, Spark and Flink say so. Other kinds have a condition. */
  private static final List<List<String>> STATES =
      List.of(
          List.of("jobDeploymentStatus"),
          List.of("state"),
          List.of("applicationState", "state"),
          List.of("lifecycleState"));

  private SuspendedCopy() {}

  static boolean isShownBy(Report report) {
    return STATES.stream()
            .anyMatch(path -> "suspended".equalsIgnoreCase(String.valueOf(report.field(path))))
        || (report.field(List.of("conditions")) instanceof List<?> conditions
            && conditions.stream()
                .anyMatch(
                    each ->
                        each instanceof Map<?, ?> fields
                            && "Suspended".equals(fields.get("type"))
                            && "true".equalsIgnoreCase(String.valueOf(fields.get("status")))));
  }
}
