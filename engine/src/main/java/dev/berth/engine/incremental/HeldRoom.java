package dev.berth.engine.incremental;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.ScopeReason;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Room kept for the waves of a rollout. Only moves whose bindings are still where they start count,
 * so a wave stops holding room with the commit that takes it.
 *
 * @param rollout its name
 */
public record HeldRoom(String rollout, List<Wave> waves) {
  public static final HeldRoom NONE = new HeldRoom("", List.of());

  /** Keeps the room from the batch, and has the bindings of later waves wait for their turn. */
  void impose(
      Scope.Builder scope, Fleet fleet, Map<WorkloadId, Workload> all, Collection<Workload> batch) {
    if (waves.isEmpty()) {
      return;
    }
    Map<WorkloadId, Integer> turns = new HashMap<>();
    Map<String, Resources> amounts = peaks(fleet.clusters(), all::get, turns);
    for (Cluster cluster : fleet.clusters()) {
      Resources held = amounts.getOrDefault(cluster.name(), Resources.NONE);
      if (!held.isEmpty()) {
        scope.reserve(cluster, held, null, ScopeReason.HELD_FOR_ROLLOUT.reason(rollout));
      }
    }
    for (Workload workload : batch) {
      Integer wave = turns.get(workload.id());
      if (wave != null && workload.running()) {
        // It can still scale and fail over, which makes its wave stale.
        scope.waive(
            workload,
            each -> each instanceof Verdict.Replan replan && replan.mode() == Verdict.Mode.EXTEND);
      } else if (wave != null) {
        Reason why = ScopeReason.LATER_WAVE.reason(wave, rollout);
        fleet.clusters().forEach(each -> scope.close(workload, each, Verdict.Closure.DENY, why));
      }
    }
  }

  /** What is held on each cluster, by its name. */
  public Map<String, Resources> amounts(
      List<Cluster> clusters, Function<WorkloadId, @Nullable Workload> workloads) {
    return peaks(clusters, workloads, new HashMap<>());
  }

  /** Also notes in {@code turns} the wave of each binding that is yet to move. */
  private Map<String, Resources> peaks(
      List<Cluster> fleet,
      Function<WorkloadId, @Nullable Workload> workloads,
      Map<WorkloadId, Integer> turns) {
    Map<String, Cluster> clusters = new HashMap<>();
    fleet.forEach(each -> clusters.put(each.name(), each));
    Map<String, Resources> added = new HashMap<>();
    Map<String, Resources> peak = new TreeMap<>();
    for (int i = 0; i < waves.size(); i++) {
      Map<String, Resources> midway = new HashMap<>(added);
      for (Move move : waves.get(i).moves()) {
        Workload workload = workloads.apply(move.workload());
        if (workload != null && Set.copyOf(workload.clusters()).equals(Set.copyOf(move.from()))) {
          turns.put(workload.id(), i + 1);
          count(workload, move.from(), move.midway(), clusters, midway);
          count(workload, move.from(), move.to(), clusters, added);
        }
      }
      midway.forEach((cluster, amounts) -> peak.merge(cluster, amounts, Resources::max));
      added.forEach((cluster, amounts) -> peak.merge(cluster, amounts, Resources::max));
    }
    peak.replaceAll((cluster, amounts) -> amounts.above(Resources.NONE));
    return peak;
  }

  private static void count(
      Workload workload,
      List<Share> from,
      List<Share> to,
      Map<String, Cluster> clusters,
      Map<String, Resources> sums) {
    for (int sign : new int[] {-1, 1}) {
      for (Share share : sign < 0 ? from : to) {
        Cluster cluster = clusters.get(share.cluster());
        if (cluster != null) {
          Resources load = workload.sizeOn(cluster).footprint(share.replicas());
          sums.merge(cluster.name(), load.times(sign), Resources::plus);
        }
      }
    }
  }
}
