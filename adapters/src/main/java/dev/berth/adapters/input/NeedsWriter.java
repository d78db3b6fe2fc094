package dev.berth.adapters.input;

import dev.berth.engine.model.Component;
import dev.berth.engine.model.Expression;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.NodeClaim;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.Toleration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes needs into a binding's spec, in Karmada's form. */
final class NeedsWriter {
  private static final List<String> KEYS = List.of("replicas", "replicaRequirements", "components");

  private final Map<Needs, Map<String, Object>> known = new HashMap<>();

  void write(Needs needs, Map<String, Object> spec) {
    KEYS.forEach(spec::remove);
    spec.putAll(known.computeIfAbsent(needs, NeedsWriter::fields));
  }

  static Map<String, Object> fields(Needs needs) {
    Map<String, Object> fields = new TreeMap<>();
    Trees.setUnlessEmpty(fields, "replicas", needs.replicas());
    if (needs.requirements() != null) {
      fields.put("replicaRequirements", requirements(needs.requirements()));
    }
    Trees.setUnlessEmpty(
        fields, "components", needs.components().stream().map(NeedsWriter::component).toList());
    return fields;
  }

  private static Map<String, Object> component(Component component) {
    Map<String, Object> fields =
        new TreeMap<>(Map.of("name", component.name(), "replicas", component.replicas()));
    Trees.setUnlessEmpty(fields, "replicaRequirements", requirements(component.requirements()));
    return fields;
  }

  static Map<String, Object> requirements(Requirements requirements) {
    Map<String, Object> requests = new TreeMap<>();
    requirements
        .requests()
        .asMap()
        .forEach((name, quantity) -> requests.put(name, quantity.canonical()));
    Map<String, Object> fields = new TreeMap<>();
    Trees.setUnlessEmpty(fields, "resourceRequest", requests);
    Trees.setUnlessEmpty(fields, "nodeClaim", claim(requirements.nodeClaim()));
    Trees.setUnlessEmpty(fields, "priorityClassName", requirements.priorityClassName());
    return fields;
  }

  private static Map<String, Object> claim(NodeClaim claim) {
    Map<String, Object> fields = new TreeMap<>();
    Trees.setUnlessEmpty(fields, "nodeSelector", claim.nodeSelector());
    Trees.setUnlessEmpty(
        fields, "tolerations", claim.tolerations().stream().map(NeedsWriter::toleration).toList());
    if (!claim.terms().isEmpty()) {
      fields.put(
          "hardNodeAffinity",
          Map.of("nodeSelectorTerms", claim.terms().stream().map(NeedsWriter::term).toList()));
    }
    return fields;
  }

  private static Map<String, Object> term(NodeClaim.Term term) {
    Map<String, Object> fields = new TreeMap<>();
    Trees.setUnlessEmpty(
        fields,
        "matchExpressions",
        term.matchExpressions().stream().map(NeedsWriter::expression).toList());
    Trees.setUnlessEmpty(
        fields, "matchFields", term.matchFields().stream().map(NeedsWriter::expression).toList());
    return fields;
  }

  private static Map<String, Object> expression(Expression expression) {
    Map<String, Object> fields =
        new TreeMap<>(
            Map.of("key", expression.key(), "operator", expression.operator().toString()));
    Trees.setUnlessEmpty(fields, "values", expression.values());
    return fields;
  }

  private static Map<String, Object> toleration(Toleration toleration) {
    Map<String, Object> fields = new TreeMap<>();
    Trees.setUnlessEmpty(fields, "key", toleration.key());
    Trees.setUnlessEmpty(fields, "operator", toleration.operator());
    Trees.setUnlessEmpty(fields, "value", toleration.value());
    Trees.setUnlessEmpty(fields, "effect", toleration.effect());
    Trees.set(fields, "tolerationSeconds", toleration.seconds());
    return fields;
  }
}
