package dev.berth.adapters.input;

import dev.berth.engine.model.Expression;
import dev.berth.engine.model.LabelSelector;
import dev.berth.engine.model.ResourceType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the policy for a template without trying them all. Each selector is filed under its name,
 * or else under the label that the fewest other selectors ask for.
 */
final class PolicyIndex {
  private static final Comparator<Entry> PRECEDENCE =
      Comparator.comparing((Entry entry) -> !entry.policy().namespaced())
          .thenComparingLong(entry -> -(long) entry.policy().priority())
          .thenComparingInt(entry -> -entry.selector().rank())
          .thenComparing(entry -> entry.policy().object().name());

  /** A name, a label with its value, a label with any value, or anything at all. */
  private record Handle(@Nullable String name, @Nullable String label, @Nullable String value) {
    static final Handle ANYTHING = new Handle(null, null, null);
  }

  private record Key(ResourceType type, String namespace, Handle handle) {}

  private record Entry(Policy policy, Policy.Selector selector) {}

  /** Its entries best first, and those among them whose policy has yet to match anything. */
  private record Shelf(List<Entry> entries, List<Entry> unmatched) {}

  private final Map<Key, Shelf> shelves = new HashMap<>();
  private final Set<Policy> matched = Collections.newSetFromMap(new IdentityHashMap<>());

  PolicyIndex(List<Policy> policies) {
    List<Entry> entries = new ArrayList<>();
    policies.forEach(
        policy -> policy.selectors().forEach(selector -> entries.add(new Entry(policy, selector))));
    entries.sort(PRECEDENCE);
    Map<Handle, Integer> demand = new HashMap<>();
    entries.forEach(
        entry ->
            filings(entry.selector())
                .forEach(
                    filing -> filing.forEach(handle -> demand.merge(handle, 1, Integer::sum))));
    for (Entry entry : entries) {
      Policy.Selector selector = entry.selector();
      List<Handle> rarest =
          filings(selector).stream()
              .min(
                  Comparator.comparingLong(
                      filing ->
                          filing.stream()
                              .mapToLong(handle -> demand.getOrDefault(handle, 0))
                              .sum()))
              .orElse(List.of(Handle.ANYTHING));
      for (Handle handle : rarest) {
        Shelf shelf =
            shelves.computeIfAbsent(
                new Key(selector.type(), selector.namespace(), handle),
                first -> new Shelf(new ArrayList<>(1), new ArrayList<>(1)));
        shelf.entries().add(entry);
        shelf.unmatched().add(entry);
      }
    }
  }

  /** The ways to file a selector. In each, a template that it matches has one of the handles. */
  private static List<List<Handle>> filings(Policy.Selector selector) {
    List<List<Handle>> filings = new ArrayList<>();
    LabelSelector labels = selector.labels();
    if (!selector.name().isEmpty()) {
      filings.add(List.of(new Handle(selector.name(), null, null)));
    } else if (labels != null) {
      labels
          .matchLabels()
          .forEach((key, value) -> filings.add(List.of(new Handle(null, key, value))));
      for (Expression each : labels.matchExpressions()) {
        if (each.operator() == Expression.Operator.IN) {
          filings.add(
              each.values().stream().map(value -> new Handle(null, each.key(), value)).toList());
        } else if (each.operator() == Expression.Operator.EXISTS) {
          filings.add(List.of(new Handle(null, each.key(), null)));
        }
      }
    }
    return filings;
  }

  /**
   * A namespaced policy wins, then the higher priority, the more specific selector, the first name.
   */
  @Nullable Policy best(Manifest template, Map<String, String> labels) {
    List<Handle> handles =
        new ArrayList<>(List.of(Handle.ANYTHING, new Handle(template.name(), null, null)));
    labels.forEach(
        (key, value) ->
            handles.addAll(List.of(new Handle(null, key, value), new Handle(null, key, null))));
    Entry best = null;
    for (Shelf shelf : shelves(template.type(), template.namespace(), handles)) {
      shelf
          .unmatched()
          .removeIf(
              entry ->
                  matched.contains(entry.policy())
                      || (entry.selector().matches(template, labels)
                          && matched.add(entry.policy())));
      for (Entry entry : shelf.entries()) {
        if (entry.selector().matches(template, labels)) {
          best = best == null || PRECEDENCE.compare(entry, best) < 0 ? entry : best;
          break;
        }
      }
    }
    return best == null ? null : best.policy();
  }

  /** The policies that select an object by its name, best first. */
  List<Policy> naming(ResourceType type, String namespace, String name) {
    List<Policy> policies =
        shelves(type, namespace, List.of(new Handle(name, null, null))).stream()
            .flatMap(shelf -> shelf.entries().stream())
            .sorted(PRECEDENCE)
            .map(Entry::policy)
            .toList();
    matched.addAll(policies);
    return policies;
  }

  void markMatched(Policy policy) {
    matched.add(policy);
  }

  /** Whether it has matched anything so far, even if another policy won. */
  boolean hasMatched(Policy policy) {
    return matched.contains(policy);
  }

  private List<Shelf> shelves(ResourceType type, String namespace, List<Handle> handles) {
    List<Shelf> found = new ArrayList<>();
    for (String reach : namespace.isEmpty() ? List.of("") : List.of(namespace, "")) {
      for (Handle handle : handles) {
        Shelf shelf = shelves.get(new Key(type, reach, handle));
        if (shelf != null) {
          found.add(shelf);
        }
      }
    }
    return found;
  }
}
