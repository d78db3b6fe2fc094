package dev.berth.engine.model;

import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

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
    if (report.field("jobStatus", "state") instanceof String flink) {
      // A stream that stops at a savepoint says the same, and one that has failed is to fail over.
      return flink.equals("FINISHED")
          && !Set.of("SUSPENDED", "UPGRADING").contains(report.text("lifecycleState"));
    }
    if (report.field("lifecycleState") != null) {
      return false;
    }
    // Where a Pod or Workflow, Volcano, Spark, Ray and a JobSet keep their phase.
    Stream<String> phases =
        Stream.of(
            report.text("phase"),
            report.text("state", "phase"),
            report.text("applicationState", "state"),
            report.text("jobDeploymentStatus"),
            report.text("terminalState"));
    return phases.anyMatch(phase -> LAST_PHASES.contains(phase.toLowerCase(Locale.ROOT)))
        || report.hasCondition(LAST_CONDITIONS);
  }
}
