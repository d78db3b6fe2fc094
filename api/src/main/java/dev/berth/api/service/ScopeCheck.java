package dev.berth.api.service;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.loop.FleetState;
import dev.berth.adapters.store.Applied;
import dev.berth.adapters.store.Row;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.needs.Field;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Refuses a change, or its dry run, that would reach beyond its caller's namespaces. */
record ScopeCheck(Caller caller, Service service) {
  /** The members' own caps, which a policy could take to them. */
  private static final Set<String> QUOTA_KINDS = Set.of("ResourceQuota", "LimitRange");

  /** For an object that is to be stored or deleted. */
  void key(ObjectKey key) {
    caller.require(key.namespace());
    if (!caller.operator()
        && (key.role() == ObjectKey.Role.QUOTA || QUOTA_KINDS.contains(key.kind()))) {
      throw new ForbiddenException(key + " is a quota, which needs an operator's token");
    }
  }

  /** For objects as they were sent, before the store says anything of them. */
  void sent(List<KubeObject> objects) {
    if (caller.operator()) {
      return;
    }
    for (KubeObject object : objects) {
      key(object.key());
      if (object.key().role() == ObjectKey.Role.BINDING
          || object.key().group().equals("policy.karmada.io")) {
        Stream.of(
                List.of(object.at("spec.resource")),
                object.at("spec.requiredBy").items(),
                object.at("spec.resourceSelectors").items())
            .flatMap(List::stream)
            .forEach(each -> caller.require(each.key("namespace").text(object.key().namespace())));
      }
    }
  }

  /** For the bindings as those objects would leave them. The store is not to change meanwhile. */
  void outcome(List<KubeObject> objects, Applied preview) {
    if (caller.operator()) {
      return;
    }
    Set<ObjectKey> withClusters =
        objects.stream()
            .filter(each -> each.at("spec.clusters").present())
            .map(KubeObject::key)
            .collect(Collectors.toSet());
    for (Workload workload : preview.workloads()) {
      caller.require(workload.namespace());
      FleetState.Entry known = service.loop().state().bindings().get(workload.id());
      if (!caller.inTeam(workload.team())
          && (known == null || !known.workload().team().equals(workload.team()))) {
        throw new ForbiddenException(
            workload.id()
                + " is labelled for the team "
                + workload.team()
                + ", which this token's teams= does not list");
      }
      // Work that is said to run already would pass the queue and every quota.
      if (withClusters.contains(ObjectKey.of(workload.id()))
          && !storedClusters(workload.id()).containsAll(workload.clusters())) {
        throw new ForbiddenException(
            workload.id()
                + " has spec.clusters that Berth did not give it, which needs an operator's token");
      }
    }
  }

  private List<Share> storedClusters(WorkloadId id) {
    Row row = service.store().objects().get(ObjectKey.of(id));
    List<Field> clusters = row == null ? List.of() : row.object().at("spec.clusters").items();
    return clusters.stream()
        .map(each -> new Share(each.key("name").text(), each.key("replicas").count(0)))
        .toList();
  }
}
