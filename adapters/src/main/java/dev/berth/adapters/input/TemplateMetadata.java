package dev.berth.adapters.input;

import dev.berth.engine.needs.Field;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * Rules see a template's labels and annotations, which Karmada does not copy to its binding. Berth
 * notes them on the bindings that it writes, so that planning those alone gives the same answer.
 */
final class TemplateMetadata {
  static final String ANNOTATION = "berth.dev/template-metadata";
  private static final int VERSION = 1;

  /** The note of a template that has neither labels nor annotations, or does not exist. */
  static final String BLANK_NOTE = "{\"version\":" + VERSION + "}";

  private TemplateMetadata() {}

  /** The template's metadata, or else what the binding's note says of it. */
  static Field of(Binding binding, Field annotations) {
    if (binding.template() != null) {
      return binding.template().at("metadata");
    }
    Field note = annotations.key(ANNOTATION);
    Field metadata =
        Trees.ignoringFaults(note.present() ? Trees.fromJson(note.text()).orElse(null) : null);
    if (note.present() && metadata.key("version").count(0) != VERSION) {
      note.doubt("is not in a form that this version of Berth reads, and is ignored");
      return Trees.ignoringFaults(null);
    }
    return metadata;
  }

  /** Whether the binding has a template somewhere, of which the input says nothing. */
  static boolean unknown(Binding binding) {
    return binding.template() == null
        && exported(binding.object())
        && binding.object().annotation(ANNOTATION).isEmpty();
  }

  /** A binding that is written by hand has no template, and carries its own labels. */
  static boolean exported(Manifest binding) {
    Field metadata = binding.at("metadata");
    return metadata.key("resourceVersion").present()
        || metadata.key("ownerReferences").present()
        || (metadata.key("labels").present()
            && binding.labels().keySet().stream()
                .anyMatch(key -> key.endsWith("karmada.io/permanent-id")));
  }

  /**
   * The annotations that say something of a workload: all but the note, and copies of manifests.
   */
  static Map<String, String> descriptive(Map<String, String> annotations) {
    if (annotations.isEmpty()) {
      return annotations;
    }
    Map<String, String> kept = new TreeMap<>(annotations);
    kept.entrySet()
        .removeIf(
            each ->
                each.getKey().equals(ANNOTATION)
                    || each.getKey().equals(TemplateFactsNote.ANNOTATION)
                    || each.getKey().equals(TemplateReading.ANNOTATION)
                    || ManifestCopies.isCopy(each.getKey(), each.getValue()));
    return kept.size() == annotations.size() ? annotations : Collections.unmodifiableMap(kept);
  }

  /** Empty if the template has neither labels nor annotations. */
  static String noteFor(Manifest template) {
    return noteOf(template.at("metadata"));
  }

  /**
   * The note to write on a binding; empty for none. An earlier note is made again, since it may
   * hold a copy of the manifest.
   */
  static String noteFor(Binding binding) {
    Field metadata = of(binding, binding.object().at("metadata.annotations"));
    if (!metadata.present()) {
      return binding.object().annotation(ANNOTATION);
    }
    String note = noteOf(metadata);
    return note.isEmpty() && exported(binding.object()) ? BLANK_NOTE : note;
  }

  private static String noteOf(Field metadata) {
    Map<String, Object> note = new TreeMap<>();
    Trees.setUnlessEmpty(note, "labels", metadata.key("labels").textMap());
    Trees.setUnlessEmpty(note, "annotations", descriptive(metadata.key("annotations").textMap()));
    if (note.isEmpty()) {
      return "";
    }
    note.put("version", VERSION);
    return Trees.toJson(note);
  }
}
