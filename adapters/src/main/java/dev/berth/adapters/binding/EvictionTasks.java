package dev.berth.adapters.binding;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.Trees;
import dev.berth.adapters.report.Names;
import dev.berth.engine.failover.Displaced;
import dev.berth.engine.failover.Eviction;
import dev.berth.engine.failover.FailoverPlan;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.FailoverPolicy;
import dev.berth.engine.model.PurgeMode;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.needs.Field;
import dev.berth.engine.plan.ClusterUse;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.Status;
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
import java.util.stream.Stream;

/**
 * The eviction tasks that Karmada's controllers act on, and a failover as bindings that have them.
 */
public final class EvictionTasks {
  /** How long a task that sets no time waits for the new copy to be healthy, as in Karmada. */
  public static final Duration GRACE = Duration.ofMinutes(10);

  public static final String PRODUCER = "berth";

  /** Of a binding's spec. */
  public static final String FIELD = "gracefulEvictionTasks";

  private EvictionTasks() {}

  /** Every binding of the input is written; those that do not move are as they were. */
  public static void write(Snapshot snapshot, FailoverPlan failover, OutputStream out)
      throws IOException {
    Map<WorkloadId, List<Map<String, Object>>> tasks = of(failover);
    Plan plan = failover.operation().plan();
    List<Decision> decisions =
        plan.decisions().stream()
            .map(
                each ->
                    tasks.containsKey(each.workload().id())
                        ? each
                        : each.toBuilder().status(Status.SUSPENDED).build())
            .toList();
    BindingsWriter.write(snapshot, plan.toBuilder().decisions(decisions).build(), tasks, out);
  }

  /** The binding with these tasks after those that it has. */
  public static KubeObject added(KubeObject binding, List<Map<String, Object>> tasks) {
    if (tasks.isEmpty()) {
      return binding;
    }
    Stream<?> earlier = binding.at("spec").key(FIELD).items().stream().map(Field::value);
    return binding.with(Stream.concat(earlier, tasks.stream()).toList(), "spec", FIELD);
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
    String reason =
        switch (eviction.cause()) {
          case CLUSTER -> tainted ? "TaintUntolerated" : "EvictedByRule";
          case APPLICATION -> "ApplicationFailure";
          case GROUP -> "AffinityGroupFailover";
        };
    int grace = handling.gracePeriodSeconds();
    Map<String, Object> task =
        task(eviction.share(), reason, handling.purgeMode(), grace, eviction.state());
    task.put("message", eviction.reason());
    task.put("creationTimestamp", now.toString());
    if (eviction.cause() == Eviction.Cause.APPLICATION) {
      task.put(
          "clustersBeforeFailover",
          eviction.workload().clusters().stream().map(Share::cluster).toList());
    }
    return task;
  }

  /** What every task has but its date. It may be added to. */
  static Map<String, Object> task(
      Share from, String reason, PurgeMode mode, int graceSeconds, Map<String, String> state) {
    Map<String, Object> task =
        new TreeMap<>(
            Map.of("fromCluster", from.cluster(), "producer", PRODUCER, "reason", reason));
    task.put("purgeMode", Names.of(mode));
    Trees.setUnlessEmpty(task, "replicas", from.replicas());
    Trees.setUnlessEmpty(task, "suppressDeletion", mode == PurgeMode.NEVER);
    Trees.setUnlessEmpty(task, "preservedLabelState", state);
    Trees.setUnlessEmpty(
        task, "gracePeriodSeconds", mode == PurgeMode.GRACEFULLY ? graceSeconds : 0);
    return task;
  }
}
