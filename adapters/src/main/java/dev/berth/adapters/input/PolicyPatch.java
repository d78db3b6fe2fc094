package dev.berth.adapters.input;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.berth.engine.migration.Migration;
import dev.berth.engine.model.ClusterAffinity;
import dev.berth.engine.model.Expression;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.WorkloadId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * A JSON merge patch, which Kustomize takes too, that gives a policy new weights.
 *
 * @param kind a policy's, or a binding's where the input does not say which policy owns it
 */
public record PolicyPatch(
    String kind, String namespace, String name, Placement before, Placement after) {
  private static final String POLICY = "propagationpolicy.karmada.io/name";
  private static final String CLUSTER_POLICY = "clusterpropagationpolicy.karmada.io/name";

  /** One patch for each policy that a wave of a migration reweighs, in name order. */
  public static List<PolicyPatch> of(Migration.Milestone wave, Snapshot snapshot) {
    Map<List<String>, PolicyPatch> patches = new HashMap<>();
    for (Migration.Reweighting change : wave.weights()) {
      for (WorkloadId workload : change.workloads()) {
        List<String> owner = owner(snapshot.source(workload));
        patches.putIfAbsent(
            owner,
            new PolicyPatch(
                owner.get(0), owner.get(1), owner.get(2), change.before(), change.after()));
      }
    }
    return patches.values().stream()
        .sorted(
            Comparator.comparing(PolicyPatch::kind)
                .thenComparing(PolicyPatch::namespace)
                .thenComparing(PolicyPatch::name))
        .toList();
  }

  private static List<String> owner(Binding binding) {
    Manifest object = binding.object();
    if (!object.annotation(POLICY).isEmpty()) {
      return List.of(Kinds.POLICY.kind(), object.namespace(), object.annotation(POLICY));
    }
    return object.annotation(CLUSTER_POLICY).isEmpty()
        ? List.of(object.kind(), object.namespace(), object.name())
        : List.of(Kinds.CLUSTER_POLICY.kind(), "", object.annotation(CLUSTER_POLICY));
  }

  /** Whether it patches a binding, for want of a policy. */
  public boolean orphan() {
    return !kind.endsWith(Kinds.POLICY.kind());
  }

  /** What it patches, such as {@code PropagationPolicy shop/web}. */
  public String target() {
    return kind + " " + (namespace.isEmpty() ? name : namespace + "/" + name);
  }

  /** A name that is safe in any folder, and that no other patch of its wave has. */
  public String fileName() {
    String qualified =
        kind.toLowerCase(Locale.ROOT) + "_" + (namespace.isEmpty() ? "" : namespace + "_") + name;
    String safe = qualified.replaceAll("[^a-z0-9._-]", "-");
    return (safe.equals(qualified) && safe.length() <= 200
            ? safe
            : safe.substring(0, Math.min(200, safe.length()))
                + "_"
                + Integer.toHexString(qualified.hashCode()))
        + ".yaml";
  }

  @JsonValue
  public Map<String, Object> tree() {
    Map<String, Object> metadata = new TreeMap<>(Map.of("name", name));
    Trees.setUnlessEmpty(metadata, "namespace", namespace);
    List<Map<String, Object>> weights =
        after.staticWeights().stream()
            .map(
                each ->
                    Map.<String, Object>of(
                        "targetCluster", affinity(each.target()), "weight", each.weight()))
            .toList();
    Map<String, Object> placement = new TreeMap<>();
    placement.put(
        "replicaScheduling",
        Map.of(
            "replicaSchedulingType",
            "Divided",
            "replicaDivisionPreference",
            "Weighted",
            "weightPreference",
            Map.of("staticWeightList", weights)));
    if (!after.affinity().equals(before.affinity())) {
      placement.put("clusterAffinity", Map.of("clusterNames", after.affinity().clusterNames()));
    }
    return Map.of(
        "apiVersion",
        (orphan() ? Kinds.BINDING : Kinds.POLICY).apiVersion(),
        "kind",
        kind,
        "metadata",
        metadata,
        "spec",
        Map.of("placement", placement));
  }

  private static Map<String, Object> affinity(ClusterAffinity affinity) {
    Map<String, Object> labels = new TreeMap<>();
    Trees.setUnlessEmpty(labels, "matchLabels", affinity.labelSelector().matchLabels());
    Trees.setUnlessEmpty(
        labels, "matchExpressions", expressions(affinity.labelSelector().matchExpressions()));
    Map<String, Object> fields = new TreeMap<>();
    Trees.setUnlessEmpty(fields, "matchExpressions", expressions(affinity.fieldSelector()));
    Map<String, Object> tree = new TreeMap<>();
    Trees.setUnlessEmpty(tree, "clusterNames", affinity.clusterNames());
    Trees.setUnlessEmpty(tree, "exclude", affinity.exclude());
    Trees.setUnlessEmpty(tree, "labelSelector", labels);
    Trees.setUnlessEmpty(tree, "fieldSelector", fields);
    return tree;
  }

  private static List<Map<String, Object>> expressions(List<Expression> expressions) {
    List<Map<String, Object>> trees = new ArrayList<>();
    for (Expression each : expressions) {
      String operator =
          switch (each.operator()) {
            case IN -> "In";
            case NOT_IN -> "NotIn";
            case EXISTS -> "Exists";
            case DOES_NOT_EXIST -> "DoesNotExist";
            case GT -> "Gt";
            case LT -> "Lt";
          };
      Map<String, Object> tree = new TreeMap<>(Map.of("key", each.key(), "operator", operator));
      Trees.setUnlessEmpty(tree, "values", each.values());
      trees.add(tree);
    }
    return trees;
  }
}
