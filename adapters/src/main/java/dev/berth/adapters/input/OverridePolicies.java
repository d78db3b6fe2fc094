package dev.berth.adapters.input;

import dev.berth.engine.model.ClusterAffinity;
import dev.berth.engine.model.Workload;
import dev.berth.engine.needs.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/** The rules of OverridePolicies and ClusterOverridePolicies that may change a workload's size. */
final class OverridePolicies {
  /** One of a policy's {@code overrideRules}. */
  record Rule(ClusterAffinity target, List<SizePatch> patches) {}

  private record ParsedPolicy(
      KubeObject object, List<Policy.Selector> selectors, List<Rule> rules) {
    /** 0 if it does not select the workload. */
    int rank(Workload workload) {
      return selectors.stream()
          .filter(each -> each.covers(workload.type(), workload.namespace(), workload.name()))
          .filter(each -> each.labels() == null || each.labels().matches(workload.labels()))
          .mapToInt(Policy.Selector::rank)
          .max()
          .orElse(selectors.isEmpty() ? 1 : 0);
    }
  }

  private final Map<String, List<ParsedPolicy>> byNamespace = new HashMap<>();
  private final Findings findings;

  OverridePolicies(Inventory inventory, Findings findings) {
    this.findings = findings;
    PlacementReader targets = new PlacementReader(new TreeSet<>());
    for (KubeObject policy : inventory.all(Kinds.CLUSTER_OVERRIDE, Kinds.OVERRIDE)) {
      Field spec = findings.readLeniently(policy).key("spec");
      List<Rule> rules =
          rulesOf(spec).stream()
              .filter(rule -> !patchesOf(rule).isEmpty())
              .map(rule -> new Rule(targets.affinity(rule.key("targetCluster")), patchesOf(rule)))
              .toList();
      if (!rules.isEmpty()) {
        List<Policy.Selector> selectors =
            spec.key("resourceSelectors").items(each -> Policy.Selector.read(each, ""));
        byNamespace
            .computeIfAbsent(policy.namespace(), first -> new ArrayList<>())
            .add(new ParsedPolicy(policy, selectors, rules));
      }
    }
  }

  /** A policy without {@code overrideRules} is one rule itself. */
  private static List<Field> rulesOf(Field spec) {
    List<Field> rules = spec.key("overrideRules").items();
    return rules.isEmpty() ? List.of(spec) : rules;
  }

  private static List<SizePatch> patchesOf(Field rule) {
    return rule.at("overriders.plaintext").items().stream()
        .flatMap(each -> SizePatch.of(each).stream())
        .toList();
  }

  /** A spec with only what bears on sizes; empty if nothing does. Other values may be secret. */
  static Map<String, Object> essentials(Field spec) {
    List<Object> rules = new ArrayList<>();
    for (Field rule : rulesOf(spec)) {
      List<Map<String, Object>> patches =
          patchesOf(rule).stream().map(OverridePolicies::tree).toList();
      if (!patches.isEmpty()) {
        Map<String, Object> target = Trees.copy(rule.key("targetCluster").value());
        rules.add(Map.of("targetCluster", target, "overriders", Map.of("plaintext", patches)));
      }
    }
    Object selectors = Objects.requireNonNullElse(spec.key("resourceSelectors").value(), List.of());
    return rules.isEmpty()
        ? Map.of()
        : Map.of("overrideRules", rules, "resourceSelectors", selectors);
  }

  private static Map<String, Object> tree(SizePatch patch) {
    Map<String, Object> tree =
        new TreeMap<>(Map.of("path", patch.pointer(), "operator", patch.operator()));
    Trees.set(tree, "value", patch.value());
    return tree;
  }

  /**
   * The rules for a workload in the order in which Karmada applies them: the cluster-wide policies
   * first, then the less specific selector, then by name. A patch that is not understood is named.
   */
  List<Rule> of(Workload workload, Predicate<SizePatch> understood) {
    if (byNamespace.isEmpty()) {
      return List.of();
    }
    List<ParsedPolicy> policies = new ArrayList<>(byNamespace.getOrDefault("", List.of()));
    if (!workload.namespace().isEmpty()) {
      policies.addAll(byNamespace.getOrDefault(workload.namespace(), List.of()));
    }
    policies.removeIf(policy -> policy.rank(workload) == 0);
    policies.sort(
        Comparator.comparing((ParsedPolicy policy) -> policy.object().namespace())
            .thenComparingInt(policy -> policy.rank(workload))
            .thenComparing(policy -> policy.object().name()));
    List<Rule> rules = new ArrayList<>();
    for (ParsedPolicy policy : policies) {
      for (Rule rule : policy.rules()) {
        List<SizePatch> counted = new ArrayList<>();
        for (SizePatch patch : rule.patches()) {
          if (understood.test(patch)) {
            counted.add(patch);
          } else {
            findings.warn(
                workload,
                "is planned without the change that %s makes to %s, which Berth cannot evaluate"
                    .formatted(policy.object(), patch.pointer()));
          }
        }
        if (!counted.isEmpty()) {
          rules.add(new Rule(rule.target(), counted));
        }
      }
    }
    return rules;
  }
}
