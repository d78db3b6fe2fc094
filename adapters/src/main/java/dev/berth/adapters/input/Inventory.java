package dev.berth.adapters.input;

import dev.berth.engine.model.ResourceType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The input's objects, by type and by key. */
final class Inventory {
  private final Map<ObjectKey, KubeObject> byKey = new HashMap<>();
  private final SortedMap<ResourceType, List<KubeObject>> byType =
      new TreeMap<>(
          Comparator.comparing(ResourceType::kind).thenComparing(ResourceType::apiVersion));

  /** Adds an object, unless one with its key is there already, which is then returned. */
  @Nullable KubeObject add(KubeObject object) {
    KubeObject first = byKey.putIfAbsent(object.key(), object);
    if (first == null) {
      byType.computeIfAbsent(object.type(), type -> new ArrayList<>()).add(object);
    }
    return first;
  }

  /** By kind, and then in input order. */
  Stream<KubeObject> all() {
    return byType.values().stream().flatMap(List::stream);
  }

  /** In input order. */
  List<KubeObject> all(ResourceType type) {
    return byType.getOrDefault(type, List.of());
  }

  List<KubeObject> all(ResourceType type, ResourceType other) {
    return Stream.concat(all(type).stream(), all(other).stream()).toList();
  }

  /** Those of the kinds that pass, whatever their API version. */
  Stream<KubeObject> ofKinds(Predicate<ObjectKey> kind) {
    return byType.values().stream()
        .filter(all -> kind.test(all.get(0).key()))
        .flatMap(List::stream);
  }

  @Nullable KubeObject find(ObjectKey key) {
    return byKey.get(key);
  }

  @Nullable KubeObject find(ResourceType type, String namespace, String name) {
    return find(ObjectKey.of(type, namespace, name));
  }
}
