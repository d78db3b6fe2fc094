package dev.berth.adapters.input;

import java.util.List;
import java.util.Map;

/**
 * All that planning needs of a template, for a caller that keeps no templates at hand.
 *
 * @param metadata the note of its labels and annotations; empty for none
 * @param facts the note of its pods and claims; empty for none
 * @param ending the report that stands in for its clusters' once it has finished; else empty
 */
public record TemplateSummary(String metadata, String facts, List<Map<String, Object>> ending) {
  public static final TemplateSummary BLANK = new TemplateSummary("", "", List.of());

  public static TemplateSummary of(KubeObject template) {
    return new TemplateSummary(
        TemplateMetadata.noteFor(template.manifest),
        TemplateFactsNote.of(TemplateFactsReader.read(template.manifest), template.manifest.kind()),
        FinishedWork.of(template.manifest));
  }

  /** Whether a binding says what its template's pods and claims are. */
  public static boolean hasFacts(KubeObject binding) {
    return !binding.manifest.annotation(TemplateFactsNote.ANNOTATION).isEmpty();
  }

  /** A copy of the binding that is read as if the template were beside it. */
  public KubeObject describe(KubeObject binding) {
    return FinishedWork.noted(binding, ending)
        .withTemplateNote(metadata)
        .with(
            facts.isEmpty() ? null : facts,
            "metadata",
            "annotations",
            TemplateFactsNote.ANNOTATION);
  }
}
