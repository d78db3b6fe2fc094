package dev.berth.engine.model;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one cluster says about its copy of a workload: an entry of {@code aggregatedStatus}.
 *
 * @param message why the copy could not be applied; else empty
 * @param health Healthy, Unhealthy or Unknown
 * @param status the copy's own status, as maps, lists and scalars; null if it has none
 */
public record Report(
    String cluster, boolean applied, String message, String health, @Nullable Object status) {

  /** What the cluster says of the workload's copy, if anything. */
  public static Optional<Report> of(Workload workload, String cluster) {
    return workload.reports().stream().filter(each -> each.cluster.equals(cluster)).findFirst();
  }

  /** How many of the copy's replicas are ready. With no counts, all are unless it is unhealthy. */
  int ready(int replicas) {
    if (field("readyReplicas") instanceof Number ready) {
      return Math.max(0, Math.min(replicas, ready.intValue()));
    }
    // Kubernetes leaves out a count of zero.
    boolean none =
        field("replicas") != null ? !health.equals("Healthy") : health.equals("Unhealthy");
    return none ? 0 : replicas;
  }

  /** Whether the copy has that many replicas running, all of its latest spec. */
  public boolean runs(int replicas) {
    if (!message.isEmpty()
        || count("observedGeneration", Long.MAX_VALUE) < count("generation", 0)) {
      return false;
    }
    if (count("active", -1) >= 0) {
      return count("active", 0) + count("succeeded", 0) >= replicas;
    }
    long ready =
        count("readyReplicas", health.equals("Healthy") ? count("replicas", replicas) : -1);
    return Math.min(ready, count("updatedReplicas", ready)) >= replicas;
  }

  /** Whether the copy is suspended, and so has no pod. */
  public boolean suspended() {
    // Where a RayJob, a RayCluster, Spark and Flink say so. Other kinds have a condition.
    return Stream.of(
                text("jobDeploymentStatus"),
                text("state"),
                text("applicationState", "state"),
                text("lifecycleState"))
            .anyMatch("suspended"::equalsIgnoreCase)
        || hasCondition(Set.of("Suspended"));
  }

  /**
   * Whether a condition of any of these types is true. YAML reads an unquoted True as a boolean.
   */
  boolean hasCondition(Set<String> types) {
    return field("conditions") instanceof List<?> conditions
        && conditions.stream()
            .anyMatch(
                each ->
                    each instanceof Map<?, ?> fields
                        && types.contains(String.valueOf(fields.get("type")))
                        && "true".equalsIgnoreCase(String.valueOf(fields.get("status"))));
  }

  /** Empty if there is no text at the path. */
  String text(String... path) {
    return field(path) instanceof String text ? text : "";
  }

  long count(String key, long otherwise) {
    return field(key) instanceof Number number ? number.longValue() : otherwise;
  }

  @Nullable Object field(String... path) {
    Object value = status;
    for (String key : path) {
      value = value instanceof Map<?, ?> fields ? fields.get(key) : null;
    }
    return value;
  }
}
