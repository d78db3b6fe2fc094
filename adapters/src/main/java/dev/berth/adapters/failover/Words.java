package dev.berth.adapters.failover;

import dev.berth.engine.failover.Displaced;
import dev.berth.engine.failover.Eviction;
import dev.berth.engine.failover.WorkloadStatus;
import dev.berth.engine.model.PurgeMode;
import dev.berth.engine.plan.Status;

/** Published spellings, which must outlive any renaming in Java. */
final class Words {
  private Words() {}

  static String of(PurgeMode mode) {
    return switch (mode) {
      case DIRECTLY -> "Directly";
      case GRACEFULLY -> "Gracefully";
      case NEVER -> "Never";
    };
  }

  static String of(Eviction.Cause cause) {
    return switch (cause) {
      case CLUSTER -> "Cluster";
      case APPLICATION -> "Application";
      case GROUP -> "Group";
    };
  }

  static String of(WorkloadStatus.State state) {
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

  static String outcome(Displaced displaced) {
    return displaced.stranded()
        ? "Stranded"
        : displaced.decision().status() == Status.PARTIAL ? "Partial" : "Moved";
  }
}
