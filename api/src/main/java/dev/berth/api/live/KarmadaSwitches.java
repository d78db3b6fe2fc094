package dev.berth.api.live;

import static dev.berth.api.cli.CommandException.require;

import java.util.List;
import java.util.Set;

/** Refuses the gates and plugins under which karmada-scheduler would place work otherwise. */
final class KarmadaSwitches {
  /** Berth always does what these switch on. */
  private static final Set<String> PLACEMENT_GATES =
      Set.of(
          "AllAlpha",
          "AllBeta",
          "CustomizedClusterResourceModeling",
          "MultiplePodTemplatesScheduling",
          "PriorityBasedScheduling",
          "SchedulingOvercommitProtection",
          "WorkloadAffinity");

  /** The scheduler accepts these, and only other components or its log heed them. */
  private static final Set<String> OTHER_GATES =
      Set.of(
          "ContextualLogging",
          "ControllerPriorityQueue",
          "Failover",
          "FederatedQuotaEnforcement",
          "GracefulEviction",
          "LoggingAlphaOptions",
          "LoggingBetaOptions",
          "MultiClusterService",
          "PolicyPreemption",
          "PropagateDeps",
          "ResourceQuotaEstimate",
          "StatefulFailoverInjection");

  private static final Set<String> PLUGINS =
      Set.of(
          "*",
          "APIEnablement",
          "ClusterAffinity",
          "ClusterEviction",
          "ClusterLocality",
          "SpreadConstraint",
          "TaintToleration",
          "WorkloadAffinity",
          "WorkloadAntiAffinity");

  private KarmadaSwitches() {}

  static void checkGate(String setting) {
    if (setting.isBlank()) {
      return;
    }
    String[] parts = setting.split("=", 2);
    String gate = parts[0].strip();
    String value = parts.length == 2 ? parts[1].strip() : "";
    String flag = "--feature-gates " + setting;
    boolean on = value.matches("(?i)true|t|1");
    require(on || value.matches("(?i)false|f|0"), flag + " is not GATE=true or GATE=false");
    require(
        PLACEMENT_GATES.contains(gate) || OTHER_GATES.contains(gate),
        flag + " names no gate that Berth knows");
    require(
        on || !PLACEMENT_GATES.contains(gate),
        flag
            + " would change placement, and Berth has that gate always on; remove it, and change the rules instead");
  }

  static void checkPlugins(List<String> plugins) {
    require(
        plugins.contains("*") && PLUGINS.containsAll(plugins),
        "--plugins "
            + String.join(",", plugins)
            + " would change placement, and Berth has rules in place of plugins; remove it, and change the rules instead");
  }
}
