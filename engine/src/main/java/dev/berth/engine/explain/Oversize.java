package dev.berth.engine.explain;

import dev.berth.engine.plan.Cause;
import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Plural;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.verdict.Reason;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Proves that an item would not fit its eligible clusters even if nothing else ran there. */
final class Oversize {

  private Oversize() {}

  /** Null if the clusters are large enough. */
  static Diagnosis.@Nullable Finding of(Ledger ledger, Item item, int[] eligible) {
    if (item.profile().waived() || item.leastDemand().resources().length == 0) {
      return null;
    }
    Supply supply = ledger.problem().supply();
    double[] held = new double[ledger.problem().clusterIndex().size()];
    for (int cluster : eligible) {
      held[cluster] = holds(supply, item, cluster, scarcest(supply, item, cluster));
      if (held[cluster] >= item.minUnits()) {
        return null;
      }
    }
    List<Integer> largest =
        Arrays.stream(eligible)
            .boxed()
            .sorted(Comparator.comparingDouble(cluster -> -held[cluster]))
            .limit(item.divided() ? item.maxClusters() : 1)
            .toList();
    double fits = largest.stream().mapToDouble(cluster -> Math.floor(held[cluster])).sum();
    int first = largest.get(0);
    Reason capacity = supply.capacityReason(first);
    if (fits >= item.minUnits() || capacity == null) {
      return null;
    }
    int scarce = scarcest(supply, item, first);
    return new Diagnosis.Finding(
        capacity.rule(),
        Cause.OVERSIZE,
        "needs "
            + supply.amount(scarce, Amounts.times(item.demand().amountOf(scarce), item.minUnits()))
            + "; the largest eligible cluster has "
            + supply.quantity(scarce, supply.size(supply.row(first, scarce)))
            + " in all ("
            + ledger.problem().clusterIndex().cluster(first)
            + ")"
            + (largest.size() == 1
                ? ""
                : ", and even when empty those that it may use together hold "
                    + (long) fits
                    + " of its "
                    + Plural.count(item.units(), "replica")),
        true);
  }

  private static int scarcest(Supply supply, Item item, int cluster) {
    return Arrays.stream(item.demand().resources())
        .boxed()
        .min(Comparator.comparingDouble(resource -> holds(supply, item, cluster, resource)))
        .orElseThrow();
  }

  private static double holds(Supply supply, Item item, int cluster, int resource) {
    return (double) supply.size(supply.row(cluster, resource))
        / Math.max(1, item.demand().amountOf(resource));
  }
}
