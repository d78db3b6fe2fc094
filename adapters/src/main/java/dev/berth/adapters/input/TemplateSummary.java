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
        TemplateMetadata.noteFor(template),
        TemplateFactsNote.of(TemplateFactsReader.read(template), template.kind()),
        FinishedWork.of(template));
  }

  /** Whether a binding says what its template's pods and claims are. */
  public static boolean hasFacts(KubeObject binding) {
    return TemplateNote.FACTS.isOn(binding);
  }

  /** A copy of the binding that is read as if the template were beside it. */
  public KubeObject describe(KubeObject binding) {
    return FinishedWork.noted(binding, ending)
        .withAnnotation(TemplateNote.METADATA.key, metadata)
        .withAnnotation(TemplateNote.FACTS.key, facts);
  }
}
