package dev.berth.engine.explain;

import dev.berth.engine.verdict.Reason;
import org.jspecify.annotations.Nullable;

/** What a person does so that a rule no longer binds a workload. */
final class Exemptions {
  private Exemptions() {}

  /**
   * Nobody can be exempted from a built-in rule, so its cause in the input is named instead. Null
   * where no change to the input lifts it, or where more room or quota says the same.
   */
  static @Nullable String from(Reason reason) {
    if (!reason.builtIn()) {
      return "exempt it from the rule " + reason.rule();
    }
    return switch (reason.rule()) {
      case "cluster-affinity" -> "remove the clusterAffinity from its policy";
      case "ordered-affinity-terms" -> "remove the clusterAffinities from its policy";
      case "untolerated-taint", "tainted-cluster-does-not-grow" ->
          "have its policy tolerate the clusters' taints";
      case "spread-constraint" -> "remove the spreadConstraints from its policy";
      case "spread-needs-topology" -> "give each cluster the field or label that it spreads by";
      case "static-weights" -> "remove the staticWeightList from its policy";
      case "workload-affinity" -> "take it out of its affinity group";
      case "workload-anti-affinity" -> "take it out of its anti-affinity group";
      case "gang" -> "take it out of its gang";
      case "api-enablement" -> "install its API on the clusters that lack it";
      case "cluster-not-ready", "unready-cluster-does-not-grow" ->
          "bring back the clusters that are not ready";
      case "toleration-over" -> "remove the tolerationSeconds from its policy";
      case "data-stays" ->
          "annotate it with berth.dev/movable: \"true\" if its data may stay behind";
      case "undispatched-copy-stays", "no-move-without-dispatch" -> "resume its dispatching";
      case "scale-up-lowers-no-cluster" -> "request a reschedule with a WorkloadRebalancer";
      default -> null;
    };
  }
}
