package dev.berth.adapters.live;

import dev.berth.adapters.kube.Reply;
import dev.berth.engine.plan.Decision;

/** What the {@code Scheduled} condition is to say, in karmada-scheduler's reasons. */
record Condition(String reason, String message) {
  static final String NO_FIT = "NoClusterFit";
  static final String ERROR = "SchedulerError";
  static final String QUOTA = "QuotaExceeded";
  static final Condition SUCCESS =
      new Condition("Success", "Binding has been scheduled successfully.");

  /** Well below the schema's limit. */
  private static final int LONGEST = 4096;

  Condition {
    message = message.length() > LONGEST ? message.substring(0, LONGEST) : message;
  }

  static Condition of(Decision decision) {
    return switch (decision.status()) {
      case PENDING -> new Condition(reasonFor(decision), decision.reason());
      case PARTIAL -> new Condition(SUCCESS.reason, decision.reason());
      case PLACED, KEPT, SUSPENDED -> SUCCESS;
    };
  }

  private static String reasonFor(Decision pending) {
    return switch (pending.causeType()) {
case OVER_QUOTA -> QUOTA;
case NO_CLUSTERS, NO_ELIGIBLE_CLUSTER, CLOSED_BY_GROUP -> NO_FIT;
case TOO_FEW_DOMAINS, RULE_FAILED, FAULT -> ERROR;
// Karmada checks a spread's room while it selects clusters, where every failure is an error.

      default ->
          pending.workload().placement().spreadConstraints().isEmpty() ? "Unschedulable" : ERROR;
    };
  }

  /** A denial by RBAC is a 403 too, so the reason has to agree. */
  static Condition of(Reply refusal) {
    boolean quota = refusal.code() == 403 && refusal.at("reason").text().equals(QUOTA);
    return new Condition(quota ? QUOTA : ERROR, refusal.message());
  }

  boolean holds() {
    return reason.equals(SUCCESS.reason);
  }
}
