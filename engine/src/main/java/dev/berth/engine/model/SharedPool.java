package dev.berth.engine.model;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;

/**
 * What the teams share. A preemption adds up all that runs, so amounts are arrays over the pool's
 * resources, in whole thousandths.
 */
public final class SharedPool {
  private final List<Cluster> clusters;
  private final Set<String> guaranteed = new HashSet<>();
  private final List<String> resources;
  private final double[] capacity;
  private final double[] free;

  public SharedPool(List<Cluster> clusters, Collection<TeamTerms> terms) {
    this.clusters = clusters;
    terms.forEach(each -> guaranteed.addAll(each.guarantee().names()));
    Set<String> names = new TreeSet<>(guaranteed);
    clusters.forEach(each -> names.addAll(each.allocatable().names()));
    resources = List.copyOf(names);
    capacity = none();
    free = none();
    for (Cluster cluster : clusters) {
      double[] all = amounts(cluster.allocatable()::amount, 1);
      double[] used = amounts(cluster.used()::amount, 1);
      Arrays.setAll(capacity, k -> capacity[k] + all[k]);
      Arrays.setAll(free, k -> free[k] + Math.max(0, all[k] - used[k]));
    }
  }

  /** In the order of the arrays. */
  List<String> resources() {
    return resources;
  }

  /** Whether some team has a guarantee of it. */
  boolean isGuaranteed(String resource) {
    return guaranteed.contains(resource);
  }

  double[] none() {
    return new double[resources.size()];
  }

  double[] amounts(ToDoubleFunction<String> byName, long times) {
    double[] amounts = none();
    Arrays.setAll(
        amounts, k -> Math.rint(1000 * byName.applyAsDouble(resources.get(k))) * (double) times);
    return amounts;
  }

  static double[] plus(double[] one, double[] other) {
    double[] sum = new double[one.length];
    Arrays.setAll(sum, k -> one[k] + other[k]);
    return sum;
  }

  /** The largest part, from 0 to 1, that the amounts are of any one resource. */
  double dominantShare(double[] amounts) {
    double most = 0;
    for (int k = 0; k < capacity.length; k++) {
      most = capacity[k] > 0 ? Math.max(most, amounts[k] / capacity[k]) : most;
    }
    return most;
  }

  boolean hasFree(double[] amounts) {
    for (int k = 0; k < capacity.length; k++) {
      if (capacity[k] > 0 && amounts[k] > free[k]) {
        return false;
      }
    }
    return true;
  }

  double[] heldBy(Workload workload) {
    return amounts(TeamUse.unitOf(workload)::amount, TeamUse.unitsHeld(workload));
  }

  /** The most that a workload would hold beyond what it does. */
  double[] wantedBy(Workload workload) {
    if (workload.running() ? !workload.finishedOn().isEmpty() : !TeamUse.waits(workload)) {
      return none();
    }
    long units = workload.needs().unitsOf(workload.replicas()) * copies(workload);
    if (workload.runningNeeds() == null) {
      long more = units - TeamUse.unitsHeld(workload);
      return more > 0 ? amounts(workload.requests()::amount, more) : none();
    }
    double[] wanted = amounts(workload.requests()::amount, units);
    double[] held = heldBy(workload);
    Arrays.setAll(wanted, k -> Math.max(0, wanted[k] - held[k]));
    return wanted;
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
