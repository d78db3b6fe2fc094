package dev.berth.engine.problem;

/**
 * What one unit of a workload takes: a replica, or a whole set of components. Workloads with equal
 * needs share one instance.
 *
 * @param resources the indexes of the resources of which it takes more than zero
 * @param parts its pod shapes, of which a unit has {@code partCounts} each
 */
public record Demand(int[] resources, long[] amounts, PodShape[] parts, int[] partCounts) {
  static final Demand NOTHING = new Demand(new int[0], new long[0], new PodShape[0], new int[0]);

  public long amountOf(int resource) {
    for (int k = 0; k < resources.length; k++) {
      if (resources[k] == resource) {
        return amounts[k];
      }
    }
    return 0;
  }
}
