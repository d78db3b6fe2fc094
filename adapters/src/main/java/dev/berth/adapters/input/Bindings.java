package dev.berth.adapters.input;

import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.needs.Field;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The exported bindings, and those that manifests add or update. */
final class Bindings {
  private final Map<WorkloadId, Binding> byId = new LinkedHashMap<>();
  private @Nullable Map<ObjectKey, WorkloadId> byResource;

  Bindings(List<KubeObject> exported) {
    exported.stream().map(Binding::exported).forEach(this::put);
  }

  Map<WorkloadId, Binding> byId() {
    return byId;
  }

  void put(Binding binding) {
    byId.put(binding.id(), binding);
    if (byResource != null) {
      byResource.putIfAbsent(binding.object().resource(), binding.id());
    }
  }

  /** The binding that places an object, whatever it is called. */
  @Nullable Binding of(ObjectKey resource) {
    if (byResource == null) {
      Map<ObjectKey, WorkloadId> index = new HashMap<>();
      BinaryOperator<WorkloadId> first = BinaryOperator.minBy(Comparator.naturalOrder());
      byId.forEach((id, binding) -> index.merge(binding.object().resource(), id, first));
      byResource = index;
    }
    return byId.get(byResource.get(resource));
  }

  /**
   * The template's binding, or a new one with only {@code spec.resource}; null if its name is
   * taken.
   */
  @Nullable Binding open(KubeObject template, Findings findings) {
    Binding known = of(template.key());
    if (known != null) {
      return new Binding(
          placing(template, known.object()), known.exported(), template, known.policy());
    }
    WorkloadId id = Binding.idFor(template.namespace(), template.name(), template.kind());
    if (byId.containsKey(id)) {
      findings.warn(
          template,
          "gets no binding as "
              + template.type()
              + ", because another object's binding has the same name");
      return null;
    }
    ResourceType type = id.namespace().isEmpty() ? Kinds.CLUSTER_BINDING : Kinds.BINDING;
    Instant created = Times.read(findings.read(template).at("metadata.creationTimestamp"));
    Map<String, Object> metadata =
        Trees.nonEmpty(Map.of("name", id.name(), "namespace", id.namespace()));
    Trees.set(metadata, "creationTimestamp", created == null ? null : created.toString());
    Map<String, Object> tree =
        Map.of("apiVersion", type.apiVersion(), "kind", type.kind(), "metadata", metadata);
    KubeObject blank =
        new KubeObject(template.file(), template.line(), type, ObjectKey.of(id), tree);
    return new Binding(placing(template, blank), null, template, null);
  }

  /** The binding with the template as its {@code spec.resource}. */
  private static KubeObject placing(KubeObject template, KubeObject binding) {
    Field before = binding.at("spec.resource");
    Map<String, Object> resource = Trees.copy(before.value());
    resource.put("apiVersion", template.type().apiVersion());
    resource.put("kind", template.kind());
    resource.put("name", template.name());
    Trees.setUnlessEmpty(resource, "namespace", template.namespace());
    for (String key : List.of("uid", "resourceVersion")) {
      Trees.setUnlessEmpty(
          resource, key, template.at("metadata").key(key).text(before.key(key).text()));
    }
    return binding.with(resource, "spec", "resource");
  }
}
