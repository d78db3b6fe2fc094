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

  /** A whole second copy of the object, of no use to a rule. */
  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  private TemplateMetadata() {}

  /** The template's metadata, or else what the binding's note says of it. */
  static Field of(Binding binding, Field annotations) {
    if (binding.template() != null) {
      return binding.template().at("metadata");
    }
    Field note = annotations.key(ANNOTATION);
    Field metadata =
        Trees.quietly(note.present() ? Trees.fromJson(note.text()).orElse(null) : null);
    if (note.present() && metadata.key("version").count(0) != VERSION) {
      note.doubt("is not in a form that this version of Berth reads, and is ignored");
      return Trees.quietly(null);
    }
    return metadata;
  }

  /** The template's entries under the binding's. */
  static Map<String, String> overlay(Map<String, String> template, Map<String, String> binding) {
    if (template.isEmpty()
        && !binding.containsKey(ANNOTATION)
        && !binding.containsKey(LAST_APPLIED)) {
      return binding;
    }
    Map<String, String> both = new TreeMap<>(template);
    both.putAll(binding);
    both.remove(ANNOTATION);
    both.remove(LAST_APPLIED);
    return Collections.unmodifiableMap(both);
  }

  /** Empty if the template has neither labels nor annotations. */
  static String noteFor(Manifest template) {
    Map<String, Object> note = new TreeMap<>();
    Trees.setUnlessEmpty(note, "labels", template.labels());
    Trees.setUnlessEmpty(
        note, "annotations", overlay(template.at("metadata.annotations").textMap(), Map.of()));
    if (note.isEmpty()) {
      return "";
    }
    note.put("version", VERSION);
    return Trees.toJson(note);
  }
}
