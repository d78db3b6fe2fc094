package dev.berth.engine.verdict;

import dev.berth.engine.model.Resources;
import java.util.LongSummaryStatistics;
import java.util.Map;

/**
 * What a fleet must know of the workloads that were left out of it. Their use of clusters is in
 * each cluster already.
 *
 * @param use what they take of each limit, and of each reservation that they own. For a share it is
 *     their use everywhere, and for a cost limit the {@link #COST}
 * @param requested the sum of what one unit of each requests
 * @param requesters how many of them request each resource
 */
public record Unlisted(
    Map<Verdict, Resources> use, Resources requested, Map<String, Integer> requesters) {
  public static final Unlisted NONE = new Unlisted(Map.of(), Resources.NONE, Map.of());

  public static final String COST = "cost";

  public double cost(Verdict.CostLimit limit) {
    return use(limit).amount(COST);
  }

  public Resources use(Verdict verdict) {
    return use.isEmpty() ? Resources.NONE : use.getOrDefault(verdict, Resources.NONE);
  }

  public long units(Verdict verdict, String resource) {
    return use(verdict).quantity(resource).units(resource);
  }

  /** The average request for a resource, over these workloads and the listed ones. */
  public double averageRequest(String resource, LongSummaryStatistics listed) {
    long count = listed.getCount() + requesters.getOrDefault(resource, 0);
    return count == 0
        ? 0
        : ((double) listed.getSum() + requested.quantity(resource).units(resource)) / count;
  }
}
