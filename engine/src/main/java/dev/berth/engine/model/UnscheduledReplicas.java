package dev.berth.engine.model;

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
        Report.of(workload, cluster.name())
            .map(report -> unready(report, workload.replicasOn(cluster)))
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
    Report report = Report.of(workload, cluster.name()).orElse(null);
    if (report == null || !workload.runsOn(cluster)) {
      return 0;
    }
    int created = (int) report.count("replicas", 0);
    int surplus = created - workload.replicasOn(cluster);
    return surplus > 0
            && surplus <= unready(report, created)
            && surplus <= workload.replicas() - workload.placedReplicas()
        ? surplus
        : 0;
  }

  /** None during a rollout, or if the copy gives no counts. */
  private static int unready(Report report, int replicas) {
    long created = report.count("replicas", 0);
    long generation = report.count("generation", 0);
    boolean rollsOut =
        created > replicas
            || report.count("updatedReplicas", created) < created
            || report.count("observedGeneration", generation) < generation;
    return rollsOut ? 0 : (int) Math.max(0, created - report.ready(replicas));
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
