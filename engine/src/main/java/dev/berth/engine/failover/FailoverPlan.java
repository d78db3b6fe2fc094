package dev.berth.engine.failover;

import dev.berth.engine.rebalance.Operation;
import java.time.Instant;
import java.util.List;

/**
 * The result of a failover.
 *
 * @param displaced everything that has to move, by name. The stranded are not evicted
 * @param upcoming the evictions that are not due yet
 */
public record FailoverPlan(
    Instant now, List<Displaced> displaced, List<Eviction> upcoming, Operation operation) {
  public FailoverPlan {
    displaced = List.copyOf(displaced);
    upcoming = List.copyOf(upcoming);
  }

  public int stranded() {
    return (int) displaced.stream().filter(Displaced::stranded).count();
  }

  /** The same, with these warnings ahead of its own. */
  public FailoverPlan warning(List<String> earlier) {
    return new FailoverPlan(now, displaced, upcoming, operation.warning(earlier));
  }
}
