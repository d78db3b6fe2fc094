package dev.berth.adapters.input;

import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.rules.MetadataRead;
import dev.berth.engine.rules.RuleBook;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Finds exported bindings whose templates' labels and annotations are unknown. A rule on those
 * would pass every one of them in silence.
 */
final class MissingTemplates {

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
        KubeObject first = undecided.get(0).object();
        List<String> templates =
            undecided.stream().map(each -> each.object().resource().toString()).toList();
        String why =
            read
                + ", which Karmada does not copy from a template to its binding, and the input lacks "
                + (templates.size() == 1 ? "the template " : "the templates ")
                + Findings.listed(templates)
                + ". Export the control plane with `berth snapshot`, or add the manifests";
        throw new BadInputException(
            new Problem(first.file(), first.toString(), "spec.resource", why));
      }
    }
  }
}
