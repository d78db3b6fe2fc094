package dev.berth.adapters.input;

import dev.berth.engine.model.Needs;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.needs.Dependency;
import dev.berth.engine.needs.NeedsVerdicts;
import dev.berth.engine.needs.Template;
import dev.berth.engine.rules.RuleBook;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes and updates bindings from policies and the manifests that they select. */
final class Propagation {
  /** Karmada sends these along or reads them itself, so no policy is missing. */
  private static final Set<ResourceType> NEED_NO_POLICY =
      Set.of(Kinds.NAMESPACE, Kinds.PRIORITY_CLASS, Kinds.DEFINITION);

  private final Inventory inventory;
  private final Provenance provenance;
  private final Bindings bindings;
  private final Findings findings;
  private final Ownership ownership;
  private final PolicyFields fields;
  private final Autoscalers autoscalers;
  private final List<KubeObject> unselected = new ArrayList<>();

  Propagation(
      Inventory inventory,
      Provenance provenance,
      Bindings bindings,
      Autoscalers autoscalers,
      Findings findings) {
    this.autoscalers = autoscalers;
    this.inventory = inventory;
    this.provenance = provenance;
    this.bindings = bindings;
    this.findings = findings;
    this.ownership = new Ownership(inventory, provenance, findings);
    this.fields = new PolicyFields(inventory, findings);
  }

  void run(Supplier<RuleBook> rules) {
    oldestFirst().forEach(this::bind);
    if (ownership.hasPolicies()) {
      List.copyOf(bindings.byId().values()).stream()
          .filter(binding -> binding.template() == null)
          .forEach(this::refresh);
    }
    ownership.warnOfIdlePolicies();
    interpret(rules);
    for (KubeObject template : unselected) {
      if (bindings.of(template.key()) == null && !NEED_NO_POLICY.contains(template.type())) {
        String reason = Unselectable.reason(template);
        findings.warn(
            template, "not planned: " + (reason.isEmpty() ? "no policy selects it" : reason));
      }
    }
  }

  /** Of two templates that want one binding name, the older has it. */
  private List<KubeObject> oldestFirst() {
    record Aged(String created, KubeObject template) {}
    return inventory
        .ofKinds(kind -> !Unselectable.kind(kind))
        .map(template -> new Aged(template.at("metadata.creationTimestamp").text("~"), template))
        .sorted(Comparator.comparing(Aged::created))
        .map(Aged::template)
        .toList();
  }

  private void bind(KubeObject template) {
    Binding known = bindings.of(template.key());
    boolean stored = provenance.stored(template);
    Policy policy = stored && !ownership.hasProposals() ? null : ownership.of(template, known);
    if (stored && (policy == null || !ownership.byProposal(policy, known))) {
      if (known != null) {
        bindings.put(new Binding(known.object(), known.exported(), template, null));
      }
      return;
    }
    if (!Unselectable.reason(template).isEmpty() || (policy == null && known == null)) {
      unselected.add(template);
      return;
    }
    Binding binding = bindings.open(template, findings);
    if (binding != null && policy != null) {
      binding = fields.apply(policy, binding);
    }
    if (binding == null) {
      return;
    }
    if (policy != null
        && policy.lazy()
        && known != null
        && !Objects.equals(placementOf(known), placementOf(binding))) {
      findings.warn(
          policy.object(),
          "is Lazy, so its new placement waits for the next change to each manifest; the plan assumes that change");
    }
    bindings.put(fields.group(binding));
  }

  /** A change to a policy alone reaches the exported bindings that it owns. */
  private void refresh(Binding binding) {
    Policy policy = ownership.of(binding);
    if (policy == null
        || policy.lazy()
        || (provenance.stored(binding.object()) && !ownership.byProposal(policy, binding))) {
      return;
    }
    Binding refreshed = fields.apply(policy, binding);
    if (refreshed != null) {
      bindings.put(fields.group(refreshed));
    }
  }

  private static String placementOf(Binding binding) {
    return AppliedPlacements.annotationFor(binding.object().at("spec.placement"));
  }

  private void interpret(Supplier<RuleBook> rules) {
    Map<Template, Binding> facts = new LinkedHashMap<>();
    for (Binding binding : bindings.byId().values()) {
      if (binding.template() != null && binding.object().at("spec.placement").present()) {
        KubeObject template = binding.template();
        Integer implied =
            asStored(binding) ? null : autoscalers.impliedReplicas(template, binding.exported());
        facts.put(factFor(template, implied), binding);
      }
    }
    if (facts.isEmpty()) {
      return;
    }
    NeedsVerdicts verdicts = new NeedsVerdicts();
    rules.get().interpret(facts.keySet(), verdicts);
    Interpretation interpretation = new Interpretation(verdicts, inventory, findings);
    NeedsWriter writer = new NeedsWriter();
    Dependencies dependencies = new Dependencies(inventory, bindings, findings);
    facts.forEach(
        (fact, binding) -> {
          KubeObject template = Objects.requireNonNull(binding.template());
          Needs needs = interpretation.of(fact, binding);
          if (asStored(binding) || interpretation.onlyRecounts(fact, binding)) {
            bindings.put(
                binding.with(noted(binding, TemplateReading.of(fact, verdicts), rules.get())));
          } else if (needs != null) {
            KubeObject object = noted(binding, TemplateReading.BLANK, rules.get());
            bindings.put(binding.with(writer.written(needs, object)));
          }
          if (!asStored(binding) || binding.policy() != null) {
            dependencies.declare(
                binding, verdicts.dependenciesOf(fact), verdicts.knowsDependencies(fact));
          } else if (Dependencies.propagates(binding.object())) {
            dependencies.declare(binding, proposed(verdicts.dependenciesOf(fact), binding), false);
          }
          fact.faults().forEach(findings.against(template));
        });
    dependencies.attach();
  }

  /** Whether Karmada has made the binding from this very template. */
  private boolean asStored(Binding binding) {
    return binding.exported() != null
        && provenance.stored(Objects.requireNonNull(binding.template()));
  }

  /** The dependencies of a stored binding that the user's own files bring. */
  private List<Dependency> proposed(List<Dependency> dependencies, Binding parent) {
    return dependencies.stream()
        .filter(
            each -> {
              KubeObject found = inventory.find(each.type(), parent.id().namespace(), each.name());
              return found != null && !provenance.stored(found);
            })
        .toList();
  }

  private KubeObject noted(Binding binding, TemplateReading reading, RuleBook rules) {
    String namespace = binding.id().namespace();
    return reading.describe(
        binding.object(),
        reference -> {
          KubeObject found = inventory.find(reference.type(), namespace, reference.name());
          if (found != null) {
            return TemplateSummary.of(found);
          }
          if (!rules.metadataReads().isEmpty()) {
            findings.warn(
                reference.type().kind(),
                namespace + "/" + reference.name(),
                "a workload depends on it, but it is not in the input, so rules see none of its labels");
          }
          return TemplateSummary.BLANK;
        });
  }

  private Template factFor(KubeObject template, @Nullable Integer impliedReplicas) {
    Template.Others others =
        (type, name) -> {
          KubeObject beside = inventory.find(type, template.namespace(), name);
          KubeObject found = beside != null ? beside : inventory.find(type, "", name);
          return found == null ? null : found.tree();
        };
    if (impliedReplicas == null
        && template.at("metadata.namespace").text().equals(template.namespace())) {
      return new Template(template.tree(), others);
    }
    Map<String, Object> tree = Trees.copy(template.tree());
    Trees.setUnlessEmpty(Trees.edit(tree, "metadata"), "namespace", template.namespace());
    if (impliedReplicas != null) {
      Trees.edit(tree, "spec").put("replicas", impliedReplicas);
    }
    return new Template(tree, others);
  }
}
