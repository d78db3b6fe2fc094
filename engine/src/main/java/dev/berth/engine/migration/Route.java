package dev.berth.engine.migration;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.ClusterAffinity;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.rebalance.BadOperationException;
import dev.berth.engine.rebalance.RebalanceStart;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The two clusters of a migration, and what it makes of fixed weights. */
record Route(Cluster from, Cluster to) {
  /** Progress is counted in hundredths of a percent. */
  static final int WHOLE = 10_000;

  private static final long LARGEST_WEIGHT = Long.MAX_VALUE / WHOLE / 2;

  static Route of(Fleet fleet, String from, String to) {
    Map<String, Cluster> byName = new HashMap<>();
    fleet.clusters().forEach(cluster -> byName.put(cluster.name(), cluster));
    List<String> unknown =
        Stream.of(from, to)
            .distinct()
            .filter(name -> !byName.containsKey(name))
            .map(name -> RebalanceStart.unknownCluster(name, fleet))
            .toList();
    if (!unknown.isEmpty() || from.equals(to)) {
      throw new BadOperationException(
          unknown.isEmpty()
              ? "a migration needs two different clusters"
              : String.join("\n", unknown));
    }
    return new Route(
        Objects.requireNonNull(byName.get(from)), Objects.requireNonNull(byName.get(to)));
  }

  /** Whether the placement gives the old cluster a fixed weight that can be handed over. */
  boolean weighs(Placement placement) {
    return placement.strategy() == Strategy.WEIGHTED
        && weight(placement, from) > 0
        && weights(placement).stream().allMatch(each -> each.weight() <= LARGEST_WEIGHT);
  }

  /** The placement once that much of the old cluster's weight is the new one's. */
  Placement reweigh(Placement placement, int progress) {
    ClusterAffinity affinity = placement.affinity();
    boolean unnamed =
        !affinity.clusterNames().isEmpty() && !affinity.clusterNames().contains(to.name());
    long moving = weight(placement, from);
    List<Placement.StaticWeight> weights = new ArrayList<>();
    weights.add(
        new Placement.StaticWeight(
            ClusterAffinity.named(List.of(from.name())), moving * (WHOLE - progress)));
    weights.add(
        new Placement.StaticWeight(
            ClusterAffinity.named(List.of(to.name())),
            moving * progress + (unnamed ? 0 : weight(placement, to) * WHOLE)));
    for (Placement.StaticWeight each : weights(placement)) {
      others(each.target())
          .ifPresent(
              target -> weights.add(new Placement.StaticWeight(target, each.weight() * WHOLE)));
    }
    weights.removeIf(each -> each.weight() == 0);
    long divisor =
        weights.stream()
            .map(each -> BigInteger.valueOf(each.weight()))
            .reduce(BigInteger.ZERO, BigInteger::gcd)
            .longValue();
    weights.replaceAll(each -> new Placement.StaticWeight(each.target(), each.weight() / divisor));
    List<String> names =
        unnamed
            ? Stream.concat(affinity.clusterNames().stream(), Stream.of(to.name())).toList()
            : affinity.clusterNames();
    return placement.toBuilder()
        .affinity(
            new ClusterAffinity(
                names, affinity.exclude(), affinity.labelSelector(), affinity.fieldSelector()))
        .staticWeights(List.copyOf(weights))
        .emptyWeightPreference(false)
        .build();
  }

  /** The target less the two clusters; empty if it names no other. */
  private Optional<ClusterAffinity> others(ClusterAffinity target) {
    List<String> matched = Stream.of(from, to).filter(target::matches).map(Cluster::name).toList();
    List<String> names =
        target.clusterNames().stream().filter(name -> !matched.contains(name)).toList();
    boolean byName = !target.clusterNames().isEmpty();
    List<String> exclude =
        byName
            ? target.exclude()
            : Stream.concat(target.exclude().stream(), matched.stream()).toList();
    return byName && names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new ClusterAffinity(names, exclude, target.labelSelector(), target.fieldSelector()));
  }

  private static List<Placement.StaticWeight> weights(Placement placement) {
    return placement.staticWeights().isEmpty()
        ? List.of(new Placement.StaticWeight(ClusterAffinity.ANY, 1))
        : placement.staticWeights();
  }

  private static long weight(Placement placement, Cluster cluster) {
    return weights(placement).stream()
        .filter(each -> each.target().matches(cluster))
        .mapToLong(Placement.StaticWeight::weight)
        .max()
        .orElse(0);
  }
}
