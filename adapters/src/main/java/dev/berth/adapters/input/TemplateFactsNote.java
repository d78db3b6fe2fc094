package dev.berth.adapters.input;

import dev.berth.engine.model.TemplateFacts;
import dev.berth.engine.needs.Field;
import java.util.Map;
import java.util.TreeMap;

/**
 * The annotation that keeps a workload's {@link TemplateFacts} on its binding, so that the binding
 * alone is read as the same workload.
 */
final class TemplateFactsNote {
  static final String ANNOTATION = "berth.dev/template-facts";
  private static final int VERSION = 1;

  private TemplateFactsNote() {}

  /** Empty where the facts change nothing. */
  static String of(TemplateFacts facts, String kind) {
    Map<String, Object> note = new TreeMap<>();
    Trees.setUnlessEmpty(note, "podLabels", facts.podLabels());
    Trees.setUnlessEmpty(note, "podSelector", facts.podSelector());
    Trees.setUnlessEmpty(note, "volumeClaims", facts.volumeClaims());
    Trees.setUnlessEmpty(note, "autoscaler", facts.autoscaler());
    Trees.setUnlessEmpty(note, "disruptionBudget", facts.disruptionBudget());
    Trees.setUnlessEmpty(
        note, "pods", facts.pods().stream().map(NeedsWriter::requirements).toList());
    Trees.setUnlessEmpty(note, "sizes", facts.sizes());
    Trees.setUnlessEmpty(note, "exclusiveParts", facts.exclusiveParts());
    Trees.setUnlessEmpty(note, "references", facts.references());
    // That a StatefulSet has no claim is worth knowing.
    if (!facts.known() || (note.isEmpty() && !kind.equals("StatefulSet"))) {
      return "";
    }
    note.put("version", VERSION);
    return Trees.toJson(note);
  }

  static TemplateFacts read(Field annotation) {
    if (!annotation.present()) {
      return TemplateFacts.UNKNOWN;
    }
    Field note = Trees.ignoringFaults(Trees.fromJson(annotation.text()).orElse(null));
    if (note.key("version").count(0) != VERSION) {
      annotation.doubt("is not in a form that this version of Berth reads, and is ignored");
      return TemplateFacts.UNKNOWN;
    }
    return new TemplateFacts(
        true,
        note.key("podLabels").items().stream().map(Field::textMap).toList(),
        note.key("podSelector").textMap(),
        note.key("volumeClaims").texts(),
        note.key("autoscaler").text(),
        note.key("disruptionBudget").text(),
        note.key("pods").items().stream().map(NeedsReader::requirements).toList(),
        Trees.copy(note.key("sizes").value()),
        note.key("exclusiveParts").texts(),
        note.key("references").texts());
  }
}
