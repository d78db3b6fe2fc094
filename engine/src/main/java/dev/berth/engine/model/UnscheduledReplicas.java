package dev.berth.engine.model;

import java.util.List;

/**
 * Tells replicas that wait for a node from those that crash or roll out. No member reports on
 * single pods, so a copy's counts are matched with what its cluster's pods without a node ask for.
 */
final class UnscheduledReplicas {
  private UnscheduledReplicas() {}

  static int of(Workload workload, Cluster cluster) {
    if (cluster.unscheduled().isEmpty() || workload.needs().wholeSet()) {
      return 0;
    }
    int unready =
        workload.reports().stream()
            .filter(report -> report.cluster().equals(cluster.name()))
            .mapToInt(report -> unready(report, workload.replicasOn(cluster)))
            .findFirst()
            .orElse(0);
    Needs running = workload.runningNeeds();
    Resources each = running == null ? workload.requests() : running.unitFootprint();
    int waiting = (int) Math.min(unready, count(each, cluster.unscheduled()));
    // The pods that wait may be another's, unless they ask for just what these replicas do, or the
    // cluster could not have taken these either.
    Resources others = cluster.unscheduled().minus(each.times(waiting));
    boolean own = each.names().stream().noneMatch(others::has);
    boolean full =
        count(each, cluster.free().plus(cluster.unscheduled()).minus(cluster.unstartable())) == 0;
    return own || (full && waiting == unready) ? waiting : 0;
  }

  /** karmada-descheduler never cuts a ready replica, and leaves the total as it was. */
  static int cut(Workload workload, Cluster cluster) {
    int assigned = workload.replicasOn(cluster);
    for (Report report : workload.runsOn(cluster) ? workload.reports() : List.<Report>of()) {
      if (report.cluster().equals(cluster.name())) {
        int created = (int) number(report, "replicas", 0);
        int surplus = created - assigned;
        return surplus > 0
                && surplus <= unready(report, created)
                && surplus <= workload.replicas() - workload.placedReplicas()
            ? surplus
            : 0;
      }
    }
    return 0;
  }

  /** None during a rollout, or if the copy gives no counts. */
  private static int unready(Report report, int replicas) {
    long created = number(report, "replicas", 0);
    long generation = number(report, "generation", 0);
    boolean rollsOut =
        created > replicas
            || number(report, "updatedReplicas", created) < created
            || number(report, "observedGeneration", generation) < generation;
    return rollsOut ? 0 : (int) Math.max(0, created - report.ready(replicas));
  }

  private static long number(Report report, String field, long otherwise) {
    return report.field(List.of(field)) instanceof Number number ? number.longValue() : otherwise;
  }

  private static long count(Resources each, Resources within) {
    return each.names().stream()
        .filter(each::has)
        .mapToLong(
            name ->
                Math.max(0, within.quantity(name).units(name)) / each.quantity(name).units(name))
        .min()
        .orElse(0);
  }
}
