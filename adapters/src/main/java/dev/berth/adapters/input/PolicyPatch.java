package dev.berth.adapters.input;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.berth.engine.migration.Migration;
import dev.berth.engine.model.ClusterAffinity;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.WorkloadId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * A JSON merge patch, which Kustomize takes too, that gives a policy new weights.
 *
 * @param target a policy, or a binding where the input does not say which policy owns it
 */
public record PolicyPatch(ObjectKey target, Placement before, Placement after) {
  /** One patch for each policy that a wave of a migration reweighs, in name order. */
  public static List<PolicyPatch> of(Migration.Milestone wave, Snapshot snapshot) {
    Map<ObjectKey, PolicyPatch> patches = new TreeMap<>();
    for (Migration.Reweighting change : wave.weights()) {
      for (WorkloadId workload : change.workloads()) {
        KubeObject binding = snapshot.source(workload).object();
        ObjectKey owner = Objects.requireNonNullElse(Ownership.claimOn(binding), binding.key());
        patches.putIfAbsent(owner, new PolicyPatch(owner, change.before(), change.after()));
      }
    }
    return List.copyOf(patches.values());
  }

  /** Whether it patches a binding, for want of a policy. */
  public boolean orphan() {
    return target.role() != ObjectKey.Role.POLICY;
  }

  /** A name that is safe in any folder, and that no other patch of its wave has. */
  public String fileName() {
    String namespace = target.namespace().isEmpty() ? "" : target.namespace() + "_";
    String qualified = target.kind().toLowerCase(Locale.ROOT) + "_" + namespace + target.name();
    String safe =
        qualified.substring(0, Math.min(200, qualified.length())).replaceAll("[^a-z0-9._-]", "-");
    String hash = safe.equals(qualified) ? "" : "_" + Integer.toHexString(qualified.hashCode());
    return safe + hash + ".yaml";
  }

  @JsonValue
  public Map<String, Object> tree() {
    List<?> weights =
        after.staticWeights().stream()
            .map(each -> Map.of("targetCluster", affinity(each.target()), "weight", each.weight()))
            .toList();
    Map<String, Object> placement = new TreeMap<>();
    placement.put(
        "replicaScheduling",
        Map.of(
            "replicaSchedulingType", "Divided",
            "replicaDivisionPreference", "Weighted",
            "weightPreference", Map.of("staticWeightList", weights)));
    if (!after.affinity().equals(before.affinity())) {
      placement.put("clusterAffinity", Map.of("clusterNames", after.affinity().clusterNames()));
    }
    return Map.of(
        "apiVersion", (orphan() ? Kinds.BINDING : Kinds.POLICY).apiVersion(),
        "kind", target.kind(),
        "metadata", Trees.nonEmpty(Map.of("name", target.name(), "namespace", target.namespace())),
        "spec", Map.of("placement", placement));
  }

  private static Map<String, Object> affinity(ClusterAffinity affinity) {
    Map<String, Object> labels =
        Map.of(
            "matchLabels", affinity.labelSelector().matchLabels(),
            "matchExpressions", Selectors.trees(affinity.labelSelector().matchExpressions()));
    Map<String, Object> fields =
        Map.of("matchExpressions", Selectors.trees(affinity.fieldSelector()));
    return Trees.nonEmpty(
        Map.of(
            "clusterNames", affinity.clusterNames(),
            "exclude", affinity.exclude(),
            "labelSelector", Trees.nonEmpty(labels),
            "fieldSelector", Trees.nonEmpty(fields)));
  }
}
