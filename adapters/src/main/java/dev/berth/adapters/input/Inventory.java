package dev.berth.adapters.input;

import dev.berth.engine.model.ResourceType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The input's objects, by type and by identity. */
final class Inventory {
  private final Map<Manifest.Identity, Manifest> byIdentity = new HashMap<>();
  private final SortedMap<ResourceType, List<Manifest>> byType =
      new TreeMap<>(
          Comparator.comparing(ResourceType::kind).thenComparing(ResourceType::apiVersion));

  /** Adds an object, unless one with its identity is there already, which is then returned. */
  @Nullable Manifest add(Manifest object) {
    Manifest first = byIdentity.putIfAbsent(object.identity(), object);
    if (first == null) {
      byType.computeIfAbsent(object.type(), type -> new ArrayList<>()).add(object);
    }
    return first;
  }

  Set<ResourceType> types() {
    return byType.keySet();
  }

  /** In input order. */
  List<Manifest> all(ResourceType type) {
    return byType.getOrDefault(type, List.of());
  }

  List<Manifest> all(ResourceType type, ResourceType other) {
    return Stream.concat(all(type).stream(), all(other).stream()).toList();
  }

  @Nullable Manifest find(ResourceType type, String namespace, String name) {
    return byIdentity.get(
        new Manifest.Identity(Kinds.group(type.apiVersion()), type.kind(), namespace, name));
  }
}
