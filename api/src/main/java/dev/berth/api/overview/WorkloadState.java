package dev.berth.api.overview;

import dev.berth.adapters.report.KebabCased;
import dev.berth.engine.plan.Decision;

/** Where a workload stands. Unlike a status, it does not say whether the last decision was new. */
public enum WorkloadState implements KebabCased {
  PLACED,
  /** Placed, but in breach of a rule. */
  ADRIFT,
  PARTIAL,
  PENDING,
  SUSPENDED;

  static WorkloadState of(Decision decision) {
    return switch (decision.status()) {
      case PLACED, KEPT -> decision.drift().isEmpty() ? PLACED : ADRIFT;
      case PARTIAL -> PARTIAL;
      case PENDING -> PENDING;
      case SUSPENDED -> SUSPENDED;
    };
  }
}
