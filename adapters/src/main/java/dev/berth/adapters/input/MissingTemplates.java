package dev.berth.adapters.input;

import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.rules.MetadataRead;
import dev.berth.engine.rules.RuleBook;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Finds exported bindings whose templates' labels and annotations are unknown. A rule on those
 * would pass every one of them in silence.
 */
final class MissingTemplates {
  private static final int MOST_NAMED = 10;

  private MissingTemplates() {}

  static List<Workload> among(List<Workload> workloads, Function<WorkloadId, Binding> bindings) {
    return workloads.stream()
        .filter(each -> each.hasPlacement() || !each.requiredBy().isEmpty())
        .filter(each -> TemplateMetadata.unknown(bindings.apply(each.id())))
        .toList();
  }

  /** Throws a {@link BadInputException} if a rule reads what only a missing template could say. */
  static void refuseIfRead(
      List<Workload> workloads, Function<WorkloadId, Binding> bindings, Supplier<RuleBook> rules) {
    List<Workload> lacking = among(workloads, bindings);
    if (lacking.isEmpty()) {
      return;
    }
    for (MetadataRead read : rules.get().metadataReads()) {
      // A binding's own entry overrides its template's, so then the template does not matter.
      List<Binding> undecided =
          lacking.stream()
              .filter(each -> !read.answeredBy(each))
              .map(each -> bindings.apply(each.id()))
              .toList();
      if (!undecided.isEmpty()) {
        Manifest first = undecided.get(0).object();
        throw new BadInputException(
            List.of(
                new Problem(
                    first.file(),
                    first.toString(),
                    "spec.resource",
                    read
                        + ", which Karmada does not copy from a template to its binding, and the input lacks "
                        + (undecided.size() == 1 ? "the template " : "the templates ")
                        + templatesOf(undecided)
                        + ". Export the control plane with `berth snapshot`, or add the manifests")));
      }
    }
  }

  private static String templatesOf(List<Binding> bindings) {
    String named =
        bindings.stream()
            .limit(MOST_NAMED)
            .map(Binding::resource)
            .map(
                each ->
                    each.kind()
                        + " "
                        + (each.namespace().isEmpty() ? "" : each.namespace() + "/")
                        + each.name())
            .collect(Collectors.joining(", "));
    return bindings.size() <= MOST_NAMED
        ? named
        : named + " and " + (bindings.size() - MOST_NAMED) + " more";
  }
}
