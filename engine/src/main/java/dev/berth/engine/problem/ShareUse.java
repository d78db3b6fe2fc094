package dev.berth.engine.problem;

import dev.berth.engine.verdict.Verdict;
import java.util.BitSet;

/**
 * What the members of one soft share use: in all, and on its clusters. No row could hold it, since
 * use elsewhere lessens the breach.
 */
final class ShareUse {
  private final Verdict.ShareLimit share;
  private final Supply supply;
  private final int resource;
  private final BitSet clusters;
  private final BitSet members = new BitSet();
  private long all;
  private long there;

  ShareUse(Problem problem, Verdict.ShareLimit share) {
    this.share = share;
    supply = problem.supply();
    resource = supply.resources().indexOf(share.resource());
    clusters = problem.clusterIndex().members(share.clusters());
    all = problem.rulings().unlisted().units(share, share.resource());
    there = problem.rulings().unlisted().units(share.capping(0), share.resource());
    for (Item item : problem.items()) {
      members.set(
          item.index(),
          resource >= 0 && !item.finished() && share.workloads().contains(item.workload()));
      count(item, item.current(), 1);
    }
  }

  void count(Item item, Layout layout, int sign) {
    for (int i = 0; members.get(item.index()) && i < layout.size(); i++) {
      long amount = sign * Amounts.times(item.demand().amountOf(resource), layout.units()[i]);
      all += amount;
      there += clusters.get(layout.clusters()[i]) ? amount : 0;
    }
  }

  /** What a lifted item's layout adds to the breach, times the rate. It may be below 0. */
  long of(Item item, Layout layout, double rate) {
    if (!members.get(item.index())) {
      return 0;
    }
    long before = breach(rate);
    count(item, layout, 1);
    long after = breach(rate);
    count(item, layout, -1);
    return after - before;
  }

  private long breach(double rate) {
    long over = there - (long) (all * share.percent() / 100);
    return Math.round(rate * supply.inPricedUnits(resource, Math.max(0, over)));
  }
}
