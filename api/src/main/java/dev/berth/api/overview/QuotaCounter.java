package dev.berth.api.overview;

import static dev.berth.adapters.report.ListViews.mapped;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Counts a namespace's use against one quota. Only a cap on one cluster counts overrides. */
final class QuotaCounter {
  record QuotaDocument(
      String namespace,
      String name,
      Resources limit,
      Resources used,
      List<QuotaOnCluster> clusters) {}

  record QuotaOnCluster(String name, Resources limit, Resources used) {}

  private final Quota quota;
  private final UseCounter overall;
  private final Map<String, UseCounter> byCluster = new HashMap<>();

  QuotaCounter(Quota quota) {
    this.quota = quota;
    overall = counterFor(quota.overall());
    quota
        .staticAssignments()
        .forEach(each -> byCluster.put(each.cluster(), counterFor(each.hard())));
  }

  private static UseCounter counterFor(Resources caps) {
    return new UseCounter(caps.names().stream().anyMatch(name -> name.startsWith(Quota.LIMITS)));
  }

  String namespace() {
    return quota.namespace();
  }

  /** The cluster is null if it has left the fleet. */
  void add(Workload workload, Share share, @Nullable Cluster cluster) {
    overall.add(workload, workload.size(), share);
    UseCounter there = byCluster.get(share.cluster());
    if (there != null && cluster != null) {
      there.add(workload, workload.sizeOn(cluster), share);
    }
  }

  QuotaDocument document() {
    return new QuotaDocument(
        quota.namespace(),
        quota.name(),
        Quota.asRequested(quota.overall()),
        overall.total(),
        mapped(
            quota.staticAssignments(),
            each ->
                new QuotaOnCluster(
                    each.cluster(),
                    Quota.asRequested(each.hard()),
                    Objects.requireNonNull(byCluster.get(each.cluster())).total())));
  }
}
