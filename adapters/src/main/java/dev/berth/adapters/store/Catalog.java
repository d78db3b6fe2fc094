package dev.berth.adapters.store;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.KubeObjects;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.input.Referrers;
import dev.berth.adapters.loop.Change;
import dev.berth.adapters.loop.Stored;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.needs.Field;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stored objects in memory, and which of them must be read together. Any thread may read {@link
 * #rows} and call {@link #row}.
 */
final class Catalog {
  private static final String ANY = "";

  /** Where a policy looks: in a namespace or in all, for one name or for any. */
  private record Scope(String namespace, String name) {}

  final ConcurrentSkipListMap<ObjectKey, Row> rows = new ConcurrentSkipListMap<>();

  final Referrers referrers = new Referrers();

  /** The same rows, to look up quickly. */
  private final Map<ObjectKey, Row> byKey = new ConcurrentHashMap<>();

  private final SortedSet<String> clusterNames = new TreeSet<>();
  private final Map<ObjectKey, ObjectKey> bindingByResource = new HashMap<>();
  private final Map<ObjectKey, ObjectKey> resourceByBinding = new HashMap<>();
  private final Map<ObjectKey, Set<ObjectKey>> dependents = new HashMap<>();
  private final Map<Scope, Map<ObjectKey, KubeObject>> policies = new HashMap<>();
  private final Map<String, Set<ObjectKey>> propagatingDependencies = new HashMap<>();
  private final Map<ObjectKey, KubeObject> priorityClasses = new TreeMap<>();
  private final Map<ObjectKey, KubeObject> definitions = new ConcurrentSkipListMap<>();

  @Nullable Row row(ObjectKey key) {
    return byKey.get(key);
  }

  /** One that is known to be stored. */
  KubeObject object(ObjectKey key) {
    return Objects.requireNonNull(row(key)).object();
  }

  /** A binding that is known to be stored, with its version. */
  Stored stored(KubeObjects.Bound bound) {
    return new Stored(
        bound.workload(), Objects.requireNonNull(row(bound.binding().key())).version());
  }

  /** Has the loop decide such a binding now. */
  Change asked(KubeObjects.Bound bound) {
    return new Change.BindingSet(stored(bound), Change.Urgency.NOW, null);
  }

  SortedSet<String> clusterNames() {
    return clusterNames;
  }

  List<KubeObject> definitions() {
    return List.copyOf(definitions.values());
  }

  @Nullable ObjectKey bindingOf(ObjectKey resource) {
    return bindingByResource.get(resource);
  }

  /** The stored object that a binding places; null if it is not stored. */
  @Nullable ObjectKey templateOf(ObjectKey binding) {
    ObjectKey resource = resourceByBinding.get(binding);
    return resource != null && byKey.containsKey(resource) ? resource : null;
  }

  Set<ObjectKey> dependentsOf(ObjectKey binding) {
    return dependents.getOrDefault(binding, Set.of());
  }

  void put(Row row, KubeObject object) {
    Row old = byKey.get(row.key());
    replace(row);
    if (old != null) {
      index(old.object(), false);
    }
    index(object, true);
  }

  /** For a change that leaves the object's relations as they are. */
  void replace(Row row) {
    byKey.put(row.key(), row);
    rows.put(row.key(), row);
  }

  void remove(ObjectKey key) {
    rows.remove(key);
    Row old = byKey.remove(key);
    if (old != null) {
      index(old.object(), false);
    }
  }

  private void index(KubeObject object, boolean present) {
    ObjectKey key = object.key();
    referrers.set(object, present);
    switch (key.role()) {
      case CLUSTER -> set(clusterNames, key.name(), present);
      case PRIORITY_CLASS -> priorityClasses.compute(key, (same, old) -> present ? object : null);
      case DEFINITION -> definitions.compute(key, (same, old) -> present ? object : null);
      case POLICY -> indexPolicy(object, present);
      case BINDING -> {
        ObjectKey resource = object.resource();
        resourceByBinding.compute(key, (same, old) -> present ? resource : null);
        bindingByResource.compute(
            resource, (same, old) -> present ? key : key.equals(old) ? null : old);
        parentsOf(object).forEach(parent -> set(dependents, parent, key, present));
      }
      case QUOTA, TEMPLATE -> {}
    }
  }

  private void indexPolicy(KubeObject policy, boolean present) {
    for (Scope scope : scopesOf(policy)) {
      Map<ObjectKey, KubeObject> known = policies.computeIfAbsent(scope, first -> new TreeMap<>());
      known.compute(policy.key(), (same, old) -> present ? policy : null);
      policies.remove(scope, Map.of());
    }
    set(
        propagatingDependencies,
        policy.key().namespace(),
        policy.key(),
        present && policy.at("spec.propagateDeps").flag());
  }

  static List<ObjectKey> parentsOf(KubeObject binding) {
    return binding.at("spec.requiredBy").items().stream()
        .map(each -> parentIn(each, binding))
        .toList();
  }

  static ObjectKey parentIn(Field entry, KubeObject binding) {
    return ObjectKey.of(
        new WorkloadId(
            entry.key("namespace").text(binding.key().namespace()), entry.key("name").text()));
  }

  private static <T> void set(Set<T> all, T one, boolean present) {
    if (present) {
      all.add(one);
    } else {
      all.remove(one);
    }
  }

  private static <K> void set(Map<K, Set<ObjectKey>> index, K key, ObjectKey one, boolean present) {
    set(index.computeIfAbsent(key, first -> new TreeSet<>()), one, present);
    index.remove(key, Set.of());
  }

  private static List<Scope> scopesOf(KubeObject policy) {
    return policy.at("spec.resourceSelectors").items().stream()
        .map(each -> new Scope(namespaceOf(each, policy), each.key("name").text()))
        .toList();
  }

  private static String namespaceOf(Field selector, KubeObject policy) {
    return policy.key().namespace().isEmpty()
        ? selector.key("namespace").text()
        : policy.key().namespace();
  }

  /** The templates whose autoscaler or disruption budget these objects may change. */
  Set<ObjectKey> affectedBy(Collection<KubeObject> arriving, Collection<KubeObject> gone) {
    Set<ObjectKey> affected = new TreeSet<>();
    arriving.forEach(each -> affected.addAll(referrers.affectedBy(each, true)));
    gone.forEach(each -> affected.addAll(referrers.affectedBy(each, false)));
    return affected;
  }

  /**
   * The objects, and the stored ones that they bear on or that bear on those.
   *
   * @param gone objects that are being replaced or deleted
   */
  Collection<KubeObject> context(Collection<KubeObject> arriving, Collection<KubeObject> gone) {
    Set<ObjectKey> resources = affectedBy(arriving, gone);
    Set<String> whole = new TreeSet<>();
    Set<ObjectKey> needed = new TreeSet<>();
    for (KubeObject object : Stream.concat(arriving.stream(), gone.stream()).toList()) {
      ObjectKey key = object.key();
      switch (key.role()) {
        case BINDING -> resources.add(object.resource());
        case POLICY -> reach(object, resources, whole);
        case PRIORITY_CLASS -> whole.add(ANY);
        case TEMPLATE, DEFINITION -> resources.add(key);
        case CLUSTER, QUOTA -> {}
      }
    }
    // Any object of a namespace may be a dependency, or have one.
    resources.stream()
        .map(ObjectKey::namespace)
        .filter(
            each ->
                !each.isEmpty()
                    && (propagatingDependencies.containsKey(each)
                        || propagatingDependencies.containsKey(ANY)))
        .forEach(whole::add);
    whole.forEach(namespace -> addAllIn(namespace, resources));
    Map<ObjectKey, KubeObject> context = new TreeMap<>();
    for (ObjectKey resource : resources) {
      needed.add(resource);
      needed.add(bindingByResource.getOrDefault(resource, resource));
      // Another object's binding may have the name that this one's would get.
      needed.add(bindingKeyFor(resource));
      for (String namespace : List.of(resource.namespace(), ANY)) {
        for (String name : List.of(resource.name(), ANY)) {
          context.putAll(policies.getOrDefault(new Scope(namespace, name), Map.of()));
        }
      }
    }
    if (!context.isEmpty()
        || arriving.stream().anyMatch(each -> each.key().role() == ObjectKey.Role.POLICY)) {
      context.putAll(priorityClasses);
    }
    arriving.forEach(each -> needed.remove(each.key()));
    needed.stream()
        .map(byKey::get)
        .filter(Objects::nonNull)
        .forEach(row -> context.put(row.key(), row.object()));
    gone.forEach(each -> context.remove(each.key()));
    arriving.forEach(each -> context.put(each.key(), each));
    return context.values();
  }

  /** The key that a binding gets when it is made for this object. */
  static ObjectKey bindingKeyFor(ObjectKey resource) {
    return ObjectKey.of(
        new WorkloadId(
            resource.namespace(),
            (resource.name().replace(':', '.') + "-" + resource.kind()).toLowerCase(Locale.ROOT)));
  }

  private static void reach(KubeObject policy, Set<ObjectKey> resources, Set<String> whole) {
    for (Field selector : policy.at("spec.resourceSelectors").items()) {
      String namespace = namespaceOf(selector, policy);
      String name = selector.key("name").text();
      if (name.isEmpty() || namespace.isEmpty() || policy.at("spec.propagateDeps").flag()) {
        whole.add(namespace);
      } else {
        resources.add(
            ObjectKey.of(
                selector.key("apiVersion").text(), selector.key("kind").text(), namespace, name));
      }
    }
  }

  /** Every template of a namespace, and every object that a binding of it places. */
  private void addAllIn(String namespace, Set<ObjectKey> resources) {
    ObjectKey first = rows.isEmpty() ? null : rows.firstKey();
    while (first != null) {
      String kind = first.kind();
      String group = first.group();
      ObjectKey nextKind = new ObjectKey(kind, group + '\0', "", "");
      ObjectKey end =
          namespace.isEmpty() ? nextKind : new ObjectKey(kind, group, namespace + '\0', "");
      Set<ObjectKey> keys = rows.subMap(new ObjectKey(kind, group, namespace, ""), end).keySet();
      switch (first.role()) {
        case BINDING -> keys.stream().map(resourceByBinding::get).forEach(resources::add);
        case TEMPLATE, DEFINITION, PRIORITY_CLASS -> resources.addAll(keys);
        case CLUSTER, QUOTA, POLICY -> {}
      }
      first = rows.ceilingKey(nextKind);
    }
  }
}
