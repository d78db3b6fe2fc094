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
  private record Label(String namespace, String key, String value) {}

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

  static boolean propagates(KubeObject binding) {
    return binding.at("spec.propagateDeps").flag() && !binding.namespace().isEmpty();
  }

  /** The binding that an entry of {@code requiredBy} names. */
  static WorkloadId parent(Field entry, String namespace) {
    return new WorkloadId(entry.key("namespace").text(namespace), entry.key("name").text());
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

    for (String name :
        dependency.name().isEmpty()
            ? select(dependency, parent.namespace())
            : List.of(dependency.name())) {
      ObjectKey key = ObjectKey.of(dependency.type(), parent.namespace(), name);
      KubeObject template = inventory.find(key);
      Binding binding = bindings.of(key);
      if (binding == null && template != null) {
        binding = bindings.open(template, findings);
      } else if (binding == null) {
        findings.warn(
            key.kind(),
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
        .map(label -> new Label(namespace, label.getKey(), label.getValue()))
        .flatMap(label -> index.getOrDefault(label, List.of()).stream())
        .toList();
  }

  private Map<Label, List<String>> byLabel(ResourceType type) {
    Map<Label, List<String>> index = new HashMap<>();
    for (KubeObject object : inventory.all(type)) {
      for (Field each : object.at("metadata.labels").entries()) {
        Label label = new Label(object.namespace(), each.name(), each.text());
        index.computeIfAbsent(label, first -> new ArrayList<>()).add(object.name());
      }
    }
    return index;
  }

  private Binding withParents(Binding binding, Field before) {
    SortedMap<WorkloadId, Map<String, Object>> entries = new TreeMap<>();
    for (Field entry : before.items()) {
      WorkloadId parent = parent(entry, binding.id().namespace());
      if (!declared.contains(parent)) {
        entries.put(parent, Trees.copy(entry.value()));
      }
    }
    for (WorkloadId parent : parents.getOrDefault(binding.id(), Collections.emptySortedSet())) {
      entries.put(parent, Map.of("namespace", parent.namespace(), "name", parent.name()));
    }
    Map<String, Object> spec = Trees.copy(binding.object().at("spec").value());
    Trees.setUnlessEmpty(spec, "requiredBy", List.copyOf(entries.values()));
    if (!spec.containsKey("placement") && parents.containsKey(binding.id())) {
      inherit(entries.keySet(), spec);
    }
    return binding.with(binding.object().with(spec, "spec"));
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
