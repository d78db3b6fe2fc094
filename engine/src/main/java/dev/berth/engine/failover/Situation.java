package dev.berth.engine.failover;

import dev.berth.engine.model.Fleet;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What a failover needs to know besides the fleet.
 *
 * @param unhealthySince when the copies that report Unhealthy turned so, which no binding records
 * @param conditions by cluster name
 */
public record Situation(
    Instant now,
    Instant unhealthySince,
    List<TaintPolicy> policies,
    Map<String, List<TaintPolicy.Condition>> conditions) {
  public Situation {
    policies = List.copyOf(policies);
    conditions = Map.copyOf(conditions);
  }

  /** A moment with no ClusterTaintPolicy, at which the unhealthy have only just turned so. */
  public static Situation at(Instant now) {
    return new Situation(now, now, List.of(), Map.of());
  }

  /** The fleet with the taints that the policies give it. */
  Fleet tainted(Fleet fleet) {
    return fleet.withClusters(
        fleet.clusters().stream()
            .map(
                cluster ->
                    TaintPolicy.applyAll(
                        policies, cluster, conditions.getOrDefault(cluster.name(), List.of())))
            .toList());
  }
}
