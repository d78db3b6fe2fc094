package dev.berth.adapters.live;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.KubeObjects;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.store.Applied;
import dev.berth.adapters.store.Row;
import dev.berth.engine.rules.RuleBook;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** What the control plane would make of some objects, if they were applied to it. */
final class DryRun {
  private DryRun() {}

  static Applied of(List<KubeObject> sent, ObjectCache objectCache, Supplier<RuleBook> rules) {
    Map<ObjectKey, KubeObject> context = new HashMap<>();
    List<Applied.Outcome> outcomes = new ArrayList<>();
    Set<String> namespaces = new HashSet<>();
    boolean propagates = false;
    for (KubeObject object : sent) {
      ObjectKey key = object.key();
      Row stored = objectCache.rows.get(key);
      boolean binding = key.role() == ObjectKey.Role.BINDING;
      context.put(key, binding && stored != null ? object.scheduledAs(stored.object()) : object);
      Optional<Row> bound =
          objectCache.bindingOf(key).map(ObjectKey::of).map(objectCache.rows::get);
      bound.ifPresent(row -> context.putIfAbsent(row.key(), row.object()));
      boolean known = stored != null || bound.isPresent();
      outcomes.add(
          new Applied.Outcome(key, known ? Applied.Result.UPDATED : Applied.Result.CREATED));
      namespaces.add(key.namespace());
      propagates |= key.role() == ObjectKey.Role.TEMPLATE || key.role() == ObjectKey.Role.POLICY;
    }
    for (Row row : propagates ? objectCache.rows.values() : List.<Row>of()) {
      ObjectKey key = row.key();
      boolean near = key.namespace().isEmpty() || namespaces.contains(key.namespace());
      if ((near && key.role() == ObjectKey.Role.POLICY)
          || key.role() == ObjectKey.Role.PRIORITY_CLASS
          || (key.role() == ObjectKey.Role.BINDING
              && sent.stream().anyMatch(each -> owns(each.key(), row)))) {
        context.computeIfAbsent(key, absent -> row.object().asServed());
      }
    }
    KubeObjects.Reading reading =
        KubeObjects.read(
            context.values(),
            objectCache.referrersOf(context.values()),
            objectCache.clusterNames(),
            rules);
    return Applied.preview(
        outcomes,
        reading.bindings().stream().map(KubeObjects.Bound::workload).toList(),
        reading.warnings());
  }

  /** Karmada notes a binding's policy on it. */
  private static boolean owns(ObjectKey policy, Row binding) {
    String key = policy.kind().toLowerCase(Locale.ROOT) + ".karmada.io/name";
    return policy.role() == ObjectKey.Role.POLICY
        && (policy.namespace().isEmpty() || policy.namespace().equals(binding.key().namespace()))
        && binding.object().annotation(key).equals(policy.name());
  }
}
