package dev.berth.engine.incremental;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Component;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.LocalSize;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.problem.CostLimit;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Unlisted;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.verdict.Workloads;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** What sets of workloads use of each cluster, kept up as workloads come and go. */
final class Usage {
  /** Sets that rules named once and no longer do are dropped when there are this many. */
  private static final int MOST_SETS = 20_000;

  private final Map<WorkloadId, Workload> workloads;
  private final Map<Optional<String>, Map<Workloads, Map<String, Sum>>> byNamespace =
      new HashMap<>();
  private final Sum requested = new Sum();
  private final Map<String, Integer> requesters = new HashMap<>();
  private final Map<WorkloadId, Workload> overridden = new HashMap<>();
  private int sets;

  /** Takes a live view of all workloads. */
  Usage(Map<WorkloadId, Workload> workloads) {
    this.workloads = workloads;
  }

  /** Counts a workload in, or with a sign of -1 out. */
  void count(Workload workload, int sign) {
    countRequests(unit(workload.needs()), sign, requested, requesters);
    if (workload.overrides() != null) {
      overridden.compute(workload.id(), (id, old) -> sign > 0 ? workload : null);
    }
    for (Optional<String> namespace :
        List.of(Optional.<String>empty(), Optional.of(workload.namespace()))) {
      byNamespace
          .getOrDefault(namespace, Map.of())
          .forEach((set, byCluster) -> count(workload, sign, set, byCluster));
    }
  }

  /** What the workloads outside the fleet mean to those of it that are being planned. */
  Unlisted outside(Fleet fleet, Rulings rulings, Collection<Workload> batch) {
    List<Workload> listed =
        fleet.workloads().stream()
            .map(each -> workloads.get(each.id()))
            .filter(Objects::nonNull)
            .toList();
    if (listed.size() == workloads.size()) {
      return Unlisted.NONE;
    }
    Map<Verdict, Resources> use = new HashMap<>();
    for (Verdict.Limit limit : rulings.fleetWide(Verdict.Limit.class)) {
      if (batch.stream().anyMatch(limit.workloads()::contains)) {
        List<Cluster> capped = fleet.clusters().stream().filter(limit.clusters()::matches).toList();
        use.put(limit, use(limit.workloads(), capped, listed));
      }
    }
    for (Verdict.ShareLimit share : rulings.fleetWide(Verdict.ShareLimit.class)) {
      if (batch.stream().anyMatch(share.workloads()::contains)) {
        List<Cluster> capped = fleet.clusters().stream().filter(share.clusters()::matches).toList();
        use.put(share, use(share.workloads(), fleet.clusters(), listed));
        use.put(share.capping(0), use(share.workloads(), capped, listed));
      }
    }
    for (Verdict.CostLimit limit : rulings.fleetWide(Verdict.CostLimit.class)) {
      if (batch.stream().anyMatch(limit.workloads()::contains)) {
        use.put(limit, cost(limit, rulings.fleetWide(Verdict.Price.class), listed));
      }
    }
    for (Verdict.Reserve reserve : rulings.fleetWide(Verdict.Reserve.class)) {
      if (reserve.owners() != null) {
        use.put(reserve, use(reserve.owners(), List.of(reserve.cluster()), listed));
      }
    }
    if (rulings.fleetWide(Verdict.Balance.class).isEmpty()) {
      return new Unlisted(use, Resources.NONE, Map.of());
    }
    Sum others = new Sum();
    others.add(requested);
    Map<String, Integer> otherRequesters = new HashMap<>(requesters);
    listed.forEach(each -> countRequests(unit(each.needs()), -1, others, otherRequesters));
    return new Unlisted(use, others.positive(), otherRequesters);
  }

  private Resources cost(
      Verdict.CostLimit limit, List<Verdict.Price> prices, List<Workload> listed) {
    Map<Cluster, Resources> byCluster = new HashMap<>();
    double cost = 0;
    for (Verdict.Price price : prices) {
      if (limit.clusters().matches(price.cluster())) {
        Resources used =
            byCluster.computeIfAbsent(
                price.cluster(), cluster -> use(limit.workloads(), List.of(cluster), listed));
        cost += CostLimit.of(price, used.quantity(price.resource()).units(price.resource()));
      }
    }
    Quantity spent = Quantity.of(BigDecimal.valueOf(CostLimit.amount(cost), 9), false);
    return Resources.of(Map.of(Unlisted.COST, spent));
  }

  private Resources use(Workloads set, List<Cluster> clusters, List<Workload> listed) {
    Map<String, Sum> ofListed = new HashMap<>();
    listed.forEach(each -> count(each, -1, set, ofListed));
    Sum sum = new Sum();
    for (Map<String, Sum> byCluster : List.of(tally(set), ofListed)) {
      clusters.stream()
          .map(each -> byCluster.get(each.name()))
          .filter(Objects::nonNull)
          .forEach(sum::add);
    }
    if (clusters.size() == 1) {
      addOverrides(set, clusters.get(0), listed, sum);
    }
    return sum.positive();
  }

  /** A limit on one cluster counts what overrides add there, or take away. */
  private void addOverrides(Workloads set, Cluster cluster, List<Workload> listed, Sum sum) {
    for (Workload each : overridden.values()) {
      if (each.runsOn(cluster)
          && set.contains(each)
          && !each.finishedOn().contains(cluster.name())
          && !listed.contains(each)) {
        int units = each.needs().unitsOf(each.replicasOn(cluster));
        LocalSize local = each.sizeOn(cluster);
        sum.add(unit(local), local.unitsRun(units));
        sum.add(unit(each.size()), -units);
      }
    }
  }

  private static Resources unit(LocalSize size) {
    return unit(size.needs()).plus(size.quotaLimits());
  }

  /** A set is counted over the whole fleet only when a rule first names it. */
  private Map<String, Sum> tally(Workloads set) {
    if (set.listed().isPresent()) {
      return countAll(
          set, set.listed().get().stream().map(workloads::get).filter(Objects::nonNull).toList());
    }
    if (sets > MOST_SETS) {
      byNamespace.clear();
      sets = 0;
    }
    return byNamespace
        .computeIfAbsent(set.namespace(), first -> new HashMap<>())
        .computeIfAbsent(
            set,
            first -> {
              sets++;
              return countAll(set, workloads.values());
            });
  }

  private static Map<String, Sum> countAll(Workloads set, Collection<Workload> among) {
    Map<String, Sum> byCluster = new HashMap<>();
    among.forEach(each -> count(each, 1, set, byCluster));
    return byCluster;
  }

  private static void count(
      Workload workload, int sign, Workloads set, Map<String, Sum> byCluster) {
    if (!workload.running() || !set.contains(workload)) {
      return;
    }
    Resources unit = unit(workload.size());
    for (Share share : workload.activeClusters()) {
      byCluster
          .computeIfAbsent(share.cluster(), first -> new Sum())
          .add(unit, (long) sign * workload.needs().unitsOf(share.replicas()));
    }
  }

  private static void countRequests(
      Resources unit, int sign, Sum sum, Map<String, Integer> counts) {
    sum.add(unit, sign);
    unit.names().stream().filter(unit::has).forEach(name -> counts.merge(name, sign, Integer::sum));
  }

  /** One unit as a limit counts it: each pod's requests rounded up. */
  private static Resources unit(Needs needs) {
    Map<String, Quantity> unit = new HashMap<>();
    for (Component part : needs.unitParts()) {
      Resources pod = part.requirements().footprint();
      for (String name : pod.names()) {
        Quantity each = Quantity.ofUnits(name, pod.quantity(name).units(name));
        unit.merge(name, each.times(part.replicas()), Quantity::plus);
      }
    }
    return Resources.of(unit);
  }
}
