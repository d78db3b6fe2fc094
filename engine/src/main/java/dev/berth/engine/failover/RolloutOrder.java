package dev.berth.engine.failover;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.rebalance.BadOperationException;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The order that the rules' {@code after} verdicts put workloads in. */
final class RolloutOrder {
  private final Map<WorkloadId, SortedSet<WorkloadId>> predecessors = new TreeMap<>();
  private final Map<WorkloadId, Integer> depths = new HashMap<>();
  private final List<String> warnings = new ArrayList<>();

  /**
   * @throws BadOperationException if workloads wait for each other
   */
  RolloutOrder(Fleet fleet, Rulings rulings) {
    Map<WorkloadId, Set<WorkloadId>> byName = new HashMap<>();
    for (Workload workload : fleet.workloads()) {
      for (String name : List.of(workload.id().name(), workload.name())) {
        byName
            .computeIfAbsent(new WorkloadId(workload.namespace(), name), first -> new TreeSet<>())
            .add(workload.id());
      }
    }
    for (Workload workload : fleet.workloads()) {
      rulings.binding(workload).stream()
          .filter(Verdict.After.class::isInstance)
          .map(verdict -> ((Verdict.After) verdict).first())
          .distinct()
          .sorted()
          .forEachOrdered(name -> link(workload.id(), name, byName));
    }
    measure();
  }

  private void link(WorkloadId waiting, WorkloadId name, Map<WorkloadId, Set<WorkloadId>> byName) {
    Set<WorkloadId> named =
        byName.getOrDefault(name, byName.getOrDefault(new WorkloadId("", name.name()), Set.of()));
    if (named.isEmpty()) {
      warnings.add(waiting + " comes after " + name + ", which is not in the input");
    }
    for (WorkloadId first : named) {
      // A Service that waits for the Deployment of its own name does not mean itself.
      if (named.size() == 1 || !first.equals(waiting)) {
        predecessors.computeIfAbsent(waiting, key -> new TreeSet<>()).add(first);
        predecessors.putIfAbsent(first, new TreeSet<>());
      }
    }
  }

  private void measure() {
    Map<WorkloadId, List<WorkloadId>> successors = new HashMap<>();
    SortedMap<WorkloadId, Integer> awaited = new TreeMap<>();
    Deque<WorkloadId> ready = new ArrayDeque<>();
    predecessors.forEach(
        (id, firsts) -> {
          firsts.forEach(
              first -> successors.computeIfAbsent(first, key -> new ArrayList<>()).add(id));
          awaited.put(id, firsts.size());
          if (firsts.isEmpty()) {
            ready.add(id);
          }
        });
    while (!ready.isEmpty()) {
      WorkloadId id = ready.pop();
      awaited.remove(id);
      depths.put(id, after(id).stream().mapToInt(first -> depth(first) + 1).max().orElse(0));
      successors.getOrDefault(id, List.of()).stream()
          .filter(next -> awaited.merge(next, -1, Integer::sum) == 0)
          .forEach(ready::add);
    }
    if (!awaited.isEmpty()) {
      throw new BadOperationException(
          "the roll-out order has a cycle: " + cycle(awaited.firstKey(), awaited.keySet()));
    }
  }

  /** Each of the stuck waits for another of them, so a walk from any one comes round. */
  private String cycle(WorkloadId start, Set<WorkloadId> stuck) {
    Set<WorkloadId> walk = new LinkedHashSet<>();
    WorkloadId at = start;
    while (walk.add(at)) {
      at = after(at).stream().filter(stuck::contains).findFirst().orElseThrow();
    }
    WorkloadId again = at;
    return Stream.concat(walk.stream().dropWhile(id -> !id.equals(again)), Stream.of(again))
        .map(WorkloadId::toString)
        .collect(Collectors.joining(" after "));
  }

  List<WorkloadId> after(WorkloadId id) {
    return List.copyOf(predecessors.getOrDefault(id, Collections.emptySortedSet()));
  }

  /** How many come before it in its longest chain. What is in no order comes after all that is. */
  int depth(WorkloadId id) {
    return depths.getOrDefault(id, Integer.MAX_VALUE);
  }

  /** Those that are in the order, each after all that it waits for. */
  List<WorkloadId> inOrder() {
    return predecessors.keySet().stream().sorted(Comparator.comparingInt(this::depth)).toList();
  }

  List<String> warnings() {
    return warnings;
  }
}
