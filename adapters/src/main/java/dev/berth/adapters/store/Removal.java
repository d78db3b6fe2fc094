package dev.berth.adapters.store;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.engine.needs.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * What the deletion of one object takes along.
 *
 * @param gone the object, its binding, and the dependencies that only that required
 * @param orphaned the other dependencies, as they are without it
 */
record Removal(List<KubeObject> gone, List<KubeObject> orphaned) {
  static final Removal NONE = new Removal(List.of(), List.of());

  static Removal of(Row row, Catalog catalog) {
    List<KubeObject> gone = new ArrayList<>(List.of(row.object()));
    List<KubeObject> orphaned = new ArrayList<>();
    ObjectKey binding = Objects.requireNonNullElse(catalog.bindingOf(row.key()), row.key());
    if (!binding.equals(row.key())) {
      gone.add(catalog.object(binding));
    }
    for (ObjectKey dependent : catalog.dependentsOf(binding)) {
      KubeObject follower = catalog.object(dependent);
      List<?> parents =
          follower.at("spec.requiredBy").items().stream()
              .filter(each -> !Catalog.parentIn(each, follower).equals(binding))
              .map(Field::value)
              .toList();
      (parents.isEmpty() && !follower.at("spec.placement").present() ? gone : orphaned)
          .add(follower.with(parents.isEmpty() ? null : parents, "spec", "requiredBy"));
    }
    return new Removal(gone, orphaned);
  }
}
