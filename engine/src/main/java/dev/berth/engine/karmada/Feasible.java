package dev.berth.engine.karmada;

/**
 * A cluster that passed the filters.
 *
 * @param free the estimate of how many more replicas fit
 */
record Feasible(int cluster, int tier, boolean resident, int held, int free)
    implements Comparable<Feasible> {
  /** Karmada's order: the one that it would rather have comes first. */
  @Override
  public int compareTo(Feasible other) {
    if (tier != other.tier) {
      return tier - other.tier;
    }
    if (resident != other.resident) {
      return resident ? -1 : 1;
    }
    return room() != other.room() ? Long.compare(other.room(), room()) : cluster - other.cluster;
  }

  long room() {
    return (long) free + held;
  }

  int score() {
    return resident ? 100 : 0;
  }
}
