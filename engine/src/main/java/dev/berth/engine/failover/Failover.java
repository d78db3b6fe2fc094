package dev.berth.engine.failover;

import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rebalance.BadOperationException;

/** Works out who is evicted, and places them all jointly. Nothing else changes. */
public final class Failover {
  private Failover() {}

  static void requireVerified(PlanOptions options) {
    if (options.solver().baseline()) {
      throw new BadOperationException(
          "the karmada solver is only a baseline for plan: its answers are not verified");
    }
  }
}
