package dev.berth.adapters.input;

import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.WorkloadId;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The exported bindings, and those that manifests add or update. */
final class Bindings {
  private final Map<WorkloadId, Binding> byId = new LinkedHashMap<>();
  private @Nullable Map<Manifest.Identity, WorkloadId> byResource;

  Bindings(List<Manifest> exported) {
    exported.stream().map(Binding::exported).forEach(this::put);
  }

  Map<WorkloadId, Binding> byId() {
    return byId;
  }

  void put(Binding binding) {
    byId.put(binding.id(), binding);
    if (byResource != null) {
      byResource.putIfAbsent(binding.resource(), binding.id());
    }
  }

  /** The binding that places an object, whatever it is called. */
  @Nullable Binding of(Manifest.Identity resource) {
    if (byResource == null) {
      Map<Manifest.Identity, WorkloadId> index = new HashMap<>();
      byId.forEach(
          (id, binding) ->
              index.merge(
                  binding.resource(), id, (one, other) -> one.compareTo(other) <= 0 ? one : other));
      byResource = index;
    }
    return byId.get(byResource.get(resource));
  }

  /**
   * The template's binding, or a new one with only {@code spec.resource}; null if its name is
   * taken.
   */
  @Nullable Binding open(Manifest template, Findings findings) {
    Binding known = of(template.identity());
    WorkloadId id =
        known != null
            ? known.id()
            : Binding.idFor(template.namespace(), template.name(), template.kind());
    if (known == null && byId.containsKey(id)) {
      findings.warn(
          template,
          "gets no binding as "
              + template.type()
              + ", because another object's binding has the same name");
      return null;
    }
    ResourceType type = id.namespace().isEmpty() ? Kinds.CLUSTER_BINDING : Kinds.BINDING;
    Map<String, Object> tree = Trees.copy(known == null ? null : known.object().tree());
    if (known == null) {
      tree.put("apiVersion", type.apiVersion());
      tree.put("kind", type.kind());
      Map<String, Object> metadata = Trees.edit(tree, "metadata");
      metadata.put("name", id.name());
      Trees.setUnlessEmpty(metadata, "namespace", id.namespace());
      Instant created = Times.read(findings.read(template).at("metadata.creationTimestamp"));
      Trees.set(metadata, "creationTimestamp", created == null ? null : created.toString());
    }
    Map<String, Object> resource = Trees.edit(Trees.edit(tree, "spec"), "resource");
    resource.putAll(
        Map.of(
            "apiVersion",
            template.type().apiVersion(),
            "kind",
            template.kind(),
            "name",
            template.name()));
    Trees.setUnlessEmpty(resource, "namespace", template.namespace());
    for (String key : List.of("uid", "resourceVersion")) {
      Trees.setUnlessEmpty(
          resource,
          key,
          template.at("metadata").key(key).text(Trees.ignoringFaults(resource).key(key).text()));
    }
    return known == null
        ? new Binding(
            new Manifest(template.file(), template.line(), type, id.namespace(), id.name(), tree),
            null,
            template,
            null)
        : new Binding(known.object().with(tree), known.exported(), template, known.policy());
  }
}
