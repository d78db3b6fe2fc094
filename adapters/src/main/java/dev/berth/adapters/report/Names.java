package dev.berth.adapters.report;

import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.Status;

/** The published spellings of the plan's enums, which must outlive any renaming in Java. */
public final class Names {
  private Names() {}

  public static String of(Status status) {
    return switch (status) {
      case PLACED -> "Placed";
      case KEPT -> "Kept";
      case PARTIAL -> "Partial";
      case PENDING -> "Pending";
      case SUSPENDED -> "Suspended";
    };
  }

  public static String of(Ending ending) {
    return switch (ending) {
      case COMPLETE -> "Complete";
      case TIME_LIMIT -> "TimeLimit";
      case INTERRUPTED -> "Interrupted";
    };
  }
}
