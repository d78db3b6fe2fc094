package dev.berth.engine.model;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads from a copy's status whether it has ended for good, as each kind's operator says it. */
final class Completion {
  private static final Set<String> OTHER_KINDS =
      Set.of("Pod", "Workflow", "SparkApplication", "JobSet", "PipelineRun", "TaskRun");
  private static final Set<String> LAST_CONDITIONS =
      Set.of("Complete", "Completed", "Succeeded", "Failed", "SuccessCriteriaMet", "FailureTarget");
  private static final Set<String> LAST_PHASES =
      Set.of(
          "succeeded",
          "complete",
          "completed",
          "failed",
          "error",
          "terminated",
          "validationfailed");

  /** Where a Pod or Workflow, Volcano, Spark, Ray and a JobSet keep their phase. */
  private static final List<List<String>> PHASES =
      List.of(
          List.of("phase"),
          List.of("state", "phase"),
          List.of("applicationState", "state"),
          List.of("jobDeploymentStatus"),
          List.of("terminalState"));

  private Completion() {}

  /** A CronJob only starts Jobs, and a Flink session job is a stream. */
  static boolean isExpectedOf(String kind) {
    return OTHER_KINDS.contains(kind)
        || (kind.endsWith("Job") && !kind.endsWith("CronJob") && !kind.equals("FlinkSessionJob"));
  }

  /** Flink also runs batch jobs. */
  static boolean isPossibleFor(String kind) {
    return isExpectedOf(kind) || kind.startsWith("Flink");
  }

  static boolean isShownBy(Report report) {
    if (report.field(List.of("jobStatus", "state")) instanceof String flink) {
      // A stream that stops at a savepoint says the same, and one that has failed is to fail over.
      return flink.equals("FINISHED")
          && !Set.of("SUSPENDED", "UPGRADING")
              .contains(text(report.field(List.of("lifecycleState"))));
    }
    if (report.field(List.of("lifecycleState")) != null) {
      return false;
    }
    return PHASES.stream()
            .anyMatch(
                path -> LAST_PHASES.contains(text(report.field(path)).toLowerCase(Locale.ROOT)))
        || (report.field(List.of("conditions")) instanceof List<?> conditions
            && conditions.stream().anyMatch(Completion::isLast));
  }

  private static boolean isLast(@Nullable Object condition) {
    // YAML reads an unquoted True as a boolean.
    return condition instanceof Map<?, ?> fields
        && LAST_CONDITIONS.contains(text(fields.get("type")))
        && text(fields.get("status")).equalsIgnoreCase("true");
  }

  private static String text(@Nullable Object value) {
    return Objects.toString(value, "");
  }
}
