package dev.berth.adapters.kube;

import dev.berth.adapters.input.KubeObject;
import dev.berth.engine.model.WorkloadId;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A kind as an API server serves it. */
public record ApiResource(String apiVersion, String kind, String plural) {
  public static final ApiResource CLUSTERS =
      new ApiResource("cluster.karmada.io/v1alpha1", "Cluster", "clusters");
  public static final ApiResource BINDINGS =
      new ApiResource("work.karmada.io/v1alpha2", "ResourceBinding", "resourcebindings");
  public static final ApiResource CLUSTER_BINDINGS =
      new ApiResource(BINDINGS.apiVersion, "ClusterResourceBinding", "clusterresourcebindings");

  /** What a scheduler cannot do without. */
  public static final List<ApiResource> ESSENTIAL = List.of(CLUSTERS, BINDINGS, CLUSTER_BINDINGS);

  public static final ApiResource QUOTAS =
      policy("FederatedResourceQuota", "federatedresourcequotas");

  public static final ApiResource BUDGETS =
      new ApiResource("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets");

  /** What limits a workload's disruption, owns its replica count or changes its size. */
  public static final List<ApiResource> REFERRERS =
      List.of(
          BUDGETS,
          new ApiResource("autoscaling/v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers"),
          new ApiResource("autoscaling.karmada.io/v1alpha1", "FederatedHPA", "federatedhpas"),
          new ApiResource(
              "autoscaling.karmada.io/v1alpha1", "CronFederatedHPA", "cronfederatedhpas"),
          new ApiResource("keda.sh/v1alpha1", "ScaledObject", "scaledobjects"),
          new ApiResource("v1", "LimitRange", "limitranges"),
          policy("OverridePolicy", "overridepolicies"),
          policy("ClusterOverridePolicy", "clusteroverridepolicies"));

  /** What Berth reads besides, where it is served. */
  public static final List<ApiResource> CONTEXT =
      List.of(
          QUOTAS,
          policy("PropagationPolicy", "propagationpolicies"),
          policy("ClusterPropagationPolicy", "clusterpropagationpolicies"),
          new ApiResource("scheduling.k8s.io/v1", "PriorityClass", "priorityclasses"));

  /**
   * Whether Berth may go on without it after this failure. Unread quotas and disruption budgets
   * would not be kept.
   */
  public boolean dispensable(ControlPlaneException failed) {
    return !ESSENTIAL.contains(this)
        && (failed.notServed() || (failed.forbidden() && !equals(QUOTAS) && !equals(BUDGETS)));
  }

  public static ApiResource policy(String kind, String plural) {
    return new ApiResource("policy.karmada.io/v1alpha1", kind, plural);
  }

  public static String pathOf(WorkloadId binding) {
    return (binding.namespace().isEmpty() ? CLUSTER_BINDINGS : BINDINGS)
        .path(binding.namespace(), binding.name());
  }

  static String root(String apiVersion) {
    return (apiVersion.contains("/") ? "/apis/" : "/api/")
        + Arrays.stream(apiVersion.split("/", 2))
            .map(ApiResource::escaped)
            .collect(Collectors.joining("/"));
  }

  /** Of one namespace's objects, or of all for an empty one. */
  public String path(String namespace) {
    return root(apiVersion)
        + (namespace.isEmpty() ? "" : "/namespaces/" + escaped(namespace))
        + "/"
        + plural;
  }

  public String path(String namespace, String name) {
    return path(namespace) + "/" + escaped(name);
  }

  static String escaped(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
  }

  String group() {
    return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
  }

  /** The items of a list, and answers with metadata alone, do not say what they are. */
  public KubeObject object(Map<String, Object> tree) {
    tree.put("apiVersion", apiVersion);
    tree.put("kind", kind);
    if (tree.get("metadata") instanceof Map<?, ?> metadata) {
      metadata.remove("managedFields");
    }
    return KubeObject.served(tree);
  }

  /** As kubectl and RBAC name it. */
  @Override
  public String toString() {
    return group().isEmpty() ? plural : plural + "." + group();
  }
}
