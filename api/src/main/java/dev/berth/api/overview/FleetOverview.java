package dev.berth.api.overview;

import static dev.berth.adapters.report.ListViews.mapped;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.adapters.loop.FleetState;
import dev.berth.adapters.report.CostDocument;
import dev.berth.api.service.Caller;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.NodeGrade;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Taint;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.rules.RuleException;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The clusters and quotas, and how the workloads stand. */
public final class FleetOverview {
  private final FleetState state;
  private final Map<String, Cluster> clusters;
  private final WorkloadCounter tally = new WorkloadCounter();
  private final BreachCounter breaches = new BreachCounter();
  private final RoomSetAside setAside;
  private final BillCounter bills;
  private final List<QuotaCounter> quotas;
  private final Map<String, List<QuotaCounter>> quotasByNamespace;
  private final Map<String, Integer> residents = new HashMap<>();

  public FleetOverview(FleetState state, RuleBook rules, Caller caller) {
    this.state = state;
    clusters = state.clusters().stream().collect(Collectors.toMap(Cluster::name, each -> each));
    Optional<Rulings> onClusters = onClusters(rules, state);
    setAside =
        new RoomSetAside(
            state, onClusters.map(each -> each.fleetWide(Verdict.Reserve.class)).orElse(List.of()));
    bills =
        new BillCounter(
            onClusters.map(each -> each.fleetWide(Verdict.Price.class)).orElse(List.of()));
    quotas =
        state.quotas().stream()
            .filter(each -> caller.sees(each.namespace()))
            .map(QuotaCounter::new)
            .toList();
    quotasByNamespace = quotas.stream().collect(Collectors.groupingBy(QuotaCounter::namespace));
    for (FleetState.Entry entry : caller.bindings(state)) {
      Decision latest = entry.latest();
      tally.add(latest);
      breaches.add(latest);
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

  private void count(Workload workload) {
    workload.clusters().forEach(share -> residents.merge(share.cluster(), 1, Integer::sum));
    for (Share share : workload.activeClusters()) {
      Cluster cluster = clusters.get(share.cluster());
      if (cluster != null) {
        bills.add(workload, share, cluster);
      }
      for (QuotaCounter quota : quotasByNamespace.getOrDefault(workload.namespace(), List.of())) {
        quota.add(workload, share, cluster);
      }
    }
  }

  /** The fleet, for programs to read. */
  public record FleetDocument(
      WorkloadCounter.StateCounts states,
      List<WorkloadCounter.CauseCount> causes,
      List<BreachCounter.BreachCount> breaches,
      @JsonPropertyDescription("The sum of the clusters' bills.") @Nullable Number bill,
      List<ClusterDocument> clusters,
      List<QuotaCounter.QuotaDocument> quotas) {}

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
      @JsonPropertyDescription("All the room that is set aside here, and for whom.")
          List<RoomSetAside.HoldDocument> holds,
      @JsonPropertyDescription("What the rules charge for a core, a GiB or a device.")
          Map<String, Double> prices,
      @JsonPropertyDescription("The requests of the caller's work here, at those prices.")
          @Nullable Number bill) {}

  record GradeDocument(int grade, long nodes, Resources free) {}

  /** A node, with the room that it has free. */
  public record NodeDocument(
      String name, Map<String, String> labels, List<String> taints, Resources free) {
    public static NodeDocument of(Node node) {
      return new NodeDocument(
          node.name(), node.labels(), mapped(node.taints(), Taint::toString), node.free());
    }
  }

  public FleetDocument document() {
    List<ClusterDocument> documents = state.clusters().stream().map(this::cluster).toList();
    return new FleetDocument(
        tally.states(),
        tally.causes(),
        breaches.counts(),
        documents.stream()
            .map(ClusterDocument::bill)
            .filter(Objects::nonNull)
            .map(Number::doubleValue)
            .reduce(Double::sum)
            .map(CostDocument::amount)
            .orElse(null),
        documents,
        mapped(quotas, QuotaCounter::document));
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
        setAside.on(cluster),
        bills.pricesOn(cluster.name()),
        bills.billOn(cluster.name()));
  }
}
