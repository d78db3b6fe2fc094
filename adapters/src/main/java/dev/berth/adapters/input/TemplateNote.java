package dev.berth.adapters.input;

import dev.berth.engine.needs.Field;
import java.util.List;
import java.util.Map;

/** The annotations in which a binding keeps what its template says, each as JSON with a version. */
enum TemplateNote {
  METADATA("berth.dev/template-metadata", 1),
  FACTS("berth.dev/template-facts", 1),
  NEEDS("berth.dev/template-needs", 1);

  final String key;
  private final int version;

  TemplateNote(String key, int version) {
    this.key = key;
    this.version = version;
  }

  String text(Map<String, Object> fields) {
    return Trees.toJson(Trees.with(fields, List.of("version"), version));
  }

  /** The note among a binding's annotations. One of another version counts as absent. */
  Field read(Field annotations) {
    Field annotation = annotations.key(key);
    if (!annotation.present()) {
      return annotation;
    }
    Field note = Trees.ignoringFaults(Trees.fromJson(annotation.text()).orElse(null));
    if (note.key("version").count(0) != version) {
      annotation.doubt("is not in a form that this version of Berth reads, and is ignored");
      return annotation.holding(null);
    }
    return note;
  }

  boolean isOn(KubeObject binding) {
    return !binding.annotation(key).isEmpty();
  }
}
