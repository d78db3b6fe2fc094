package dev.berth.engine.failover;

import dev.berth.engine.model.PurgeMode;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A workload on its way out.
 *
 * @param following whether it is planned as if it ran nowhere, so that it can follow its group to a
 *     cluster that no member has yet
 */
record EvictedWorkload(Workload workload, List<Eviction> evictions, boolean following) {
  EvictedWorkload(Workload workload, List<Eviction> evictions) {
    this(workload, evictions, false);
  }

  WorkloadId id() {
    return workload.id();
  }

  /** The clusters that it is evicted from, now or earlier. */
  List<String> left() {
    return Stream.concat(workload.evictedFrom().stream(), evictions.stream().map(Eviction::cluster))
        .distinct()
        .toList();
  }

  /** The workload once its evictions are written. */
  Workload evicted() {
    Set<String> gone = evictions.stream().map(Eviction::cluster).collect(Collectors.toSet());
    return workload.toBuilder()
        .clusters(
            workload.clusters().stream().filter(share -> !gone.contains(share.cluster())).toList())
        .evictedFrom(left())
        .build();
  }

  /** The workload as the planner sees it. */
  Workload planned() {
    return following
        ? evicted().toBuilder().clusters(List.of()).runningNeeds(null).build()
        : evicted();
  }

  /** The copies that are deleted once it has moved. */
  Workload purged() {
    Stream<Eviction> deleted =
        evictions.stream().filter(each -> each.handling().purgeMode() != PurgeMode.NEVER);
    return workload.toBuilder().clusters(deleted.map(Eviction::share).toList()).build();
  }
}
