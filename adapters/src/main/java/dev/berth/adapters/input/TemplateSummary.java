package dev.berth.adapters.input;

/**
 * All that planning needs of a template, for a caller that keeps no templates at hand.
 *
 * @param metadata the note of its labels and annotations; empty for none
 * @param facts the note of its pods and claims; empty for none
 */
public record TemplateSummary(String metadata, String facts) {
  public static final TemplateSummary BLANK = new TemplateSummary("", "");

  public static TemplateSummary of(KubeObject template) {
    return new TemplateSummary(
        TemplateMetadata.noteFor(template.manifest),
        TemplateFactsNote.of(
            TemplateFactsReader.read(template.manifest), template.manifest.kind()));
  }

  /** Whether a binding says what its template's pods and claims are. */
  public static boolean hasFacts(KubeObject binding) {
    return !binding.manifest.annotation(TemplateFactsNote.ANNOTATION).isEmpty();
  }

  /** A copy of the binding that is read as if the template were beside it. */
  public KubeObject describe(KubeObject binding) {
    return binding
        .withTemplateNote(metadata)
        .with(
            facts.isEmpty() ? null : facts,
            "metadata",
            "annotations",
            TemplateFactsNote.ANNOTATION);
  }
}
