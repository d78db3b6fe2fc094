package dev.berth.adapters.failover;

import dev.berth.adapters.input.BindingsWriter;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.report.Names;
import dev.berth.engine.failover.Displaced;
import dev.berth.engine.failover.Eviction;
import dev.berth.engine.failover.FailoverPlan;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.FailoverPolicy;
import dev.berth.engine.model.PurgeMode;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.ClusterUse;
import dev.berth.engine.plan.Plan;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes a failover as bindings, with the eviction tasks that Karmada's controllers act on. */
public final class EvictionTasks {
  /** How long a task that sets no time waits for the new copy to be healthy, as in Karmada. */
  public static final Duration GRACE = Duration.ofMinutes(10);

  public static final String PRODUCER = "berth";

  private EvictionTasks() {}

  /** Every binding of the input is written; those that do not move are as they were. */
  public static void write(Snapshot snapshot, FailoverPlan failover, OutputStream out)
      throws IOException {
    BindingsWriter.writeEvictions(snapshot, failover.operation().plan(), of(failover), out);
  }

  /** The tasks that each binding that moves has yet to get. */
  public static Map<WorkloadId, List<Map<String, Object>>> of(FailoverPlan failover) {
    Plan plan = failover.operation().plan();
    Set<String> tainted =
        plan.clusters().stream()
            .map(ClusterUse::cluster)
            .filter(
                cluster ->
                    cluster.taints().stream().anyMatch(taint -> taint.effect().equals("NoExecute")))
            .map(Cluster::name)
            .collect(Collectors.toSet());
    Map<WorkloadId, List<Map<String, Object>>> tasks = new HashMap<>();
    for (Displaced each : failover.displaced()) {
      if (!each.stranded()) {
        tasks.put(
            each.workload().id(),
            each.evictions().stream()
                .filter(eviction -> !each.workload().evictedFrom().contains(eviction.cluster()))
                .map(
                    eviction ->
                        task(eviction, tainted.contains(eviction.cluster()), failover.now()))
                .toList());
      }
    }
    return tasks;
  }

  private static Map<String, Object> task(Eviction eviction, boolean tainted, Instant now) {
    FailoverPolicy.Handling handling = eviction.handling();
    Map<String, Object> task = new TreeMap<>();
    task.put("fromCluster", eviction.cluster());
    task.put("purgeMode", Names.of(handling.purgeMode()));
    task.put("producer", PRODUCER);
    task.put("message", eviction.reason());
    task.put("creationTimestamp", now.toString());
    task.put(
        "reason",
        switch (eviction.cause()) {
          case CLUSTER -> tainted ? "TaintUntolerated" : "EvictedByRule";
          case APPLICATION -> "ApplicationFailure";
          case GROUP -> "AffinityGroupFailover";
        });
    if (eviction.share().replicas() > 0) {
      task.put("replicas", eviction.share().replicas());
    }
    if (handling.purgeMode() == PurgeMode.NEVER) {
      task.put("suppressDeletion", true);
    } else if (handling.purgeMode() == PurgeMode.GRACEFULLY && handling.gracePeriodSeconds() > 0) {
      task.put("gracePeriodSeconds", handling.gracePeriodSeconds());
    }
    if (!eviction.state().isEmpty()) {
      task.put("preservedLabelState", eviction.state());
    }
    if (eviction.cause() == Eviction.Cause.APPLICATION) {
      task.put(
          "clustersBeforeFailover",
          eviction.workload().clusters().stream().map(Share::cluster).toList());
    }
    return task;
  }
}
