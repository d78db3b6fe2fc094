package dev.berth.adapters.input;

import dev.berth.engine.model.ClusterAffinity;
import dev.berth.engine.model.ResourceType;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rules of OverridePolicies and ClusterOverridePolicies that may change a workload's size. */
final class OverridePolicies {
  /** One of a policy's {@code overrideRules}. */
  record Rule(ClusterAffinity target, List<SizePatch> patches) {}

  private record ParsedPolicy(Manifest object, List<Policy.Selector> selectors, List<Rule> rules) {
    /** 0 if it does not select the workload. */
    int rank(Workload workload) {
      return selectors.isEmpty()
          ? 1
          : selectors.stream()
              .filter(
                  each ->
                      each.covers(workload.type(), workload.namespace(), workload.name())
                          && (each.labels() == null || each.labels().matches(workload.labels())))
              .mapToInt(Policy.Selector::rank)
              .max()
              .orElse(0);
    }
  }

  private final Map<String, List<ParsedPolicy>> byNamespace = new HashMap<>();
  private final Findings findings;

  OverridePolicies(Inventory inventory, Findings findings) {
    this.findings = findings;
    PlacementReader targets = new PlacementReader(new TreeSet<>());
    for (Manifest policy : inventory.all(Kinds.CLUSTER_OVERRIDE, Kinds.OVERRIDE)) {
      Field spec = findings.readLeniently(policy).key("spec");
      List<Rule> rules =
          rulesOf(spec).stream()
              .filter(rule -> !patchesOf(rule).isEmpty())
              .map(rule -> new Rule(targets.affinity(rule.key("targetCluster")), patchesOf(rule)))
              .toList();
      if (!rules.isEmpty()) {
        byNamespace
            .computeIfAbsent(policy.namespace(), first -> new ArrayList<>())
            .add(
                new ParsedPolicy(
                    policy,
                    spec.key("resourceSelectors").items().stream()
                        .map(OverridePolicies::selector)
                        .toList(),
                    rules));
      }
    }
  }

  private static Policy.Selector selector(Field each) {
    String name = each.key("name").text();
    Field labels = each.key("labelSelector");
    return new Policy.Selector(
        new ResourceType(each.key("apiVersion").text(), each.key("kind").text()),
        each.key("namespace").text(),
        name,
        name.isEmpty() && labels.present() ? Selectors.labels(labels) : null);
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
        rules.add(
            Map.of(
                "targetCluster",
                Trees.copy(rule.key("targetCluster").value()),
                "overriders",
                Map.of("plaintext", patches)));
      }
    }
    return rules.isEmpty()
        ? Map.of()
        : Map.of(
            "overrideRules",
            rules,
            "resourceSelectors",
            Objects.requireNonNullElse(spec.key("resourceSelectors").value(), List.of()));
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
    List<ParsedPolicy> policies =
        Stream.of("", workload.namespace())
            .distinct()
            .flatMap(
                namespace ->
                    byNamespace.getOrDefault(namespace, List.of()).stream()
                        .filter(policy -> policy.rank(workload) > 0)
                        .sorted(
                            Comparator.comparingInt((ParsedPolicy policy) -> policy.rank(workload))
                                .thenComparing(policy -> policy.object().name())))
            .toList();
    List<Rule> rules = new ArrayList<>();
    for (ParsedPolicy policy : policies) {
      for (Rule rule : policy.rules()) {
        Map<Boolean, List<SizePatch>> patches =
            rule.patches().stream().collect(Collectors.partitioningBy(understood));
        patches
            .getOrDefault(false, List.of())
            .forEach(
                patch ->
                    findings.warn(
                        workload.kind(),
                        workload.namespace() + "/" + workload.name(),
                        "is planned without the change that "
                            + policy.object()
                            + " makes to "
                            + patch.pointer()
                            + ", which Berth cannot evaluate"));
        List<SizePatch> counted = patches.getOrDefault(true, List.of());
        if (!counted.isEmpty()) {
          rules.add(new Rule(rule.target(), counted));
        }
      }
    }
    return rules;
  }
}
