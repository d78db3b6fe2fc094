package dev.berth.engine.model;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * What the teams share.
 *
 * @param guaranteed the resources of which some team has a guarantee
 */
public record SharedPool(
    List<Cluster> clusters, Resources capacity, Resources free, Set<String> guaranteed) {

  public static SharedPool of(List<Cluster> clusters, Collection<TeamTerms> terms) {
    return new SharedPool(
        clusters,
        clusters.stream().map(Cluster::allocatable).reduce(Resources.NONE, Resources::plus),
        clusters.stream()
            .map(each -> each.allocatable().above(each.used()))
            .reduce(Resources.NONE, Resources::plus),
        terms.stream()
            .flatMap(each -> each.guarantee().names().stream())
            .collect(Collectors.toSet()));
  }

  /** The largest part, from 0 to 1, that the amounts are of any one resource. */
  double dominantShare(ToDoubleFunction<String> amounts) {
    double most = 0;
    for (String name : capacity.names()) {
      if (capacity.has(name)) {
        most = Math.max(most, amounts.applyAsDouble(name) / capacity.amount(name));
      }
    }
    return most;
  }

  boolean hasFree(Resources amounts) {
    return amounts.names().stream()
        .allMatch(name -> !capacity.has(name) || amounts.amount(name) <= free.amount(name));
  }

  /** The most that a workload would hold beyond what it does. */
  Resources wantedBy(Workload workload) {
    if (workload.running() ? !workload.finishedOn().isEmpty() : !TeamUse.waits(workload)) {
      return Resources.NONE;
    }
    Resources whole =
        workload.requests().times(workload.needs().unitsOf(workload.replicas()) * copies(workload));
    return workload.running() ? whole.above(TeamUse.heldBy(workload)) : whole;
  }

  private long copies(Workload workload) {
    if (workload.divided()) {
      return 1;
    }
    if (workload.running()) {
      return workload.clusters().size();
    }
    Placement placement = workload.placement();
    List<ClusterAffinity> choices =
        placement.terms().isEmpty()
            ? List.of(placement.affinity())
            : placement.terms().stream().map(Placement.Term::affinity).toList();
    long widest =
        choices.stream()
            .mapToLong(choice -> clusters.stream().filter(choice::matches).count())
            .max()
            .orElseThrow();
    return Math.max(1, Math.min(placement.maxClusters(), widest));
  }
}
