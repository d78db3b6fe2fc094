package dev.berth.engine.constraint;

import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.DomainReplicaLimits;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Profile;
import dev.berth.engine.verdict.Verdict;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * A binding's divided replicas are even across domains. Counts those by which the fullest leads the
 * emptiest, beyond what is allowed.
 */
final class DomainSkew extends BindingConstraint {
  DomainSkew() {
    super("skew", List.of(Verdict.Skew.class));
  }

  @Override
  long measure(Item item, Layout layout, IntPredicate open) {
    if (!item.limitedByDomain() || layout.size() == 0) {
      return 0;
    }
    long off = 0;
    for (DomainReplicaLimits domainLimits : item.profile().domainLimits()) {
      if (domainLimits.skewed()) {
        long[] totals = domainLimits.domains().totals(layout);
        long least = Long.MAX_VALUE;
        for (int cluster :
            item.profile().skewCountsEmptyDomains()
                ? item.eligible(layout.term())
                : layout.clusters()) {
          if (layout.has(cluster) || open.test(cluster)) {
            least = Math.min(least, totals[domainLimits.domains().first(cluster)]);
          }
        }
        off += Math.max(0, Arrays.stream(totals).max().orElse(0) - least - domainLimits.maxSkew());
      }
    }
    return off;
  }

  @Override
  boolean prune(Verdict verdict, Profile.Pruning pruning) {
    Verdict.Skew skew = (Verdict.Skew) verdict;
    pruning.limitSkew(skew.topology(), skew.max());
    return true;
  }

  @Override
  void explain(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {
    for (Verdict.Skew skew : item.profile().verdicts(Verdict.Skew.class)) {
      String allowed = "needs a skew of at most " + skew.max() + " by " + skew.topology();
      String totals = ledger.problem().clusterIndex().domains(skew.topology()).listed(layout);
      found.add(cited("", skew.reason(), allowed + ", found " + totals));
    }
  }

  @Override
  String effect(Verdict verdict, Item item) {
    Verdict.Skew skew = (Verdict.Skew) verdict;
    return "Its replicas differ by at most %s from one %s to another"
        .formatted(skew.max(), skew.topology());
  }
}
