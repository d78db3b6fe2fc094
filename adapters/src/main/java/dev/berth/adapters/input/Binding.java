package dev.berth.adapters.input;

import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A binding as it will be planned, with what it was made or updated from.
 *
 * @param exported the binding as the input has it; null if it is new
 */
record Binding(
    KubeObject object,
    @Nullable KubeObject exported,
    @Nullable KubeObject template,
    @Nullable KubeObject policy) {
  static Binding exported(KubeObject object) {
    return new Binding(object, object, null, null);
  }

  /** Karmada's name for a template's binding. It leaves out the API group, so two can collide. */
  static WorkloadId idFor(String namespace, String name, String kind) {
    return new WorkloadId(
        namespace, (name.replace(':', '.') + "-" + kind).toLowerCase(Locale.ROOT));
  }

  WorkloadId id() {
    return object.key().id();
  }

  Binding with(KubeObject changed) {
    return new Binding(changed, exported, template, policy);
  }

  /** With notes of what its template says, and without copies of manifests. */
  KubeObject toWrite(Workload workload) {
    Map<String, Object> tree = Trees.copy(object.tree());
    Map<String, Object> metadata = Trees.edit(tree, "metadata");
    Map<String, Object> notes = Trees.copy(metadata.get("annotations"));
    notes
        .entrySet()
        .removeIf(each -> ManifestCopies.isCopy(each.getKey(), String.valueOf(each.getValue())));
    Trees.setUnlessEmpty(notes, TemplateNote.METADATA.key, TemplateMetadata.noteFor(this));
    if (template != null) {
      String facts = TemplateFactsNote.of(workload.template(), workload.kind());
      Trees.setUnlessEmpty(notes, TemplateNote.FACTS.key, facts);
    }
    Trees.setUnlessEmpty(metadata, "namespace", workload.namespace());
    Trees.setUnlessEmpty(metadata, "annotations", notes);
    Trees.setUnlessEmpty(tree, "status", tree.get("status"));
    return object.withTree(tree);
  }
}
