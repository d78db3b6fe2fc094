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
  private static final Comparator<IndexedSelector> PRECEDENCE =
      Comparator.comparing((IndexedSelector entry) -> !entry.policy().namespaced())
          .thenComparingLong(entry -> -(long) entry.policy().priority())
          .thenComparingInt(entry -> -entry.selector().rank())
          .thenComparing(entry -> entry.policy().object().name());

  /** A name, a label with its value, a label with any value, or anything at all. */
  private record IndexTerm(@Nullable String name, @Nullable String label, @Nullable String value) {
    static final IndexTerm ANYTHING = new IndexTerm(null, null, null);
  }

  private record BucketKey(ResourceType type, String namespace, IndexTerm term) {}

  private record IndexedSelector(Policy policy, Policy.Selector selector) {}

  /** Its entries best first, and those among them whose policy has yet to match anything. */
  private record Bucket(List<IndexedSelector> entries, List<IndexedSelector> unmatched) {}

  private final Map<BucketKey, Bucket> buckets = new HashMap<>();
  private final Set<Policy> matched = Collections.newSetFromMap(new IdentityHashMap<>());

  PolicyIndex(List<Policy> policies) {
    List<IndexedSelector> entries = new ArrayList<>();
    Map<IndexTerm, Integer> demand = new HashMap<>();
    for (Policy policy : policies) {
      for (Policy.Selector selector : policy.selectors()) {
        entries.add(new IndexedSelector(policy, selector));
        indexTerms(selector)
            .forEach(way -> way.forEach(term -> demand.merge(term, 1, Integer::sum)));
      }
    }
    entries.sort(PRECEDENCE);
    Comparator<List<IndexTerm>> byDemand =
        Comparator.comparingLong(way -> way.stream().mapToLong(demand::get).sum());
    for (IndexedSelector entry : entries) {
      Policy.Selector selector = entry.selector();
      List<IndexTerm> rarest =
          indexTerms(selector).stream().min(byDemand).orElse(List.of(IndexTerm.ANYTHING));
      for (IndexTerm term : rarest) {
        Bucket bucket =
            buckets.computeIfAbsent(
                new BucketKey(selector.type(), selector.namespace(), term),
                first -> new Bucket(new ArrayList<>(1), new ArrayList<>(1)));
        bucket.entries().add(entry);
        bucket.unmatched().add(entry);
      }
    }
  }

  /** The ways to file a selector. In each, a template that it matches has one of the handles. */
  private static List<List<IndexTerm>> indexTerms(Policy.Selector selector) {
    List<List<IndexTerm>> indexTerms = new ArrayList<>();
    LabelSelector labels = selector.labels();
    if (!selector.name().isEmpty()) {
      indexTerms.add(List.of(new IndexTerm(selector.name(), null, null)));
    } else if (labels != null) {
      labels
          .matchLabels()
          .forEach((key, value) -> indexTerms.add(List.of(new IndexTerm(null, key, value))));
      for (Expression each : labels.matchExpressions()) {
        if (each.operator() == Expression.Operator.IN) {
          indexTerms.add(
              each.values().stream().map(value -> new IndexTerm(null, each.key(), value)).toList());
        } else if (each.operator() == Expression.Operator.EXISTS) {
          indexTerms.add(List.of(new IndexTerm(null, each.key(), null)));
        }
      }
    }
    return indexTerms;
  }

  /**
   * A namespaced policy wins, then the higher priority, the more specific selector, the first name.
   */
  @Nullable Policy best(KubeObject template, Map<String, String> labels) {
    List<IndexTerm> terms =
        new ArrayList<>(List.of(IndexTerm.ANYTHING, new IndexTerm(template.name(), null, null)));
    labels.forEach(
        (key, value) ->
            terms.addAll(List.of(new IndexTerm(null, key, value), new IndexTerm(null, key, null))));
    IndexedSelector best = null;
    for (Bucket bucket : buckets(template.type(), template.namespace(), terms)) {
      bucket
          .unmatched()
          .removeIf(
              entry ->
                  matched.contains(entry.policy())
                      || (entry.selector().matches(template, labels)
                          && matched.add(entry.policy())));
      for (IndexedSelector entry : bucket.entries()) {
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
        buckets(type, namespace, List.of(new IndexTerm(name, null, null))).stream()
            .flatMap(bucket -> bucket.entries().stream())
            .sorted(PRECEDENCE)
            .map(IndexedSelector::policy)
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

  private List<Bucket> buckets(ResourceType type, String namespace, List<IndexTerm> terms) {
    List<Bucket> found = new ArrayList<>();
    for (String reach : namespace.isEmpty() ? List.of("") : List.of(namespace, "")) {
      for (IndexTerm term : terms) {
        Bucket bucket = buckets.get(new BucketKey(type, reach, term));
        if (bucket != null) {
          found.add(bucket);
        }
      }
    }
    return found;
  }
}
