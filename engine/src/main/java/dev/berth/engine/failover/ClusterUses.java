package dev.berth.engine.failover;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.ClusterUse;
import dev.berth.engine.problem.Footprints;
import java.util.List;
import java.util.stream.IntStream;

/** Clusters' use once a failover is over and the old copies are gone. */
final class ClusterUses {
  private ClusterUses() {}

  static List<ClusterUse> after(Fleet fleet, Evacuation.Solution result) {
    List<Workload> purged = result.evictees().stream().map(EvictedWorkload::purged).toList();
    List<ClusterUse> planned = result.plan().clusters();
    List<Cluster> emptied =
        Footprints.without(
            planned.stream()
                .map(use -> use.cluster().toBuilder().used(use.after()).build())
                .toList(),
            purged);
    return IntStream.range(0, planned.size())
        .mapToObj(
            i ->
                new ClusterUse(
                    fleet.clusters().get(i), emptied.get(i).used(), planned.get(i).growth()))
        .toList();
  }
}
