package dev.berth.adapters.input;

import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.needs.Dependency;
import dev.berth.engine.needs.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Attaches ConfigMaps, Secrets and the like to the bindings that have {@code propagateDeps}. */
final class Dependencies {
  private record Label(ResourceType type, String namespace, String key, String value) {}

  private final Inventory inventory;
  private final Bindings bindings;
  private final Findings findings;

  /** The bindings whose dependencies are known afresh, from their manifests. */
  private final Set<WorkloadId> declared = new HashSet<>();

  private final Map<WorkloadId, SortedSet<WorkloadId>> parents = new HashMap<>();
  private final Map<ResourceType, Map<Label, List<String>>> labelled = new HashMap<>();
  private final List<Runnable> links = new ArrayList<>();

  Dependencies(Inventory inventory, Bindings bindings, Findings findings) {
    this.inventory = inventory;
    this.bindings = bindings;
    this.findings = findings;
  }

  static boolean propagates(Manifest binding) {
    return binding.at("spec.propagateDeps").flag() && !binding.namespace().isEmpty();
  }

  /** Unless they are {@code known}, what an export says follows the parent still does. */
  void declare(Binding parent, List<Dependency> dependencies, boolean known) {
    boolean propagates = propagates(parent.object());
    if (known || !propagates) {
      declared.add(parent.id());
    }
    if (propagates) {
      dependencies.forEach(dependency -> links.add(() -> link(parent.id(), dependency)));
    }
  }

  /** Rewrites {@code requiredBy} once every parent is declared. */
  void attach() {
    links.forEach(Runnable::run);
    for (Binding binding : List.copyOf(bindings.byId().values())) {
      Field before = binding.object().at("spec.requiredBy");
      if (before.present() || parents.containsKey(binding.id())) {
        bindings.put(withParents(binding, before));
      }
    }
  }

  private void link(WorkloadId parent, Dependency dependency) {
    ResourceType type = dependency.type();
    for (String name :
        dependency.name().isEmpty()
            ? select(dependency, parent.namespace())
            : List.of(dependency.name())) {
      Manifest template = inventory.find(type, parent.namespace(), name);
      Binding binding =
          bindings.of(
              new Manifest.Identity(
                  Kinds.group(type.apiVersion()), type.kind(), parent.namespace(), name));
      if (binding == null && template != null) {
        binding = bindings.open(template, findings);
      } else if (binding == null) {
        findings.warn(
            type.kind(),
            parent.namespace() + "/" + name,
            "not planned: a workload depends on it, but it is not in the input");
      }
      if (binding != null && !binding.id().equals(parent)) {
        bindings.put(binding);
        parents.computeIfAbsent(binding.id(), first -> new TreeSet<>()).add(parent);
      }
    }
  }

  private List<String> select(Dependency dependency, String namespace) {
    Map<Label, List<String>> index = labelled.computeIfAbsent(dependency.type(), this::byLabel);
    return dependency.selector().matchLabels().entrySet().stream()
        .flatMap(
            label ->
                index
                    .getOrDefault(
                        new Label(dependency.type(), namespace, label.getKey(), label.getValue()),
                        List.of())
                    .stream())
        .toList();
  }

  private Map<Label, List<String>> byLabel(ResourceType type) {
    Map<Label, List<String>> index = new HashMap<>();
    for (Manifest object : inventory.all(type)) {
      object
          .labels()
          .forEach(
              (key, value) ->
                  index
                      .computeIfAbsent(
                          new Label(type, object.namespace(), key, value),
                          first -> new ArrayList<>())
                      .add(object.name()));
    }
    return index;
  }

  private Binding withParents(Binding binding, Field before) {
    SortedMap<WorkloadId, Map<String, Object>> entries = new TreeMap<>();
    for (Field entry : before.items()) {
      WorkloadId parent =
          new WorkloadId(
              entry.key("namespace").text(binding.id().namespace()), entry.key("name").text());
      if (!declared.contains(parent)) {
        entries.put(parent, Trees.copy(entry.value()));
      }
    }
    for (WorkloadId parent : parents.getOrDefault(binding.id(), Collections.emptySortedSet())) {
      entries.put(parent, Map.of("namespace", parent.namespace(), "name", parent.name()));
    }
    Map<String, Object> tree = Trees.copy(binding.object().tree());
    Map<String, Object> spec = Trees.edit(tree, "spec");
    Trees.setUnlessEmpty(spec, "requiredBy", List.copyOf(entries.values()));
    if (!spec.containsKey("placement") && parents.containsKey(binding.id())) {
      inherit(entries.keySet(), spec);
    }
    return binding.with(tree);
  }

  /**
   * With no policy of its own, a dependency overwrites or is preserved if any parent does or is.
   */
  private void inherit(Set<WorkloadId> ids, Map<String, Object> spec) {
    List<Field> specs =
        ids.stream()
            .map(bindings.byId()::get)
            .filter(Objects::nonNull)
            .map(parent -> parent.object().at("spec"))
            .toList();
    boolean overwrite =
        specs.stream().anyMatch(each -> each.key("conflictResolution").text().equals("Overwrite"));
    spec.put("conflictResolution", overwrite ? "Overwrite" : "Abort");
    spec.put(
        "preserveResourcesOnDeletion",
        specs.stream().anyMatch(each -> each.key("preserveResourcesOnDeletion").flag()));
  }
}
