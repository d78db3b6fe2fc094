package dev.berth.adapters.input;

import dev.berth.engine.model.ResourceType;
import dev.berth.engine.needs.Field;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Copies what a policy decides into a binding. */
final class PolicyFields {
  private static final List<String> VERBATIM =
      List.of(
          "placement",
          "schedulerName",
          "failover",
          "propagateDeps",
          "conflictResolution",
          "preserveResourcesOnDeletion");
  private static final Map<String, Long> SYSTEM_PRIORITIES =
      Map.of("system-cluster-critical", 2_000_000_000L, "system-node-critical", 2_000_001_000L);

  private final Inventory inventory;
  private final Findings findings;

  PolicyFields(Inventory inventory, Findings findings) {
    this.inventory = inventory;
    this.findings = findings;
  }

  /**
   * The binding under the policy. Null for a new one that Karmada would not make, because the
   * policy names something that is missing. An export shows that Karmada has what it lacks.
   */
  @Nullable Binding apply(Policy policy, Binding binding) {
    Map<String, Object> tree = Trees.copy(binding.object().tree());
    Map<String, Object> spec = Trees.edit(tree, "spec");
    boolean isNew = !spec.containsKey("placement");
    boolean prioritized = binding.id().namespace().isEmpty() || prioritize(policy, spec, isNew);
    if (isNew && !(overridesExist(policy) && prioritized)) {
      return null;
    }
    VERBATIM.forEach(key -> Trees.set(spec, key, policy.spec().key(key).value()));
    Map<String, Object> suspension = Trees.copy(spec.get("suspension"));
    suspension.keySet().retainAll(Set.of("scheduling"));
    suspension.putAll(Trees.copy(policy.spec().key("suspension").value()));
    Trees.setUnlessEmpty(spec, "suspension", suspension);
    Ownership.claim(policy, Trees.edit(tree, "metadata"));
    return new Binding(
        binding.object().withTree(tree), binding.exported(), binding.template(), policy.object());
  }

  /** The binding with the groups that its placement and its template's labels put it in. */
  Binding group(Binding binding) {
    Field spec = binding.object().at("spec");
    if (!spec.at("placement.workloadAffinity").present()
        && !spec.key("workloadAffinityGroups").present()) {
      return binding;
    }
    Map<String, Object> groups = new TreeMap<>();
    boolean namespaced = !binding.id().namespace().isEmpty();
    for (String kind : namespaced ? List.of("affinity", "antiAffinity") : List.<String>of()) {
      String key = spec.at("placement.workloadAffinity").key(kind).key("groupByLabelKey").text();
      String field = kind + "Group";
      if (!key.isEmpty()) {
        Trees.setUnlessEmpty(groups, field, groupBy(key, binding));
      } else if (binding.policy() == null) {
        Trees.set(groups, field, spec.key("workloadAffinityGroups").key(field).value());
      }
    }
    return binding.with(
        binding.object().with(groups.isEmpty() ? null : groups, "spec", "workloadAffinityGroups"));
  }

  private String groupBy(String key, Binding binding) {
    Field label =
        TemplateMetadata.of(binding, binding.object().at("metadata.annotations"))
            .key("labels")
            .key(key);
    if (label.present()) {
      return key + "=" + label.text();
    }
    if (binding.template() != null) {
      findings.warn(
          binding.template(),
          "has no label " + key + " in metadata.labels, so workloadAffinity puts it in no group");
      return "";
    }
    for (Field known : binding.object().at("spec.workloadAffinityGroups").entries()) {
      if (known.text().startsWith(key + "=")) {
        return known.text();
      }
    }
    findings.warn(
        binding.object(), "is in no group by " + key + ", since its manifest is not in the input");
    return "";
  }

  private boolean prioritize(Policy policy, Map<String, Object> spec, boolean isNew) {
    String name = policy.spec().at("schedulePriority.priorityClassName").text();
    if (name.isEmpty()) {
      spec.remove("schedulePriority");
      return true;
    }
    KubeObject found = inventory.find(Kinds.PRIORITY_CLASS, "", name);
    Long priority = SYSTEM_PRIORITIES.get(name);
    if (found != null) {
      priority = (long) Shape.integer(findings.read(found).key("value").required());
    }
    if (priority == null) {
      String outcome =
          isNew ? "what it selects gets no binding" : "its bindings keep their priority";
      findings.warn(
          policy.object(), "the PriorityClass " + name + " is not in the input, so " + outcome);
      return false;
    }
    spec.put("schedulePriority", Map.of("priority", priority));
    return true;
  }

  private boolean overridesExist(Policy policy) {
    ResourceType type = policy.namespaced() ? Kinds.OVERRIDE : Kinds.CLUSTER_OVERRIDE;
    for (String name : policy.spec().key("dependentOverrides").texts()) {
      if (inventory.find(type, policy.object().namespace(), name) == null) {
        findings.warn(
            policy.object(),
            "waits for the %s %s, which is not in the input, so what it selects gets no binding"
                .formatted(type.kind(), name));
        return false;
      }
    }
    return true;
  }
}
