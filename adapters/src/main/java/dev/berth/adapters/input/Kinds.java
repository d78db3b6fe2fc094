package dev.berth.adapters.input;

import dev.berth.engine.model.ResourceType;
import dev.berth.engine.needs.Field;
import dev.berth.engine.needs.NearMiss;
import java.util.List;
import java.util.Optional;

/** The kinds that Berth reads for what they say, as opposed to those that it places. */
final class Kinds {
  static final ResourceType CLUSTER = new ResourceType("cluster.karmada.io/v1alpha1", "Cluster");
  static final ResourceType BINDING =
      new ResourceType("work.karmada.io/v1alpha2", "ResourceBinding");
  static final ResourceType CLUSTER_BINDING =
      new ResourceType(BINDING.apiVersion(), "ClusterResourceBinding");
  static final ResourceType POLICY =
      new ResourceType("policy.karmada.io/v1alpha1", "PropagationPolicy");
  static final ResourceType CLUSTER_POLICY =
      new ResourceType(POLICY.apiVersion(), "ClusterPropagationPolicy");
  static final ResourceType QUOTA = new ResourceType(POLICY.apiVersion(), "FederatedResourceQuota");
  static final ResourceType OVERRIDE = new ResourceType(POLICY.apiVersion(), "OverridePolicy");
  static final ResourceType CLUSTER_OVERRIDE =
      new ResourceType(POLICY.apiVersion(), "ClusterOverridePolicy");
  static final ResourceType PRIORITY_CLASS =
      new ResourceType("scheduling.k8s.io/v1", "PriorityClass");
  static final ResourceType DEFINITION =
      new ResourceType("apiextensions.k8s.io/v1", "CustomResourceDefinition");
  static final ResourceType NAMESPACE = new ResourceType("v1", "Namespace");
  static final ResourceType SERVICE = new ResourceType("v1", "Service");
  static final ResourceType LIMIT_RANGE = new ResourceType("v1", "LimitRange");
  static final ResourceType MEMBER_QUOTA = new ResourceType("v1", "ResourceQuota");
  static final ResourceType JOB = new ResourceType("batch/v1", "Job");
  static final ResourceType NODE = new ResourceType("v1", "Node");
  static final ResourceType POD = new ResourceType("v1", "Pod");

  private static final List<ResourceType> KARMADA =
      List.of(CLUSTER, BINDING, CLUSTER_BINDING, POLICY, CLUSTER_POLICY, QUOTA);

  private Kinds() {}

  /** The type of an object, or of a reference to one. */
  static ResourceType of(Field object) {
    return new ResourceType(object.key("apiVersion").text(), object.key("kind").text());
  }

  static String group(String apiVersion) {
    return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
  }

  /** The Karmada type that another was surely meant to be. Skipping it would drop a constraint. */
  static Optional<ResourceType> meant(ResourceType type) {
    if (KARMADA.contains(type) || type.apiVersion().isEmpty()) {
      return Optional.empty();
    }
    String group = group(type.apiVersion());
    for (ResourceType known : KARMADA) {
      boolean nearGroup = NearMiss.nearest(group, List.of(group(known.apiVersion()))).isPresent();
      boolean nearKind = NearMiss.nearest(type.kind(), List.of(known.kind())).isPresent();
      boolean noOtherOwner = group.isEmpty() || group.contains("karmada");
      // Cluster is the only kind in its group.
      boolean onlyKind =
          known.equals(CLUSTER)
              && type.apiVersion().equals(known.apiVersion())
              && !type.kind().isEmpty();
      if (onlyKind
          || (nearKind && (nearGroup || (noOtherOwner && type.kind().equals(known.kind()))))) {
        return Optional.of(known);
      }
    }
    return Optional.empty();
  }
}
