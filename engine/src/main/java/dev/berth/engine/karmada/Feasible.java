package dev.berth.engine.karmada;

import java.util.Comparator;

/**
 * A cluster that passed the filters.
 *
 * @param free the estimate of how many more replicas fit
 */
record Feasible(int cluster, int tier, boolean resident, int held, int free) {
  static final Comparator<Feasible> BASE_ORDER =
      (one, other) -> {
        if (one.tier != other.tier) {
          return one.tier - other.tier;
        }
        if (one.resident != other.resident) {
          return one.resident ? -1 : 1;
        }
        return one.room() != other.room()
            ? Long.compare(other.room(), one.room())
            : one.cluster - other.cluster;
      };

  long room() {
    return (long) free + held;
  }

  int score() {
    return resident ? 100 : 0;
  }
}
