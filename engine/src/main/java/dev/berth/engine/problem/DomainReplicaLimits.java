package dev.berth.engine.problem;

import dev.berth.engine.verdict.Verdict;
import java.util.Arrays;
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

  DomainReplicaLimits withSkew(int max) {
    return new DomainReplicaLimits(domains, Math.min(maxSkew, max), ceilings, weights);
  }

  DomainReplicaLimits withWeight(String name, long weight) {
    int domain = domains.indexOf(name);
    if (domain < 0) {
      return this;
    }
    long[] more = Arrays.copyOf(weights, domains.count());
    more[domain] = Math.max(more[domain], weight);
    return new DomainReplicaLimits(domains, maxSkew, ceilings, more);
  }
}
