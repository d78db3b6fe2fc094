package dev.berth.engine.problem;

import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Verdict;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.BitSet;
import java.util.List;

/** A cap on what some workloads' room costs. It has one ledger row, in billionths. */
public final class CostLimit {
  private static final int DECIMALS = 9;
  private static final double SCALE = 1e9;

  private final Reason reason;
  private final ClusterIndex clusterIndex;
  private final BitSet clusters;
  private final int row;

  /** What one amount costs, by cluster and resource. */
  private final double[][] prices;

  CostLimit(
      Verdict.CostLimit verdict,
      List<Verdict.Price> rates,
      ClusterIndex clusterIndex,
      List<String> resources,
      int row) {
    this.clusterIndex = clusterIndex;
    this.row = row;
    reason = verdict.reason();
    clusters = clusterIndex.members(verdict.clusters());
    prices = new double[clusterIndex.size()][resources.size()];
    for (Verdict.Price rate : rates) {
      int cluster = clusterIndex.indexOf(rate.cluster().name());
      int resource = resources.indexOf(rate.resource());
      if (resource >= 0 && clusters.get(cluster)) {
        prices[cluster][resource] += of(rate, 1);
      }
    }
  }

  /** What that many of a resource's smallest amounts cost. */
  public static double of(Verdict.Price rate, long amounts) {
    return rate.price() * amounts / Tariff.amountsPerPricedUnit(rate.resource());
  }

  public static long amount(double cost) {
    return Math.min(Amounts.UNLIMITED / 4, Math.round(cost * SCALE));
  }

  public static double cost(long amount) {
    return amount / SCALE;
  }

  public static String text(long amount) {
    return BigDecimal.valueOf(Math.max(0, amount), DECIMALS)
        .round(new MathContext(6))
        .stripTrailingZeros()
        .toPlainString();
  }

  public Reason reason() {
    return reason;
  }

  public int row() {
    return row;
  }

  public boolean everywhere() {
    return clusters.cardinality() == clusterIndex.size();
  }

  /** What one of the item's units counts against it on the cluster. */
  public long perUnit(Item item, int cluster) {
    Demand demand = item.demandOn(cluster);
    double cost = 0;
    for (int k = 0; k < demand.resources().length; k++) {
      cost += prices[cluster][demand.resources()[k]] * demand.amounts()[k];
    }
    return amount(cost);
  }

  public long amountOn(Item item, int cluster, int units) {
    return Amounts.times(perUnit(item, cluster), item.unitsBooked(cluster, units));
  }

  public long amountOf(Item item, Layout layout) {
    long sum = 0;
    for (int i = 0; i < layout.size(); i++) {
      sum = Amounts.plus(sum, amountOn(item, layout.clusters()[i], layout.units()[i]));
    }
    return sum;
  }

  /** What the item counts against it before the plan. */
  long spentBy(Item item) {
    long sum = 0;
    for (int cluster : item.current().clusters()) {
      if (!item.workload().finishedOn().contains(clusterIndex.cluster(cluster).name())) {
        sum = Amounts.plus(sum, amountOn(item, cluster, item.current().unitsOn(cluster)));
      }
    }
    return sum;
  }

  /** How many of the item's units the funds pay for on the cluster. */
  long affordable(Item item, int cluster, long funds) {
    long each = perUnit(item, cluster);
    return each == 0 ? Amounts.UNLIMITED : item.assignable(cluster, Math.max(0, funds) / each);
  }
}
