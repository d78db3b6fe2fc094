package dev.berth.engine.follow;

import dev.berth.engine.model.Workload;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the workloads whose pods a Service selects and goes along with. */
public final class PodIndex {
  private record Key(String namespace, Map.Entry<String, String> label) {}

  private final Map<Key, Set<Workload>> byLabel = new HashMap<>();

  private final ReferenceIndex references;
  private final boolean inOperation;

  /**
   * In a plan, a Service goes only with pods that share its placement. In an operation it also goes
   * with those that it serves on all of their clusters, and an object that pods name counts as
   * selecting them.
   */
  public PodIndex(Collection<Workload> workloads, boolean inOperation) {
    this.inOperation = inOperation;
    references = new ReferenceIndex(inOperation ? workloads : List.of());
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
        .filter(
            each ->
                each.placement().equals(service.placement())
                    || (inOperation && serves(service, each)))
        .toList();
  }

  private static boolean serves(Workload service, Workload pods) {
    Set<String> theirs = ReferenceIndex.clustersOf(pods);
    return !theirs.isEmpty() && ReferenceIndex.clustersOf(service).containsAll(theirs);
  }

  private static Key key(Workload workload, Map.Entry<String, String> label) {
    return new Key(workload.namespace(), Map.entry(label.getKey(), label.getValue()));
  }
}
