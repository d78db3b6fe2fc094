package dev.berth.engine.rules;

import dev.berth.engine.model.Fleet;
import java.time.Duration;

/**
 * What one run of the rules may use before it counts as a runaway.
 *
 * @param total processor time for all the rules
 * @param step processor time for one condition or one consequence
 * @param stepBytes what one condition or one consequence may allocate
 * @param matches matches, whole or partial, held at once; and as many firings
 */
record Limits(Duration total, Duration step, long stepBytes, long matches) {
  /** Keeps an exploding join from filling a small heap. */
  private static final long HEAP_PER_MATCH = 400;

  /** The total, with 10 microseconds more for each firing that was part of a finished slice. */
  Duration totalAfter(long firingsInSlices) {
    return total.plusNanos(10_000 * firingsInSlices);
  }

  /** Limits that grow with the number of pairs of a workload and a cluster. */
  static Limits forPairs(long pairs) {
    return new Limits(
        Duration.ofMillis(10_000 + pairs * 5 / 1000),
        Duration.ofSeconds(3),
        1L << 29,
        Math.min(2_000_000 + pairs, Runtime.getRuntime().maxMemory() / HEAP_PER_MATCH));
  }

  /** For that many workloads on the fleet's clusters. */
  static Limits of(int workloads, Fleet fleet) {
    return forPairs((long) workloads * Math.max(10, fleet.clusters().size()));
  }
}
