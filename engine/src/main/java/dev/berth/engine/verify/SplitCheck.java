package dev.berth.engine.verify;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Topology;
import dev.berth.engine.verdict.Verdict;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Checks how a divided workload's replicas are shared between clusters and between domains. */
final class SplitCheck {
  private final ProposalWithVerdicts each;
  private final List<Cluster> chosen;

  private final Supplier<Predicate<Cluster>> open;
  private final Consumer<String> violation;

  /**
   * {@code open} gives the eligible clusters that its groups leave open, and those that it uses.
   */
  SplitCheck(
      ProposalWithVerdicts each,
      List<Cluster> chosen,
      Supplier<Predicate<Cluster>> open,
      Consumer<String> violation) {
    this.each = each;
    this.chosen = chosen;

    this.open = open;
    this.violation = violation;
  }

  void check() {
    for (Verdict.Skew skew : each.all(Verdict.Skew.class)) {
      boolean capped = each.all(Verdict.Spread.class).stream().anyMatch(spread -> spread.max() > 0);
      Collection<Long> totals = totals(skew.topology(), capped ? chosen : openClusters()).values();
      if (Collections.max(totals) - Collections.min(totals) > skew.max()) {
        violation.accept("is too skewed by " + skew.topology());
      }
    }
    if (each.splitByFixedWeights()) {
      checkClusterWeights();
    }
    List<Topology> levels =
        each.all(Verdict.DomainWeight.class).stream()
            .map(Verdict.DomainWeight::topology)
            .distinct()
            .sorted(Comparator.comparing(Topology::level).thenComparing(Topology::labelKey))
            .toList();
    if (!levels.isEmpty()) {
      checkLevels(levels, openClusters());
    }
  }

  private List<Cluster> openClusters() {
    return each.clusters.values().stream().filter(open.get()).toList();
  }

  /** A cluster with neither a weight nor a replica has no claim, and is left out. */
  private void checkClusterWeights() {
    Predicate<Cluster> isOpen = open.get();
    Map<String, Long> weights = new HashMap<>();
    for (Verdict.Weight weight : each.all(Verdict.Weight.class)) {
      for (Cluster cluster : each.clusters.values()) {
        if (weight.weight() > 0 && weight.clusters().matches(cluster) && isOpen.test(cluster)) {
          weights.merge(cluster.name(), weight.weight(), Math::max);
        }
      }
    }
    if (weights.isEmpty()) {
      openClusters().forEach(cluster -> weights.put(cluster.name(), 1L));
    }
    boolean spread = each.has(Verdict.Spread.class);
    Map<String, Long> seats = new LinkedHashMap<>(totals(Topology.CLUSTER, chosen));
    if (!spread) {
      weights.keySet().forEach(name -> seats.putIfAbsent(name, 0L));
    }
    checkWebster(weights, seats, spread ? 1 : 0);
  }

  private void checkLevels(List<Topology> levels, List<Cluster> among) {
    Topology topology = levels.get(0);
    Map<String, Long> totals = totals(topology, among);
    Map<String, Long> weights = new TreeMap<>();
    each.all(Verdict.DomainWeight.class).stream()
        .filter(weight -> weight.topology().equals(topology) && totals.containsKey(weight.domain()))
        .forEach(weight -> weights.merge(weight.domain(), weight.weight(), Math::max));
    if (!weights.isEmpty()) {
      checkWebster(weights, totals, 0);
    }
    if (levels.size() > 1) {
      among.stream()
          .collect(
              Collectors.groupingBy(
                  cluster -> ProposalWithVerdicts.domains(topology, cluster).get(0),
                  TreeMap::new,
                  Collectors.toList()))
          .values()
          .forEach(inside -> checkLevels(levels.subList(1, levels.size()), inside));
    }
  }

  /** No party's last replica may have had a weaker claim than another party's next one. */
  private void checkWebster(Map<String, Long> weights, Map<String, Long> seats, int floor) {
    Comparator<long[]> strength =
        (one, other) ->
            BigInteger.valueOf(one[0])
                .multiply(BigInteger.valueOf(other[1]))
                .compareTo(BigInteger.valueOf(other[0]).multiply(BigInteger.valueOf(one[1])));
    long[] strongestNext =
        seats.entrySet().stream()
            .map(
                party ->
                    new long[] {weights.getOrDefault(party.getKey(), 0L), 2 * party.getValue() + 1})
            .max(strength)
            .orElseThrow();
    seats.forEach(
        (name, count) -> {
          long weight = weights.getOrDefault(name, 0L);
          if ((count > 0 && weight == 0)
              || (count > floor
                  && strength.compare(new long[] {weight, 2 * count - 1}, strongestNext) < 0)) {
            violation.accept("gives " + name + " more than its weight");
          }
        });
  }

  private Map<String, Long> totals(Topology topology, List<Cluster> among) {
    return ProposalWithVerdicts.totals(topology, among, each.after);
  }
}
