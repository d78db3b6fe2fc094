package dev.berth.engine.incremental;

import dev.berth.engine.follow.PodSelections;
import dev.berth.engine.follow.ReferenceIndex.ObjectName;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What the input itself ties to each workload: its dependencies, its Services and what its pods
 * name.
 */
public final class WorkloadLinks {
  private final Map<WorkloadId, Workload> workloads;
  private final Map<WorkloadId, Set<WorkloadId>> dependents = new HashMap<>();
  private final Map<ObjectName, WorkloadId> named = new HashMap<>();
  private final PodSelections<WorkloadId> services = new PodSelections<>();

  /** Takes a live view of all workloads. */
  WorkloadLinks(Map<WorkloadId, Workload> workloads) {
    this.workloads = workloads;
  }

  void add(Workload workload) {
    WorkloadId id = workload.id();
    Map<String, String> selector = workload.template().podSelector();
    services.setPods(id, id.namespace(), workload.template().podLabels());
    services.setSelector(id, id.namespace(), selector.isEmpty() ? null : selector);
    if (workload.hasPlacement() && workload.type().apiVersion().equals("v1")) {
      named.put(new ObjectName(workload), id);
    }
    for (WorkloadId parent : workload.requiredBy()) {
      dependents.computeIfAbsent(parent, first -> new TreeSet<>()).add(id);
    }
  }

  /** Its pods and its selector stay, since the next version mostly has the same. */
  void remove(Workload old) {
    named.remove(new ObjectName(old), old.id());
    for (WorkloadId parent : old.requiredBy()) {
      dependents.computeIfPresent(
          parent, (key, ids) -> ids.remove(old.id()) && ids.isEmpty() ? null : ids);
    }
  }

  void dropSelections(WorkloadId id) {
    services.setPods(id, id.namespace(), List.of());
    services.setSelector(id, id.namespace(), null);
  }

  /** The workloads that follow this one. */
  public Set<WorkloadId> dependents(WorkloadId parent) {
    return Collections.unmodifiableSet(dependents.getOrDefault(parent, Set.of()));
  }

  /** The Services that select this workload's pods. */
  public List<WorkloadId> services(WorkloadId id) {
    Workload workload = workloads.get(id);
    return workload == null
        ? List.of()
        : services.selecting(id.namespace(), workload.template().podLabels()).toList();
  }

  Stream<WorkloadId> neededToPlan(Workload workload) {
    return Stream.of(
            dependents(workload.id()).stream(),
            podsOf(workload),
            namedBy(workload),
            workload.requiredBy().stream())
        .flatMap(some -> some);
  }

  private Stream<WorkloadId> podsOf(Workload service) {
    Map<String, String> selector = service.template().podSelector();
    return selector.isEmpty() ? Stream.empty() : services.selectedBy(service.namespace(), selector);
  }

  /** The objects with a policy of their own that its pods name. They limit where it fails over. */
  private Stream<WorkloadId> namedBy(Workload pods) {
    return pods.template().references().stream()
        .map(reference -> named.get(new ObjectName(pods.namespace(), reference)))
        .filter(Objects::nonNull);
  }
}
