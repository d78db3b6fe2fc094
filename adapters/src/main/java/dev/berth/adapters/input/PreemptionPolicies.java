package dev.berth.adapters.input;

import dev.berth.engine.needs.Field;
import java.util.HashMap;
import java.util.Map;

/** Finds a binding's {@code preemptionPolicy}, which only its PriorityClass holds. */
final class PreemptionPolicies {
  private static final String NEVER = "Never";
  private static final String USUAL = "PreemptLowerPriority";

  private final Map<String, String> byName = new HashMap<>();
  private final Map<Integer, String> byValue = new HashMap<>();

  PreemptionPolicies(Inventory inventory, Findings findings) {
    for (KubeObject priorityClass : inventory.all(Kinds.PRIORITY_CLASS)) {
      Field written = findings.read(priorityClass).key("preemptionPolicy");
      String policy = written.text().isEmpty() ? USUAL : written.text();
      if (!policy.equals(NEVER) && !policy.equals(USUAL)) {
        written.reject("must be " + USUAL + " or " + NEVER);
      }
      byName.put(priorityClass.name(), policy);
      byValue.merge(
          Shape.integer(priorityClass.at("value")),
          policy,
          (one, other) -> one.equals(other) ? one : NEVER);
    }
  }

  /** An exported binding has only its class's value. If classes share that, the milder counts. */
  String of(Binding binding, Field spec) {
    if (byName.isEmpty()) {
      return USUAL;
    }
    if (NEVER.equals(byName.get(spec.at("replicaRequirements.priorityClassName").text()))) {
      return NEVER;
    }
    String named =
        binding.policy() == null
            ? ""
            : binding.policy().at("spec.schedulePriority.priorityClassName").text();
    return byName.getOrDefault(
        named, byValue.getOrDefault(Shape.integer(spec.at("schedulePriority.priority")), USUAL));
  }
}
