package dev.berth.adapters.input;

import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.needs.Field;
import dev.berth.engine.needs.NearMiss;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a FederatedResourceQuota, refusing what Karmada's webhook refuses. */
final class QuotaReader {
  private static final List<String> COUNTED =
      List.of(
          "cpu",
          "memory",
          "ephemeral-storage",
          "pods",
          "requests.cpu",
          "requests.memory",
          "requests.ephemeral-storage",
          "limits.cpu",
          "limits.memory",
          "limits.ephemeral-storage");
  private static final Set<String> NOT_COUNTED =
      Set.of(
          "requests.storage",
          "services",
          "services.nodeports",
          "services.loadbalancers",
          "secrets",
          "configmaps",
          "persistentvolumeclaims",
          "replicationcontrollers",
          "resourcequotas");

  private QuotaReader() {}

  static Quota read(KubeObject object, PlacementReader clusters, Findings findings) {
    Field spec = Shapes.QUOTA_SPEC.checked(findings.read(object).key("spec"));
    spec.key("overall").entries().forEach(QuotaReader::checkCap);
    Resources overall = spec.key("overall").resources();
    Map<String, Quota.Assignment> assignments = new LinkedHashMap<>();
    Resources assigned = Resources.NONE;
    for (Field each : spec.key("staticAssignments").items()) {
      String cluster = each.key("clusterName").text();
      clusters.checkCluster(spec.key("staticAssignments"), cluster);
      Resources hard = each.key("hard").resources();
      assigned = assigned.plus(Quota.asRequested(hard));
      if (assignments.putIfAbsent(cluster, new Quota.Assignment(cluster, hard)) != null) {
        each.doubt("is ignored: an earlier entry is for " + cluster + " too");
      }
    }
    checkSums(spec.key("staticAssignments"), assigned, Quota.asRequested(overall));
    return new Quota(object.namespace(), object.name(), overall, List.copyOf(assignments.values()));
  }

  private static void checkSums(Field assignments, Resources assigned, Resources overall) {
    for (String name : assigned.names()) {
      if (!overall.names().contains(name)) {
        String hint = NearMiss.hint(name, overall.names());
        assignments.reject("assigns " + name + ", which spec.overall does not list" + hint);
      } else if (assigned.quantity(name).compareTo(overall.quantity(name)) > 0) {
        assignments.reject(
            "assigns %s %s in all, but spec.overall has %s"
                .formatted(assigned.quantity(name), name, overall.quantity(name)));
      }
    }
  }

  private static void checkCap(Field cap) {
    String name = cap.name();
    boolean extended = name.contains("/") && Selectors.isLabelKey(name);
    if (NOT_COUNTED.contains(name) || name.startsWith("count/")) {
      cap.doubt("is not enforced: only requests, limits and pods are counted");
    } else if (!extended
        && !COUNTED.contains(name)
        && !name.matches("(requests\\.)?hugepages-.+")) {
      cap.reject(
          "is not a resource that a quota can cap"
              + NearMiss.nearest(name, COUNTED)
                  .map(meant -> "; did you mean " + meant + "?")
                  .orElse("; an extended resource has a domain, as nvidia.com/gpu does"));
    }
    if ((extended || name.equals(Resources.PODS))
        && !name.contains("kubernetes.io/")
        && cap.quantity().value().scale() > 0) {
      cap.reject("must be a whole number");
    }
  }
}
