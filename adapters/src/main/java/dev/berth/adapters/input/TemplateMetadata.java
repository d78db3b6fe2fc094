package dev.berth.adapters.input;

import dev.berth.engine.needs.Field;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Rules see a template's labels and annotations, which Karmada does not copy to its binding. Berth
 * notes them on the bindings that it writes, so that planning those alone gives the same answer.
 */
final class TemplateMetadata {

  /** The note of a template that has neither labels nor annotations, or does not exist. */
  static final String BLANK_NOTE = TemplateNote.METADATA.text(Map.of());

  private static final List<String> NOTES =
      Stream.of(TemplateNote.values()).map(note -> note.key).toList();

  private TemplateMetadata() {}

  /** The template's metadata, or else what the binding's note says of it. */
  static Field of(Binding binding, Field annotations) {
    KubeObject template = binding.template();
    return template == null ? TemplateNote.METADATA.read(annotations) : template.at("metadata");
  }

  /** Whether the binding has a template somewhere, of which the input says nothing. */
  static boolean unknown(Binding binding) {
    return binding.template() == null
        && exported(binding.object())
        && !TemplateNote.METADATA.isOn(binding.object());
  }

  /** A binding that is written by hand has no template, and carries its own labels. */
  static boolean exported(KubeObject binding) {
    Field metadata = binding.at("metadata");
    return metadata.key("resourceVersion").present()
        || metadata.key("ownerReferences").present()
        || metadata.key("labels").entries().stream()
            .anyMatch(label -> label.name().endsWith("karmada.io/permanent-id"));
  }

  /**
   * The annotations that say something of a workload: all but the note, and copies of manifests.
   */
  static Map<String, String> descriptive(Map<String, String> annotations) {
    if (annotations.isEmpty()) {
      return annotations;
    }
    Map<String, String> kept = new TreeMap<>(annotations);
    NOTES.forEach(kept::remove);
    kept.entrySet().removeIf(each -> ManifestCopies.isCopy(each.getKey(), each.getValue()));
    return kept.size() == annotations.size() ? annotations : Collections.unmodifiableMap(kept);
  }

  /** Empty if the template has neither labels nor annotations. */
  static String noteFor(KubeObject template) {
    return noteOf(template.at("metadata"));
  }

  /**
   * The note to write on a binding; empty for none. An earlier note is made again, since it may
   * hold a copy of the manifest.
   */
  static String noteFor(Binding binding) {
    Field metadata = of(binding, binding.object().at("metadata.annotations"));
    if (!metadata.present()) {
      return binding.object().annotation(TemplateNote.METADATA.key);
    }
    String note = noteOf(metadata);
    return note.isEmpty() && exported(binding.object()) ? BLANK_NOTE : note;
  }

  private static String noteOf(Field metadata) {
    Map<String, Object> note = new TreeMap<>();
    Trees.setUnlessEmpty(note, "labels", metadata.key("labels").textMap());
    Trees.setUnlessEmpty(note, "annotations", descriptive(metadata.key("annotations").textMap()));
    return note.isEmpty() ? "" : TemplateNote.METADATA.text(note);
  }
}
