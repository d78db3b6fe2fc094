package dev.berth.adapters.input;

import dev.berth.engine.model.Component;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Reference;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.needs.Dependency;
import dev.berth.engine.needs.EmbeddedPods;
import dev.berth.engine.needs.Fault;
import dev.berth.engine.needs.Field;
import dev.berth.engine.needs.NeedsVerdicts;
import dev.berth.engine.needs.Template;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.rules.RuleException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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

  static final String ANNOTATION = "berth.dev/template-needs";
  private static final int VERSION = 1;

  /** Reads a template by itself. */
  public static TemplateReading of(KubeObject template, RuleBook rules) {
    Template fact = new Template(template.manifest.tree());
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
            .map(TemplateReading::reference)
            .toList(),
        "");
  }

  private static Reference reference(Dependency dependency) {
    return new Reference(dependency.type(), dependency.name(), Map.of(), Map.of());
  }

  /** The references that follow a binding. */
  public List<Reference> following(KubeObject binding) {
    return Dependencies.propagates(binding.manifest) ? references : List.of();
  }

  /**
   * A copy of the binding with this reading noted.
   *
   * @param summaries gives what is known of each reference
   */
  public KubeObject describe(KubeObject binding, Function<Reference, TemplateSummary> summaries) {
    Map<String, Object> note = new TreeMap<>();
    Trees.setUnlessEmpty(note, "needs", NeedsWriter.fields(needs));
    Trees.setUnlessEmpty(
        note,
        "references",
        following(binding).stream().map(each -> written(each, summaries.apply(each))).toList());
    String text = note.isEmpty() ? null : Trees.toJson(versioned(note));
    return binding.with(text, "metadata", "annotations", ANNOTATION);
  }

  private Map<String, Object> versioned(Map<String, Object> note) {
    note.putAll(Map.of("version", VERSION, "yields", yields));
    return note;
  }

  private static Map<String, Object> written(Reference reference, TemplateSummary summary) {
    Map<String, Object> entry =
        Trees.copy(
            summary.metadata().isEmpty() ? null : Trees.fromJson(summary.metadata()).orElse(null));
    entry.remove("version");
    entry.put("apiVersion", reference.type().apiVersion());
    entry.put("kind", reference.type().kind());
    entry.put("name", reference.name());
    return entry;
  }

  static TemplateReading read(Field annotation, NeedsReader needs) {
    if (!annotation.present()) {
      return BLANK;
    }
    Field note = Trees.ignoringFaults(Trees.fromJson(annotation.text()).orElse(null));
    if (note.key("version").count(0) != VERSION) {
      annotation.doubt("is not in a form that this version of Berth reads, and is ignored");
      return BLANK;
    }
    return new TemplateReading(
        needs.read(note.key("needs"), fault -> {}),
        note.key("yields").flag(),
        note.key("references").items().stream()
            .map(
                each ->
                    new Reference(
                        new ResourceType(each.key("apiVersion").text(), each.key("kind").text()),
                        each.key("name").text(),
                        each.key("labels").textMap(),
                        each.key("annotations").textMap()))
            .toList(),
        "");
  }

  /** What to count in place of a binding's own needs; null if those are right. */
  @Nullable Needs correcting(ResourceType type, Needs stored) {
    Needs counted = yields && stored.runsPods() ? stored : CountedNeeds.of(type, stored, needs);
    return counted.equals(stored) ? null : counted;
  }
}
