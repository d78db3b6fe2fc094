package dev.berth.engine.plan;

import java.util.List;

/** The verifier refused a plan. This is a fault in Berth, and there is no plan to show. */
public final class InvalidPlanException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public InvalidPlanException(List<String> violations) {
    super(
        "the verifier refused the plan: "
            + String.join("; ", violations.subList(0, Math.min(5, violations.size()))));
  }
}
