package dev.berth.adapters.input;

import dev.berth.engine.model.ResourceType;
import dev.berth.engine.needs.Field;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which policy owns an object. A claim holds while its policy still selects the object. */
final class Ownership {
  private static final String POLICY = "propagationpolicy.karmada.io/";
  private static final String CLUSTER_POLICY = "clusterpropagationpolicy.karmada.io/";
  private static final String ID = "permanent-id";

  private final Map<ObjectKey, Policy> policies = new LinkedHashMap<>();
  private final PolicyIndex index;

  private final Provenance provenance;
  private final Set<ObjectKey> proposed = new HashSet<>();
  private final Set<ObjectKey> deleted = new HashSet<>();
  private final Findings findings;

  Ownership(Inventory inventory, Provenance provenance, Findings findings) {
    this.provenance = provenance;

    this.findings = findings;
    Admission admission = new Admission(findings);
    for (KubeObject object : inventory.all(Kinds.POLICY, Kinds.CLUSTER_POLICY)) {
      Policy policy = admission.admit(object);
      if (!provenance.stored(object)) {
        proposed.add(object.key());
      }
      if (!object.at("metadata.deletionTimestamp").present()) {
        policies.put(object.key(), policy);
      } else {
        deleted.add(object.key());
      }
    }
    this.index = new PolicyIndex(List.copyOf(policies.values()));
  }

  boolean hasPolicies() {
    return !policies.isEmpty();
  }

  /** Whether any policy is the user's, and not the control plane's. */
  boolean hasProposals() {
    return !proposed.isEmpty();
  }

  /** Whether the owner is a proposal, or takes over because of one. */
  boolean byProposal(Policy owner, @Nullable Binding binding) {
    return proposed.contains(owner.object().key())
        || (binding != null && proposed.contains(claimOn(binding.object())));
  }

  /** Null where no policy of the input owns the template. */
  @Nullable Policy of(KubeObject template, @Nullable Binding binding) {
    Map<String, String> labels = findings.read(template).at("metadata.labels").textMap();
    Policy best = index.best(template, labels);
    ObjectKey claim = claimOn(template);
    if (claim == null && binding != null) {
      claim = claimOn(binding.object());
    }
    Policy claimant = policies.get(claim);
    if (claimant != null
        && claimant.selectors().stream().anyMatch(selector -> selector.matches(template, labels))) {
      return unlessPreempted(
          claimant, index.naming(template.type(), template.namespace(), template.name()));
    }
    if (claimant != null && best == null && binding != null) {
      findings.warn(
          template,
          "its policy no longer selects it, so its binding keeps the placement that it has");
    } else if (claim != null && claimant == null && best != null) {
      // Files may hold only some of the policies, and a broad one must not move others' work.
      if (binding != null
          && !provenance.everyPolicy()
          && !deleted.contains(claim)
          && index.naming(template.type(), template.namespace(), template.name()).isEmpty()) {
        findings.warn(
            template,
            "is claimed by a policy that is not in the input, so its binding keeps the placement that it has");
        return null;
      }
      findings.warn(
          template,
          "is claimed by a policy that is not in the input; that one is taken to be deleted");
    }
    return best;
  }

  /** For a binding whose template is not in the input, so that its labels are not known. */
  @Nullable Policy of(Binding binding) {
    Field resource = binding.object().at("spec.resource");
    ResourceType type = Kinds.of(resource);
    String namespace = binding.id().namespace();
    String name = resource.key("name").text();
    List<Policy> naming = index.naming(type, namespace, name);
    Policy claimant = policies.get(claimOn(binding.object()));
    if (claimant != null
        && claimant.selectors().stream()
            .anyMatch(selector -> selector.covers(type, namespace, name))) {
      index.markMatched(claimant);
      return unlessPreempted(claimant, naming);
    }
    return naming.isEmpty() ? null : naming.get(0);
  }

  void warnOfIdlePolicies() {
    for (Policy policy : policies.values()) {
      if (!index.hasMatched(policy) && !provenance.stored(policy.object())) {
        findings.warn(
            policy.object(),
            "selects nothing in the input; apiVersion, kind, namespace and name or labels must all match");
      }
    }
  }

  /** Records the owner in a binding's metadata, as Karmada does. */
  static void claim(Policy policy, Map<String, Object> metadata) {
    String prefix = policy.namespaced() ? POLICY : CLUSTER_POLICY;
    String other = policy.namespaced() ? CLUSTER_POLICY : POLICY;
    Map<String, Object> annotations = Trees.edit(metadata, "annotations");
    Map<String, Object> labels = Trees.copy(metadata.get("labels"));
    annotations.keySet().removeIf(key -> key.startsWith(other));
    labels.remove(other + ID);
    Object before = annotations.put(prefix + "name", policy.object().name());
    Trees.setUnlessEmpty(annotations, prefix + "namespace", policy.object().namespace());
    String id = policy.object().at("metadata.labels").key(prefix + ID).text();
    if (!id.isEmpty() || !policy.object().name().equals(before)) {
      Trees.setUnlessEmpty(labels, prefix + ID, id);
    }
    Trees.setUnlessEmpty(metadata, "labels", labels);
  }

  /** A stored challenger that could preempt has done so. */
  private Policy unlessPreempted(Policy claimant, List<Policy> naming) {
    return naming.stream()
        .filter(challenger -> !provenance.stored(challenger.object()))
        .filter(challenger -> challenger.preempts(claimant))
        .findFirst()
        .orElse(claimant);
  }

  /** The policy that a template's or a binding's annotations name as its owner. */
  static @Nullable ObjectKey claimOn(KubeObject object) {
    String name = object.annotation(POLICY + "name");
    if (!name.isEmpty()) {
      return ObjectKey.of(Kinds.POLICY, object.namespace(), name);
    }
    name = object.annotation(CLUSTER_POLICY + "name");
    return name.isEmpty() ? null : ObjectKey.of(Kinds.CLUSTER_POLICY, "", name);
  }
}
