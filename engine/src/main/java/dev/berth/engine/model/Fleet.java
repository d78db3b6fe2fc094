package dev.berth.engine.model;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A snapshot of clusters, bindings and quotas, each in name order whatever order they came in. */
public final class Fleet {
  private final List<Cluster> clusters;
  private final List<Workload> workloads;
  private final List<Quota> quotas;
  private final List<Placement> placements;
  private final List<ResourceType> types;

  private Fleet(
      Collection<Cluster> clusters, Collection<Workload> workloads, Collection<Quota> quotas) {
    this.workloads = sorted(workloads, (one, other) -> one.id().compareTo(other.id()));
    this.clusters = withUse(sorted(clusters, Comparator.comparing(Cluster::name)), this.workloads);
    this.quotas = sorted(quotas, Comparator.comparing(Quota::namespace).thenComparing(Quota::name));
    List<Workload> placed = this.workloads.stream().filter(Workload::hasPlacement).toList();
    this.placements = placed.stream().map(Workload::placement).distinct().toList();
    this.types = placed.stream().map(Workload::type).distinct().toList();
  }

  /**
   * Makes a fleet. A cluster that reports no use is given the sum of the bindings on it.
   *
   * @throws IllegalArgumentException if two objects of a kind have one name
   */
  public static Fleet of(
      Collection<Cluster> clusters, Collection<Workload> workloads, Collection<Quota> quotas) {
    return new Fleet(clusters, workloads, quotas);
  }

  public Fleet withClusters(Collection<Cluster> others) {
    return of(others, workloads, quotas);
  }

  public Fleet withWorkloads(Collection<Workload> others) {
    return of(clusters, others, quotas);
  }

  /** The fleet with these workloads in the place of those of their names. */
  public Fleet replacing(Collection<Workload> changed) {
    Map<WorkloadId, Workload> byId = new HashMap<>();
    changed.forEach(each -> byId.put(each.id(), each));
    return withWorkloads(
        workloads.stream().map(each -> byId.getOrDefault(each.id(), each)).toList());
  }

  public List<Cluster> clusters() {
    return clusters;
  }

  public List<Workload> workloads() {
    return workloads;
  }

  public List<Quota> quotas() {
    return quotas;
  }

  /** The distinct placements of its workloads. */
  public List<Placement> placements() {
    return placements;
  }

  /** The distinct types of the workloads that have a placement. */
  public List<ResourceType> types() {
    return types;
  }

  /** The clusters that its workloads run on and that it does not have. */
  public List<MissingCluster> missingClusters() {
    Set<String> names = new HashSet<>();
    workloads.forEach(workload -> workload.clusters().forEach(share -> names.add(share.cluster())));
    clusters.forEach(cluster -> names.remove(cluster.name()));
    return names.stream().sorted().map(MissingCluster::new).toList();
  }

  private static <T> List<T> sorted(Collection<T> objects, Comparator<T> order) {
    List<T> sorted = Parallel.stream(List.copyOf(objects)).sorted(order).toList();
    for (int i = 1; i < sorted.size(); i++) {
      if (order.compare(sorted.get(i - 1), sorted.get(i)) == 0) {
        throw new IllegalArgumentException(sorted.get(i) + " is in the fleet twice");
      }
    }
    return sorted;
  }

  private static List<Cluster> withUse(List<Cluster> clusters, List<Workload> workloads) {
    Map<String, Map<Needs, Long>> unitsByCluster = new HashMap<>();
    clusters.stream()
        .filter(cluster -> !cluster.useKnown())
        .forEach(cluster -> unitsByCluster.put(cluster.name(), new LinkedHashMap<>()));
    Map<String, Cluster> byName = new HashMap<>();
    clusters.forEach(cluster -> byName.put(cluster.name(), cluster));
    for (Workload workload : workloads) {

      for (Share share : workload.activeClusters()) {
        Map<Needs, Long> units = unitsByCluster.get(share.cluster());
        if (units != null) {
          LocalSize running =
              workload.runningSizeOn(Objects.requireNonNull(byName.get(share.cluster())));
          units.merge(
              running.needs(),
              (long) running.unitsRun(running.needs().unitsOf(share.replicas())),
              Long::sum);
        }
      }
    }
    return clusters.stream()
        .map(cluster -> withUse(cluster, unitsByCluster.get(cluster.name())))
        .toList();
  }

  private static Cluster withUse(Cluster cluster, @Nullable Map<Needs, Long> units) {
    if (units == null) {
      return cluster;
    }
    Resources used = cluster.used();
    for (Map.Entry<Needs, Long> entry : units.entrySet()) {
      used = used.plus(entry.getKey().unitFootprint().times(entry.getValue()));
    }
    return cluster.toBuilder().used(used).useKnown(true).build();
  }
}
