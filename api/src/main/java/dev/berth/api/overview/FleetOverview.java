package dev.berth.api.overview;

import static dev.berth.adapters.report.ListViews.mapped;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.adapters.loop.FleetState;
import dev.berth.api.service.Caller;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.NodeGrade;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Taint;
import dev.berth.engine.model.Workload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The clusters and quotas, and how the workloads stand. */
public final class FleetOverview {
  private final FleetState state;
  private final List<Quota> quotas;
  private final WorkloadCounter tally = new WorkloadCounter();
  private final Map<String, Integer> residents = new HashMap<>();

  /** What each namespace with a quota uses of each cluster. */
  private final Map<String, Map<String, Use>> quotaUse = new HashMap<>();

  /** Workloads share few sizes, so counting by size saves most of the arithmetic. */
  private record Use(Map<Resources, Long> units) {
    Resources total() {
      return units.entrySet().stream()
          .map(each -> each.getKey().times(each.getValue()))
          .reduce(Resources.NONE, Resources::plus);
    }
  }

  public FleetOverview(FleetState state, Caller caller) {
    this.state = state;
    quotas = state.quotas().stream().filter(each -> caller.sees(each.namespace())).toList();
    quotas.forEach(quota -> quotaUse.put(quota.namespace(), new HashMap<>()));
    for (FleetState.Entry entry : caller.bindings(state)) {
      tally.add(entry.latest());
      count(entry.workload());
    }
  }

  private void count(Workload workload) {
    Map<String, Use> byCluster = quotaUse.get(workload.namespace());
    for (Share share : workload.clusters()) {
      residents.merge(share.cluster(), 1, Integer::sum);
      if (byCluster != null) {
        byCluster
            .computeIfAbsent(share.cluster(), first -> new Use(new HashMap<>()))
            .units
            .merge(
                workload.requests(), (long) workload.needs().unitsOf(share.replicas()), Long::sum);
      }
    }
  }

  /** The fleet, for programs to read. */
  public record FleetDocument(
      WorkloadCounter.StateCounts states,
      List<WorkloadCounter.CauseCount> causes,
      List<ClusterDocument> clusters,
      List<QuotaDocument> quotas) {}

  record ClusterDocument(
      String name,
      String provider,
      String region,
      List<String> zones,
      Map<String, String> labels,
      boolean ready,
      boolean cordoned,
      boolean terminating,
      List<String> taints,
      int workloads,
      int nodes,
      List<GradeDocument> grades,
      @Nullable Resources allocatable,
      @JsonUnwrapped ClusterRoom room) {}

  record GradeDocument(int grade, long nodes, Resources free) {}

  record QuotaDocument(
      String namespace,
      String name,
      Resources limit,
      Resources used,
      List<QuotaOnCluster> clusters) {}

  record QuotaOnCluster(String name, Resources limit, Resources used) {}

  /** A node, with the room that it has free. */
  public record NodeDocument(
      String name, Map<String, String> labels, List<String> taints, Resources free) {
    public static NodeDocument of(Node node) {
      return new NodeDocument(
          node.name(), node.labels(), mapped(node.taints(), Taint::toString), node.free());
    }
  }

  public FleetDocument document() {
    return new FleetDocument(
        tally.states(),
        tally.causes(),
        mapped(state.clusters(), this::cluster),
        mapped(quotas, this::quota));
  }

  private ClusterDocument cluster(Cluster cluster) {
    return new ClusterDocument(
        cluster.name(),
        cluster.provider(),
        cluster.region(),
        cluster.zones(),
        cluster.labels(),
        cluster.ready(),
        cluster.cordoned(),
        cluster.terminating(),
        mapped(cluster.taints(), Taint::toString),
        residents.getOrDefault(cluster.name(), 0),
        cluster.nodes().size(),
        cluster.grades().stream()
            .filter(each -> each.grade() != NodeGrade.UNCOUNTED)
            .map(each -> new GradeDocument(each.grade(), each.count(), each.offer()))
            .toList(),
        cluster.capacityKnown() ? cluster.allocatable() : null,
        ClusterRoom.of(cluster, state));
  }

  private QuotaDocument quota(Quota quota) {
    Map<String, Use> byCluster = quotaUse.getOrDefault(quota.namespace(), Map.of());
    return new QuotaDocument(
        quota.namespace(),
        quota.name(),
        Quota.asRequested(quota.overall()),
        byCluster.values().stream().map(Use::total).reduce(Resources.NONE, Resources::plus),
        mapped(
            quota.staticAssignments(),
            each ->
                new QuotaOnCluster(
                    each.cluster(),
                    Quota.asRequested(each.hard()),
                    byCluster.getOrDefault(each.cluster(), new Use(Map.of())).total())));
  }
}
