package dev.berth.api;

/** Small inputs that the command line's and the server's tests share. */
public final class Fleets {
  /** One at a time, the older job takes the roomier cluster, which alone fits the newer. */
  public static final String STRANDED =
      cluster("dublin", 4) + cluster("paris", 8) + job("early", 4, 1, 1) + job("late", 1, 8, 2);

  /** Two faults, in two objects. */
  public static final String BROKEN =
      cluster("paris", 8).replace("cpu: 8", "cpu: lots")
          + job("web", 1, 1, 1).replace("replicas: 1", "replicas: many");

  public static final String DENY_PARIS =
      """
      rule "not-paris"
      when
          $workload : Workload()
          $cluster : Cluster(name == "paris")
      then
          verdicts.deny($workload, $cluster, "paris is closed");
      end
      """;

  private Fleets() {}

  private static String cluster(String name, int cpu) {
    return """
        ---
        apiVersion: cluster.karmada.io/v1alpha1
        kind: Cluster
        metadata: {name: %s}
        status:
          apiEnablements: [{groupVersion: batch/v1, resources: [{name: jobs, kind: Job}]}]
          resourceSummary: {allocatable: {cpu: %d, pods: 100}}
        """
        .formatted(name, cpu);
  }

  private static String job(String name, int replicas, int cpu, int day) {
    return """
        ---
        apiVersion: work.karmada.io/v1alpha2
        kind: ResourceBinding
        metadata: {namespace: ml, name: %s-job, creationTimestamp: "2026-01-0%dT00:00:00Z"}
        spec:
          resource: {apiVersion: batch/v1, kind: Job, namespace: ml, name: %s}
          replicas: %d
          replicaRequirements: {resourceRequest: {cpu: %d}}
          placement:
            replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
        """
        .formatted(name, day, name, replicas, cpu);
  }
}
