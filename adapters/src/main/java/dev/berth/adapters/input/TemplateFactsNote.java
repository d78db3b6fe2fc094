package dev.berth.adapters.input;

import dev.berth.engine.model.TemplateFacts;
import dev.berth.engine.needs.Field;
import java.util.Map;

/**
 * Keeps a workload's {@link TemplateFacts} on its binding, so that the binding alone is read as the
 * same workload.
 */
final class TemplateFactsNote {
  private TemplateFactsNote() {}

  /** Empty where the facts change nothing. */
  static String of(TemplateFacts facts, String kind) {
    Map<String, Object> note =
        Trees.nonEmpty(
            Map.of(
                "podLabels", facts.podLabels(),
                "podSelector", facts.podSelector(),
                "volumeClaims", facts.volumeClaims(),
                "autoscaler", facts.autoscaler(),
                "disruptionBudget", facts.disruptionBudget(),
                "pods", facts.pods().stream().map(NeedsWriter::requirements).toList(),
                "sizes", facts.sizes(),
                "exclusiveParts", facts.exclusiveParts(),
                "references", facts.references()));
    // That a StatefulSet has no claim is worth knowing.
    boolean tells = facts.known() && (!note.isEmpty() || kind.equals("StatefulSet"));
    return tells ? TemplateNote.FACTS.text(note) : "";
  }

  static TemplateFacts read(Field annotations) {
    Field note = TemplateNote.FACTS.read(annotations);
    if (!note.present()) {
      return TemplateFacts.UNKNOWN;
    }
    return new TemplateFacts(
        true,
        note.key("podLabels").items(Field::textMap),
        note.key("podSelector").textMap(),
        note.key("volumeClaims").texts(),
        note.key("autoscaler").text(),
        note.key("disruptionBudget").text(),
        note.key("pods").items(NeedsReader::requirements),
        Trees.copy(note.key("sizes").value()),
        note.key("exclusiveParts").texts(),
        note.key("references").texts());
  }
}
