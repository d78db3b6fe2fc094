package dev.berth.adapters.binding;

import dev.berth.engine.plan.Decision;

/** What the {@code Scheduled} condition is to say, in karmada-scheduler's reasons. */
public record ScheduledCondition(String reason, String message) {
  public static final String NO_FIT = "NoClusterFit";
  public static final String ERROR = "SchedulerError";
  public static final String QUOTA = "QuotaExceeded";
  private static final ScheduledCondition SUCCESS =
      new ScheduledCondition("Success", "Binding has been scheduled successfully.");

  /** Well below the schema's limit. */
  private static final int LONGEST = 4096;

  public ScheduledCondition {
    message = message.length() > LONGEST ? message.substring(0, LONGEST) : message;
  }

  public static ScheduledCondition of(Decision decision) {
    return switch (decision.status()) {
      case PENDING -> new ScheduledCondition(reasonFor(decision), decision.reason());
      case PARTIAL -> new ScheduledCondition(SUCCESS.reason, decision.reason());
      case PLACED, KEPT, SUSPENDED -> SUCCESS;
    };
  }

  private static String reasonFor(Decision pending) {
    return switch (pending.causeType()) {
      case OVER_QUOTA -> QUOTA;
      case NO_CLUSTERS, NO_ELIGIBLE_CLUSTER, CLOSED_BY_GROUP -> NO_FIT;
      case GANG_INCOMPLETE, GANG_DOES_NOT_FIT, LATER_WAVE -> "Unschedulable";
      case TOO_FEW_DOMAINS, RULE_FAILED, FAULT -> ERROR;
      // Karmada checks a spread's room while it selects clusters, where every failure is an error.

      default ->
          pending.workload().placement().spreadConstraints().isEmpty() ? "Unschedulable" : ERROR;
    };
  }

  public boolean holds() {
    return reason.equals(SUCCESS.reason);
  }
}
