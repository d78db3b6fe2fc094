package dev.berth.api.overview;

import dev.berth.adapters.loop.FleetState;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Resources;

/** What a cluster's reports count as used, and what the service has promised there besides. */
public record ClusterRoom(Resources used, Resources reserved, Resources setAside) {
  public static ClusterRoom of(Cluster cluster, FleetState state) {
    return new ClusterRoom(
        cluster.used(),
        state.reserved(cluster.name()),
        state.setAside().map(each -> each.amounts().get(cluster.name())).orElse(Resources.NONE));
  }
}
