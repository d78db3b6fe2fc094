package dev.berth.adapters.report;

import dev.berth.engine.failover.Eviction;
import dev.berth.engine.failover.WorkloadStatus;
import dev.berth.engine.model.PurgeMode;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.Status;

/** The published spellings of the engine's enums, which must outlive any renaming in Java. */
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

  public static String of(PurgeMode mode) {
    return switch (mode) {
      case DIRECTLY -> "Directly";
      case GRACEFULLY -> "Gracefully";
      case NEVER -> "Never";
    };
  }

  public static String of(Eviction.Cause cause) {
    return switch (cause) {
      case CLUSTER -> "Cluster";
      case APPLICATION -> "Application";
      case GROUP -> "Group";
    };
  }

  public static String of(WorkloadStatus.State state) {
    return switch (state) {
      case FAILED -> "Failed";
      case UNHEALTHY -> "Unhealthy";
      case SKIPPED -> "Skipped";
      case WAITING -> "Waiting";
      case PLANNED -> "Planned";
      case LEAVING -> "Leaving";
      case READY -> "Ready";
      case UNUSED -> "Unused";
    };
  }
}
