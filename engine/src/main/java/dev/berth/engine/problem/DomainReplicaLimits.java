package dev.berth.engine.problem;

import dev.berth.engine.verdict.Verdict;
import java.util.List;

/**
 * What the rules ask of the replica counts in one topology's domains.
 *
 * @param maxSkew the largest int if there is no limit
 * @param weights by domain; empty if none is weighted
 */
public record DomainReplicaLimits(
    Domains domains, int maxSkew, List<Verdict.Ceiling> ceilings, long[] weights) {
  public boolean skewed() {
    return maxSkew != Integer.MAX_VALUE;
  }

  public boolean weighted() {
    return weights.length > 0;
  }

  /** The most that one domain may have of {@code total} replicas. */
  public int ceiling(int total) {
    int least = total;
    for (Verdict.Ceiling ceiling : ceilings) {
      least = Math.min(least, ceiling.replicasOf(total));
    }
    return least;
  }
}
