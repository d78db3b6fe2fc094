package dev.berth.api.http;

/** Objects for the service's tests. */
final class Manifests {
  private Manifests() {}

  /** A cluster that reports its use, so that placements on it are reserved. */
  static String cluster(String name, int cpu, int used) {
    return """
        ---
        apiVersion: cluster.karmada.io/v1alpha1
        kind: Cluster
        metadata: {name: %s}
        status:
          apiEnablements: [{groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}]
          resourceSummary:
            allocatable: {cpu: %d, pods: 100000}
            allocated: {cpu: %d, pods: %d}
        """
        .formatted(name, cpu, used, used);
  }

  /** Replicas of one cpu each, on the named cluster or, for an empty name, on any. */
  static String binding(String namespace, String name, int replicas, String cluster) {
    return """
        ---
        apiVersion: work.karmada.io/v1alpha2
        kind: ResourceBinding
        metadata: {namespace: %s, name: %s}
        spec:
          resource: {apiVersion: apps/v1, kind: Deployment, namespace: %s, name: %s}
          replicas: %d
          replicaRequirements: {resourceRequest: {cpu: 1}}
          placement:
            clusterAffinity: {clusterNames: [%s]}
            replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
        """
        .formatted(namespace, name, namespace, name, replicas, cluster);
  }
}
