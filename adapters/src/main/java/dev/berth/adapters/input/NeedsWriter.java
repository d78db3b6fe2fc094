package dev.berth.adapters.input;

import dev.berth.engine.model.Component;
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

  KubeObject written(Needs needs, KubeObject binding) {
    Map<String, Object> spec = Trees.copy(binding.at("spec").value());
    KEYS.forEach(spec::remove);
    spec.putAll(known.computeIfAbsent(needs, NeedsWriter::fields));
    return binding.with(spec, "spec");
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
    return Trees.nonEmpty(
        Map.of(
            "resourceRequest", Trees.of(requirements.requests()),
            "nodeClaim", claim(requirements.nodeClaim()),
            "priorityClassName", requirements.priorityClassName()));
  }

  private static Map<String, Object> claim(NodeClaim claim) {
    List<?> terms = claim.terms().stream().map(NeedsWriter::term).toList();
    return Trees.nonEmpty(
        Map.of(
            "nodeSelector", claim.nodeSelector(),
            "tolerations", claim.tolerations().stream().map(NeedsWriter::toleration).toList(),
            "hardNodeAffinity", Trees.nonEmpty(Map.of("nodeSelectorTerms", terms))));
  }

  private static Map<String, Object> term(NodeClaim.Term term) {
    return Trees.nonEmpty(
        Map.of(
            "matchExpressions", Selectors.trees(term.matchExpressions()),
            "matchFields", Selectors.trees(term.matchFields())));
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
