package dev.berth.adapters.input;

import dev.berth.engine.model.MemberQuota;
import dev.berth.engine.needs.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Member clusters' own ResourceQuotas. They travel in an annotation of their Cluster. */
final class MemberQuotas {
  private static final String ANNOTATION = "berth.dev/member-quotas";
  private static final int VERSION = 1;

  private MemberQuotas() {}

  /** Takes those that name their cluster out of the objects, and into that cluster. */
  static void fold(List<KubeObject> objects, Findings findings) {
    Map<String, Map<String, KubeObject>> byCluster = new TreeMap<>();
    objects.removeIf(object -> claim(object, byCluster, findings));
    if (byCluster.isEmpty()) {
      return;
    }
    Set<String> found = new HashSet<>();
    objects.replaceAll(
        object -> {
          Map<String, KubeObject> own =
              object.type().equals(Kinds.CLUSTER) ? byCluster.get(object.name()) : null;
          if (own == null) {
            return object;
          }
          found.add(object.name());
          List<?> quotas = own.values().stream().map(quota -> tree(quota, findings)).toList();
          return object.withAnnotation(
              ANNOTATION, Trees.toJson(Map.of("version", VERSION, "quotas", quotas)));
        });
    byCluster.keySet().removeAll(found);
    byCluster.forEach(
        (cluster, own) -> {
          String why = "ignored: its cluster " + cluster + " is not in the input";
          own.values().forEach(quota -> findings.warn(quota, why));
        });
  }

  private static boolean claim(
      KubeObject object, Map<String, Map<String, KubeObject>> byCluster, Findings findings) {
    String cluster =
        object.type().equals(Kinds.MEMBER_QUOTA) ? ClusterMembership.declared(object) : "";
    if (cluster.isEmpty()) {
      return false;
    }
    KubeObject quota = object.namespace().isEmpty() ? object.as("default", object.name()) : object;
    if (!quota.at("spec.scopes").items().isEmpty() || quota.at("spec.scopeSelector").present()) {
      findings.warn(quota, "is not enforced on " + cluster + ": Berth does not evaluate scopes");
    } else if (byCluster
            .computeIfAbsent(cluster, first -> new TreeMap<>())
            .putIfAbsent(quota.key().id().toString(), quota)
        != null) {
      findings.reject(quota, "metadata.name", "is a duplicate object in the cluster " + cluster);
    }
    return true;
  }

  private static Map<String, Object> tree(KubeObject quota, Findings findings) {
    Field root = findings.read(quota);
    return Map.of(
        "namespace", quota.namespace(),
        "name", quota.name(),
        "hard", Trees.of(root.at("spec.hard").or(root.at("status.hard")).resources()),
        "used", Trees.of(root.at("status.used").resources()));
  }

  /** Takes a Cluster's annotations. */
  static List<MemberQuota> read(Field annotations) {
    Field annotation = annotations.key(ANNOTATION);
    if (!annotation.present()) {
      return List.of();
    }
    Field note = annotation.holding(Trees.fromJson(annotation.text()).orElse(null));
    if (note.key("version").count(0) != VERSION) {
      annotation.reject("is not in a form that this version of Berth reads");
    }
    return note.key("quotas")
        .items(
            each ->
                new MemberQuota(
                    each.key("namespace").text(),
                    each.key("name").text(),
                    each.key("hard").resources(),
                    each.key("used").resources()));
  }
}
