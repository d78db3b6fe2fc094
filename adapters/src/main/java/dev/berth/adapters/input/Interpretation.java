package dev.berth.adapters.input;

import dev.berth.engine.model.Component;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.needs.EmbeddedPods;
import dev.berth.engine.needs.NeedsVerdicts;
import dev.berth.engine.needs.Template;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which needs a binding gets from its template, and names what could not be read. */
final class Interpretation {
  private static final ResourceType CUSTOMIZATION =
      new ResourceType("config.karmada.io/v1alpha1", "ResourceInterpreterCustomization");
  private static final Pattern WORKLOAD_NAME =
      Pattern.compile(".*(Job|Deployment|InferenceService)");
  private static final String TEACH =
      "; teach Berth the kind with a rule in --rules (docs/workloads.md)";

  private final NeedsVerdicts verdicts;
  private final Findings findings;
  private final Map<ResourceType, KubeObject> customizations = new HashMap<>();

  Interpretation(NeedsVerdicts verdicts, Inventory inventory, Findings findings) {
    this.verdicts = verdicts;
    this.findings = findings;
    for (KubeObject each : inventory.all(CUSTOMIZATION)) {
      if (Stream.of("replicaResource", "componentResource", "dependencyInterpretation")
          .anyMatch(script -> each.at("spec.customizations").key(script).present())) {
        customizations.put(Kinds.of(each.at("spec.target")), each);
      }
    }
  }

  /** Null if the binding keeps what it says. */
  @Nullable Needs of(Template fact, Binding binding) {
    KubeObject template = Objects.requireNonNull(binding.template());
    KubeObject exported = binding.exported();
    boolean stated = exported != null && statesNeeds(exported);
    KubeObject customization = customizations.get(template.type());
    if (customization != null && !verdicts.taught(fact)) {
      findings.warn(
          customization,
          "its Lua is not run, so Berth may read " + template.type() + " otherwise" + TEACH);
    }
    if (!verdicts.knows(fact)) {
      return unknown(fact, template, stated, customization != null);
    }
    Needs needs = verdicts.of(fact);
    if (stated && verdicts.yieldsToBinding(fact)) {
      return null;
    }
    if (exported == null || !exported.at("spec.clusters").present()) {
      return needs;
    }
    if (stated) {
      // Components would take away the counts that Karmada gave its clusters.
      return recounts(needs, exported) && TemplateMetadata.exported(exported) && pods(needs) > 0
          ? CountedNeeds.inReplicas(needs, pods(needs))
          : needs;
    }
    // Karmada has no count for this custom kind, so each cluster runs the whole manifest.
    boolean custom = template.key().group().contains(".");
    return custom && customization == null && needs.replicas() > 0
        ? CountedNeeds.whole(needs)
        : needs;
  }

  /** Whether Karmada counts as replicas the very pods that the rules read as components. */
  boolean onlyRecounts(Template fact, Binding binding) {
    KubeObject exported = binding.exported();
    if (exported == null || !exported.at("spec.clusters").present() || !verdicts.knows(fact)) {
      return false;
    }
    Needs needs = verdicts.of(fact);
    if (!recounts(needs, exported)) {
      return false;
    }
    int replicas = exported.at("spec.replicas").count(0);
    // Karmada misreads other sizes, so only the CPU tells whether the pods have grown.
    long cpu = exported.at("spec.replicaRequirements.resourceRequest.cpu").quantity().units("cpu");
    return unchanged(Objects.requireNonNull(binding.template()), exported)
        || (TemplateMetadata.exported(exported)
            && (pods(needs) == 0 || pods(needs) == replicas)
            && needs.unitFootprint().quantity("cpu").units("cpu") <= cpu * replicas);
  }

  private static boolean recounts(Needs needs, KubeObject binding) {
    return needs.wholeSet() && binding.at("spec.replicas").count(0) > 0;
  }

  private static int pods(Needs needs) {
    return needs.components().stream().mapToInt(Component::replicas).sum();
  }

  private @Nullable Needs unknown(
      Template fact, KubeObject template, boolean stated, boolean customized) {
    EmbeddedPods pods = EmbeddedPods.in(fact.spec());
    if (!pods.suspected() && !stated && !WORKLOAD_NAME.matcher(template.kind()).matches()) {
      return null;
    }
    List<Component> found = verdicts.countsEmbeddedPods(fact) ? pods.components() : List.of();
    String outcome =
        stated
            ? "its binding's needs stand, whatever the manifest says"
            : found.isEmpty()
                ? "it is placed as taking no room"
                : "it is counted by the pod specs that it holds";
    findings.warn(
        template, "no rule says what " + template.type() + " needs, so " + outcome + TEACH);
    if (stated || found.isEmpty()) {
      return null;
    }
    // Only with an interpreter can Karmada give each cluster a share.
    return customized && found.size() == 1 && template.at("spec.replicas").present()
        ? new Needs(found.get(0).replicas(), found.get(0).requirements(), List.of())
        : new Needs(0, null, found);
  }

  private static boolean statesNeeds(KubeObject binding) {
    return binding.at("spec.replicas").count(0) > 0
        || binding.at("spec.replicaRequirements").present()
        || !binding.at("spec.components").items().isEmpty();
  }

  static boolean unchanged(KubeObject template, KubeObject binding) {
    String version = template.at("metadata.resourceVersion").text();
    return !version.isEmpty() && version.equals(binding.at("spec.resource.resourceVersion").text());
  }
}
