package dev.berth.engine.problem;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What running work takes of its clusters. */
public final class Footprints {
  private Footprints() {}

  /** The clusters once these workloads have stopped. What their nodes gain is not known. */
  public static List<Cluster> without(List<Cluster> clusters, Collection<Workload> stopped) {
    Map<String, Cluster> byName = new HashMap<>();
    clusters.forEach(cluster -> byName.put(cluster.name(), cluster));
    Map<String, Resources> freed = new HashMap<>();
    for (Workload workload : stopped) {
      for (Share share : workload.activeClusters()) {
        Cluster cluster = byName.get(share.cluster());
        if (cluster != null) {
          freed.merge(
              share.cluster(),
              workload.runningSizeOn(cluster).footprint(share.replicas()),
              Resources::plus);
        }
      }
    }
    return clusters.stream().map(cluster -> less(cluster, freed.get(cluster.name()))).toList();
  }

  private static Cluster less(Cluster cluster, @Nullable Resources freed) {
    if (freed == null) {
      return cluster;
    }
    Map<String, Quantity> used = new TreeMap<>(cluster.used().minus(freed).asMap());
    used.values().removeIf(amount -> amount.value().signum() < 0);
    return cluster.toBuilder().used(Resources.of(used)).build();
  }
}
