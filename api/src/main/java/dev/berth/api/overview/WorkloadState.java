package dev.berth.api.overview;

import dev.berth.engine.plan.Decision;
import java.util.Locale;

/** Where a workload stands. Unlike a status, it does not say whether the last decision was new. */
public enum WorkloadState {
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

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
