package dev.berth.engine.model;

/** Which running pods have a node for the pods that replace them when their template changes. */
public final class Replacement {
  private Replacement() {}

  /**
   * How many of the units that run on the cluster can be replaced where they are. The others need
   * free room on a node. The input does not say which node a pod is on, so any that it may use
   * counts.
   */
  public static int inPlace(Workload workload, Cluster cluster) {
    LocalSize was = workload.runningSizeOn(cluster);
    Needs wanted = workload.sizeOn(cluster).needs();
    int units =
        workload.runsOn(cluster)
            ? was.unitsRun(was.needs().unitsOf(workload.replicasOn(cluster)))
            : 0;
    if (units == 0 || cluster.nodes().isEmpty()) {
      return units;
    }
    long kept = units;
    for (Component part : wanted.unitParts()) {
      for (Component old : was.needs().unitParts()) {
        if (old.name().equals(part.name()) && old.replicas() > 0 && part.replicas() > 0) {
          kept =
              Math.min(
                  kept,
                  pods(old.requirements(), part.requirements(), cluster)
                      / Math.min(old.replicas(), part.replicas()));
        }
      }
    }
    return (int) kept;
  }

  private static long pods(Requirements old, Requirements wanted, Cluster cluster) {
    Resources growth = wanted.requests().above(old.requests());
    if (growth.isEmpty() && wanted.nodeClaim().equals(old.nodeClaim())) {
      return Long.MAX_VALUE;
    }
    long pods = 0;
    for (Node node : cluster.nodes()) {
      if (old.nodeClaim().accepts(node)) {
        if (!wanted.nodeClaim().accepts(node)) {
          return 0;
        }
        pods +=
            growth.names().stream()
                .mapToLong(
                    name ->
                        node.free().quantity(name).unitsRoundedDown(name)
                            / growth.quantity(name).units(name))
                .reduce(Integer.MAX_VALUE, Math::min);
      }
    }
    return pods;
  }
}
