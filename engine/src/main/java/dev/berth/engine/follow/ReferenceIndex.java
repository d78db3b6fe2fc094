package dev.berth.engine.follow;

import dev.berth.engine.model.TemplateFacts;
import dev.berth.engine.model.Workload;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the workloads whose pods name a Secret, a ConfigMap, an account or a claim. */
public final class ReferenceIndex {
  /** A core object as pods name it. */
  public record ObjectName(String namespace, String reference) {
    public ObjectName(Workload object) {
      this(object.namespace(), TemplateFacts.reference(object.kind(), object.name()));
    }
  }

  private final Map<ObjectName, List<Workload>> users = new HashMap<>();

  public ReferenceIndex(Collection<Workload> workloads) {
    for (Workload workload : workloads) {
      if (workload.hasPlacement() && !workload.finished()) {
        for (String reference : workload.template().references()) {
          users
              .computeIfAbsent(
                  new ObjectName(workload.namespace(), reference), first -> new ArrayList<>())
              .add(workload);
        }
      }
    }
  }

  /** Those that depend on the object's own policy, since it does not follow them. */
  public List<Workload> referringTo(Workload object) {
    if (users.isEmpty() || !object.hasPlacement() || !object.type().apiVersion().equals("v1")) {
      return List.of();
    }
    return users.getOrDefault(new ObjectName(object), List.of()).stream()
        .filter(user -> !object.requiredBy().contains(user.id()))
        .toList();
  }

  /** Those of them that get it from there now. Any other has done without, or has its own. */
  public List<Workload> servedBy(Workload object) {
    Set<String> own = clustersOf(object);
    return referringTo(object).stream()
        .filter(user -> !Collections.disjoint(own, clustersOf(user)))
        .toList();
  }

  /** Where it is, or was until an eviction that is not over. */
  static Set<String> clustersOf(Workload workload) {
    Set<String> names = new HashSet<>(workload.evictedFrom());
    workload.clusters().forEach(share -> names.add(share.cluster()));
    return names;
  }
}
