package dev.berth.adapters.input;

import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.needs.Field;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A binding as it will be planned, with what it was made or updated from.
 *
 * @param exported the binding as the input has it; null if it is new
 */
record Binding(
    Manifest object,
    @Nullable Manifest exported,
    @Nullable Manifest template,
    @Nullable Manifest policy) {
  static Binding exported(Manifest object) {
    return new Binding(object, object, null, null);
  }

  /** Karmada's name for a template's binding. It leaves out the API group, so two can collide. */
  static WorkloadId idFor(String namespace, String name, String kind) {
    return new WorkloadId(
        namespace, (name.replace(':', '.') + "-" + kind).toLowerCase(Locale.ROOT));
  }

  WorkloadId id() {
    return new WorkloadId(object.namespace(), object.name());
  }

  /** The object that it places. */
  Manifest.Identity resource() {
    Field resource = object.at("spec.resource");
    return new Manifest.Identity(
        Kinds.group(resource.key("apiVersion").text()),
        resource.key("kind").text(),
        object.namespace(),
        resource.key("name").text());
  }

  Binding with(Map<String, ?> tree) {
    return new Binding(object.with(tree), exported, template, policy);
  }

  /** With notes of what its template says, and without copies of manifests. */
  KubeObject toWrite(Workload workload) {
    Map<String, Object> tree = Trees.copy(object.tree());
    Map<String, Object> metadata = Trees.edit(tree, "metadata");
    Map<String, Object> notes = Trees.copy(metadata.get("annotations"));
    notes
        .entrySet()
        .removeIf(each -> ManifestCopies.isCopy(each.getKey(), String.valueOf(each.getValue())));
    Trees.setUnlessEmpty(notes, TemplateMetadata.ANNOTATION, TemplateMetadata.noteFor(this));
    if (template != null) {
      Trees.setUnlessEmpty(
          notes,
          TemplateFactsNote.ANNOTATION,
          TemplateFactsNote.of(workload.template(), workload.kind()));
    }
    Trees.setUnlessEmpty(metadata, "namespace", workload.namespace());
    Trees.setUnlessEmpty(metadata, "annotations", notes);
    Trees.setUnlessEmpty(tree, "status", tree.get("status"));
    return new KubeObject(object.with(tree));
  }
}
