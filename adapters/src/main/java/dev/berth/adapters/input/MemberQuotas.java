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
  static void fold(List<Manifest> objects, Findings findings) {
    Map<String, Map<String, Manifest>> byCluster = new TreeMap<>();
    objects.removeIf(object -> claim(object, byCluster, findings));
    if (byCluster.isEmpty()) {
      return;
    }
    Set<String> found = new HashSet<>();
    objects.replaceAll(
        object -> {
          Map<String, Manifest> own =
              object.type().equals(Kinds.CLUSTER) ? byCluster.get(object.name()) : null;
          if (own == null) {
            return object;
          }
          found.add(object.name());
          Map<String, Object> tree = Trees.copy(object.tree());
          List<Map<String, Object>> quotas =
              own.values().stream().map(quota -> tree(quota, findings)).toList();
          Trees.edit(Trees.edit(tree, "metadata"), "annotations")
              .put(ANNOTATION, Trees.toJson(Map.of("version", VERSION, "quotas", quotas)));
          return object.with(tree);
        });
    byCluster.keySet().removeAll(found);
    byCluster.forEach(
        (cluster, own) ->
            own.values()
                .forEach(
                    quota ->
                        findings.warn(
                            quota, "ignored: its cluster " + cluster + " is not in the input")));
  }

  private static boolean claim(
      Manifest object, Map<String, Map<String, Manifest>> byCluster, Findings findings) {
    String cluster =
        object.type().equals(Kinds.MEMBER_QUOTA) ? ClusterMembership.declared(object) : "";
    if (cluster.isEmpty()) {
      return false;
    }
    Manifest quota = object.namespace().isEmpty() ? object.in("default") : object;
    if (!quota.at("spec.scopes").items().isEmpty() || quota.at("spec.scopeSelector").present()) {
      findings.warn(quota, "is not enforced on " + cluster + ": Berth does not evaluate scopes");
    } else if (byCluster
            .computeIfAbsent(cluster, first -> new TreeMap<>())
            .putIfAbsent(quota.qualifiedName(), quota)
        != null) {
      findings.reject(quota, "metadata.name", "is a duplicate object in the cluster " + cluster);
    }
    return true;
  }

  private static Map<String, Object> tree(Manifest quota, Findings findings) {
    Field root = findings.read(quota);
    return Map.of(
        "namespace",
        quota.namespace(),
        "name",
        quota.name(),
        "hard",
        Trees.of(root.at("spec.hard").or(root.at("status.hard")).resources()),
        "used",
        Trees.of(root.at("status.used").resources()));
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
    return note.key("quotas").items().stream()
        .map(
            each ->
                new MemberQuota(
                    each.key("namespace").text(),
                    each.key("name").text(),
                    each.key("hard").resources(),
                    each.key("used").resources()))
        .toList();
  }
}
