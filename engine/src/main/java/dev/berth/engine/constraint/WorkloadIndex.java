package dev.berth.engine.constraint;

import dev.berth.engine.problem.Item;
import dev.berth.engine.verdict.Workloads;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Finds the items in a set of workloads. The same question gets the very same list. */
final class WorkloadIndex {
  private final List<Item> items;
  private final Map<String, List<Item>> byNamespace = new HashMap<>();
  private final Map<Workloads, List<Item>> inside = new HashMap<>();
  private final Map<List<Workloads>, List<Item>> outside = new HashMap<>();

  WorkloadIndex(List<Item> items) {
    this.items = items;
  }

  List<Item> in(Workloads set) {
    return inside.computeIfAbsent(
        set,
        key ->
            set.namespace().map(this::inNamespace).orElse(items).stream()
                .filter(item -> set.contains(item.workload()))
                .toList());
  }

  /** Those that capacity binds and that are in none of the sets. */
  List<Item> outside(List<Workloads> sets) {
    return outside.computeIfAbsent(
        sets,
        key ->
            items.stream()
                .filter(
                    item ->
                        !item.profile().waived()
                            && sets.stream().noneMatch(set -> set.contains(item.workload())))
                .toList());
  }

  private List<Item> inNamespace(String namespace) {
    if (byNamespace.isEmpty()) {
      byNamespace.putAll(
          items.stream().collect(Collectors.groupingBy(item -> item.workload().namespace())));
    }
    return byNamespace.getOrDefault(namespace, List.of());
  }
}
