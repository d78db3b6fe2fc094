package dev.berth.adapters.input;

import dev.berth.engine.model.Component;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Reference;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.needs.EmbeddedPods;
import dev.berth.engine.needs.Fault;
import dev.berth.engine.needs.Field;
import dev.berth.engine.needs.NeedsVerdicts;
import dev.berth.engine.needs.Template;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.rules.RuleException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the rules read in the template of a binding that Karmada made. It is noted in an annotation,
 * so that the binding's spec stays as it is stored.
 *
 * @param yields whether a binding that states its needs knows better
 * @param references what follows it under {@code propagateDeps}
 * @param fault why the template cannot be read; else empty
 */
public record TemplateReading(
    Needs needs, boolean yields, List<Reference> references, String fault) {
  public static final TemplateReading BLANK =
      new TemplateReading(Needs.NOTHING, true, List.of(), "");

  /** Reads a template by itself. */
  public static TemplateReading of(KubeObject template, RuleBook rules) {
    Template fact = new Template(template.tree());
    NeedsVerdicts verdicts = new NeedsVerdicts();
    try {
      rules.interpret(List.of(fact), verdicts);
    } catch (RuleException failed) {
      return unreadable(String.valueOf(failed.getMessage()));
    }
    TemplateReading reading = of(fact, verdicts);
    return fact.faults().stream()
        .filter(Fault::fatal)
        .findFirst()
        .map(fault -> unreadable(template + ", " + fault.field() + ": " + fault.message()))
        .orElse(reading);
  }

  private static TemplateReading unreadable(String fault) {
    return new TemplateReading(Needs.NOTHING, true, List.of(), fault);
  }

  static TemplateReading of(Template fact, NeedsVerdicts verdicts) {
    List<Component> embedded =
        !verdicts.knows(fact) && verdicts.countsEmbeddedPods(fact)
            ? EmbeddedPods.in(fact.spec()).components()
            : List.of();
    return new TemplateReading(
        verdicts.knows(fact) ? verdicts.of(fact) : new Needs(0, null, embedded),
        verdicts.yieldsToBinding(fact),
        verdicts.dependenciesOf(fact).stream()
            .filter(each -> !each.name().isEmpty())
            .map(each -> new Reference(each.type(), each.name(), Map.of(), Map.of()))
            .toList(),
        "");
  }

  /** The references that follow a binding. */
  public List<Reference> following(KubeObject binding) {
    return Dependencies.propagates(binding) ? references : List.of();
  }

  /**
   * A copy of the binding with this reading noted.
   *
   * @param summaries gives what is known of each reference
   */
  public KubeObject describe(KubeObject binding, Function<Reference, TemplateSummary> summaries) {
    List<?> entries =
        following(binding).stream().map(each -> written(each, summaries.apply(each))).toList();
    Map<String, Object> note =
        Trees.nonEmpty(Map.of("needs", NeedsWriter.fields(needs), "references", entries));
    boolean blank = note.isEmpty();
    note.put("yields", yields);
    return binding.withAnnotation(
        TemplateNote.NEEDS.key, blank ? "" : TemplateNote.NEEDS.text(note));
  }

  private static Map<String, Object> written(Reference reference, TemplateSummary summary) {
    Map<String, Object> entry = Trees.copy(Trees.fromJson(summary.metadata()).orElse(null));
    entry.remove("version");
    entry.put("apiVersion", reference.type().apiVersion());
    entry.put("kind", reference.type().kind());
    entry.put("name", reference.name());
    return entry;
  }

  static TemplateReading read(Field annotations, NeedsReader needs) {
    Field note = TemplateNote.NEEDS.read(annotations);
    if (!note.present()) {
      return BLANK;
    }
    List<Reference> references = note.key("references").items(TemplateReading::reference);
    return new TemplateReading(
        needs.read(note.key("needs"), fault -> {}), note.key("yields").flag(), references, "");
  }

  private static Reference reference(Field entry) {
    Map<String, String> labels = entry.key("labels").textMap();
    Map<String, String> annotations = entry.key("annotations").textMap();
    return new Reference(Kinds.of(entry), entry.key("name").text(), labels, annotations);
  }

  /** What to count in place of a binding's own needs; null if those are right. */
  @Nullable Needs correcting(ResourceType type, Needs stored) {
    Needs counted = yields && stored.runsPods() ? stored : CountedNeeds.of(type, stored, needs);
    return counted.equals(stored) ? null : counted;
  }
}
