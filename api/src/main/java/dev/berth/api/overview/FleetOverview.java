package dev.berth.api.overview;

import static dev.berth.adapters.report.ListViews.mapped;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.adapters.loop.FleetState;
import dev.berth.api.service.Caller;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.NodeGrade;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Taint;
import dev.berth.engine.model.Workload;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.rules.RuleException;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The clusters and quotas, and how the workloads stand. */
public final class FleetOverview {
  private final FleetState state;
  private final List<Quota> quotas;
  private final WorkloadCounter tally = new WorkloadCounter();
  private final BreachCounter breaches = new BreachCounter();
  private final RoomHolds holds;
  private final Map<String, Map<String, Double>> prices = new HashMap<>();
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

  public FleetOverview(FleetState state, RuleBook rules, Caller caller) {
    this.state = state;
    Optional<Rulings> onClusters = onClusters(rules, state);
    holds =
        new RoomHolds(
            state, onClusters.map(each -> each.fleetWide(Verdict.Reserve.class)).orElse(List.of()));
    onClusters.ifPresent(each -> each.fleetWide(Verdict.Price.class).forEach(this::add));
    quotas = state.quotas().stream().filter(each -> caller.sees(each.namespace())).toList();
    quotas.forEach(quota -> quotaUse.put(quota.namespace(), new HashMap<>()));
    for (FleetState.Entry entry : caller.bindings(state)) {
      tally.add(entry.latest());
      breaches.add(entry.latest());
      count(entry.workload());
    }
  }

  /** What the rules say of the clusters alone, which is quick and needs no turn of the loop. */
  private static Optional<Rulings> onClusters(RuleBook rules, FleetState state) {
    try {
      return Optional.of(
          rules
              .observedBy(uncounted -> {})
              .evaluate(Fleet.of(state.clusters(), List.of(), state.quotas())));
    } catch (RuleException failed) {
      // The workloads that wait for it say so.
      return Optional.empty();
    }
  }

  private void add(Verdict.Price price) {
    prices
        .computeIfAbsent(price.cluster().name(), first -> new TreeMap<>())
        .merge(price.resource(), price.price(), Double::sum);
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
      List<BreachCounter.BreachCount> breaches,
      List<ClusterDocument> clusters,
      List<QuotaDocument> quotas) {}

  record ClusterDocument(
      String name,
      String provider,
      String region,
      List<String> zones,
      Map<String, String> labels,
      boolean ready,
      boolean reported,
      boolean cordoned,
      boolean terminating,
      List<String> taints,
      int workloads,
      int nodes,
      List<GradeDocument> grades,
      @Nullable Resources allocatable,
      @JsonUnwrapped ClusterRoom room,
      List<RoomHolds.HoldDocument> holds,
      @JsonPropertyDescription("What the rules charge for a core, a GiB or a device.")
          Map<String, Double> prices) {}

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
        breaches.counts(),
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
        cluster.reported(),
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
        ClusterRoom.of(cluster, state),
        holds.on(cluster),
        prices.getOrDefault(cluster.name(), Map.of()));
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
