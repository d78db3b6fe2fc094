package dev.berth.engine.follow;

import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Workload;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the workloads whose pods a Service selects, among those that share its placement. */
public final class PodIndex {
  private record Key(String namespace, Placement placement, Map.Entry<String, String> label) {}

  private final Map<Key, Set<Workload>> byLabel = new HashMap<>();

  private final ReferenceIndex references;

  /** With {@code byName}, an object that pods name counts as selecting them. */
  public PodIndex(Collection<Workload> workloads, boolean byName) {
    references = new ReferenceIndex(byName ? workloads : List.of());
    for (Workload workload : workloads) {
      if (workload.hasPlacement() && !workload.finished()) {
        workload.template().podLabels().stream()
            .flatMap(labels -> labels.entrySet().stream())
            .forEach(
                label ->
                    byLabel
                        .computeIfAbsent(key(workload, label), first -> new LinkedHashSet<>())
                        .add(workload));
      }
    }
  }

  public List<Workload> selectedBy(Workload service) {
    Set<Map.Entry<String, String>> selector = service.template().podSelector().entrySet();
    if (selector.isEmpty()) {
      return references.servedBy(service);
    }
    return selector.stream()
        .map(label -> byLabel.getOrDefault(key(service, label), Set.of()))
        .min(Comparator.comparingInt(Set::size))
        .orElse(Set.of())
        .stream()
        .filter(
            each ->
                each.template().podLabels().stream()
                    .anyMatch(labels -> labels.entrySet().containsAll(selector)))
        .toList();
  }

  private static Key key(Workload workload, Map.Entry<String, String> label) {
    return new Key(
        workload.namespace(), workload.placement(), Map.entry(label.getKey(), label.getValue()));
  }
}
