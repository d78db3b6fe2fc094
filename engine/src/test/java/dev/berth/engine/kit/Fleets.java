package dev.berth.engine.kit;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.ClusterAffinity;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.Status;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** A small vocabulary for writing fleets in tests. */
public final class Fleets {
  public static final ResourceType DEPLOYMENT = new ResourceType("apps/v1", "Deployment");
  public static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

  private Fleets() {}

  /**
   * An empty cluster with this much free, such as {@code "cpu=8"}, and 1,000 pod slots unless
   * given.
   */
  public static Cluster.Builder cluster(String name, String free) {
    Resources room = Resources.parse(free.contains("pods") ? free : free + ", pods=1000");
    return Cluster.builder(name).capacityKnown(true).useKnown(true).allocatable(room);
  }

  /** A new binding in the namespace {@code test}. */
  public static Workload.Builder workload(
      String name, int replicas, String requests, Placement.Builder placement) {
    return Workload.builder(new WorkloadId("test", name), DEPLOYMENT)
        .placement(placement.build())
        .needs(new Needs(replicas, Requirements.of(Resources.parse(requests)), List.of()));
  }

  public static Placement.Builder placement(
      Strategy strategy, Placement.SpreadConstraint... spreads) {
    return Placement.builder().strategy(strategy).spreadConstraints(List.of(spreads));
  }

  public static Placement.Builder dynamic() {
    return placement(Strategy.DYNAMIC);
  }

  public static Placement.Builder oneCluster() {
    return placement(Strategy.AGGREGATED, spread(Topology.CLUSTER, 1, 1));
  }

  public static Placement.SpreadConstraint spread(Topology topology, int min, int max) {
    return new Placement.SpreadConstraint(topology, min, max);
  }

  public static ClusterAffinity only(String... clusters) {
    return ClusterAffinity.named(List.of(clusters));
  }

  /** Shares written as {@code "a:2 b:1"}, or just {@code "a b"} for no replicas. */
  public static List<Share> shares(String text) {
    return Pattern.compile(" ")
        .splitAsStream(text)
        .filter(each -> !each.isEmpty())
        .map(each -> each.split(":", 2))
        .map(parts -> new Share(parts[0], parts.length == 1 ? 0 : Integer.parseInt(parts[1])))
        .toList();
  }

  /** A fleet of any mix of clusters, workloads, their builders, and quotas. */
  public static Fleet fleet(Object... objects) {
    List<Object> built =
        Arrays.stream(objects)
            .map(
                each ->
                    each instanceof Cluster.Builder cluster
                        ? cluster.build()
                        : each instanceof Workload.Builder workload ? workload.build() : each)
            .toList();
    return Fleet.of(
        ofType(built, Cluster.class), ofType(built, Workload.class), ofType(built, Quota.class));
  }

  private static <T> List<T> ofType(List<Object> objects, Class<T> type) {
    return objects.stream().filter(type::isInstance).map(type::cast).toList();
  }

  /**
   * The fleet as it is once the plan has been carried out and the clusters report their new use.
   */
  public static Fleet after(Fleet fleet, Plan plan) {
    List<Cluster> clusters =
        plan.clusters().stream()
            .map(use -> use.cluster().toBuilder().used(use.after()).build())
            .toList();
    List<Workload> workloads =
        plan.decisions().stream()
            .map(
                each ->
                    each.status() == Status.PENDING || each.status() == Status.SUSPENDED
                        ? each.workload()
                        : each.workload().toBuilder()
                            .clusters(each.clusters())
                            .currentTerm(each.term())
                            .placementChanged(false)
                            .rescheduleRequested(false)
                            .build())
            .toList();
    return Fleet.of(clusters, workloads, fleet.quotas());
  }
}
