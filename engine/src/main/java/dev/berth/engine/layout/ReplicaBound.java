package dev.berth.engine.layout;

import dev.berth.engine.problem.DomainReplicaLimits;
import dev.berth.engine.problem.Item;
import java.util.Arrays;
import java.util.List;

/** An upper bound on how many of a divided item's replicas some clusters can take between them. */
final class ReplicaBound {
  private ReplicaBound() {}

  /** The most that any one cluster may have of {@code total}, by the ceilings on its domains. */
  static int ofOne(Item item, int total) {
    int most = total;
    for (DomainReplicaLimits domainLimits : item.profile().domainLimits()) {
      most = Math.min(most, domainLimits.ceiling(total));
    }
    return most;
  }

  static long of(Item item, int total, List<Candidate> candidates) {
    long most = Candidate.sum(candidates, Candidate::cap);
    for (DomainReplicaLimits domainLimits : item.profile().domainLimits()) {
      long[] byDomain = new long[domainLimits.domains().count()];
      candidates.forEach(
          each -> byDomain[domainLimits.domains().first(each.cluster())] += each.cap());
      int ceiling = domainLimits.ceiling(total);
      most = Math.min(most, Arrays.stream(byDomain).map(sum -> Math.min(sum, ceiling)).sum());
    }
    return most;
  }
}
