package dev.berth.engine.problem;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Verdict;

/**
 * A cost on what is free of a cluster: the price times {@link #excess}, where that is above 0. Use
 * above a level and stranded room both have this form.
 *
 * @param first the index of a resource, of which each free amount adds {@code perFirst}
 */
public record Surcharge(
    int first,
    double perFirst,
    int second,
    double perSecond,
    double constant,
    double price,
    Reason reason) {
  static Surcharge of(Verdict.PriceAbove verdict, Supply supply) {
    String resource = verdict.resource();
    double below = verdict.cluster().allocatable().amount(resource) - verdict.level();
    double constant =
        below * Quantity.parse("1").units(resource) / Tariff.amountsPerPricedUnit(resource);
    return of(
        verdict.cluster(),
        resource,
        -1,
        resource,
        0,
        constant,
        verdict.price(),
        verdict.reason(),
        supply);
  }

  static Surcharge of(Verdict.PriceStranded verdict, Supply supply) {
    return of(
        verdict.cluster(),
        verdict.first(),
        verdict.ratio(),
        verdict.second(),
        -1,
        0,
        verdict.price(),
        verdict.reason(),
        supply);
  }

  /** A resource that no workload requests has no row, and what is free of it never changes. */
  private static Surcharge of(
      Cluster cluster,
      String first,
      double a,
      String second,
      double b,
      double constant,
      double price,
      Reason reason,
      Supply supply) {
    int one = supply.resources().indexOf(first);
    int other = supply.resources().indexOf(second);
    double perFirst = a / Tariff.amountsPerPricedUnit(first);
    double perSecond = b / Tariff.amountsPerPricedUnit(second);
    double fixed =
        (one < 0 ? perFirst * cluster.free().quantity(first).unitsRoundedDown(first) : 0)
            + (other < 0
                ? perSecond * cluster.free().quantity(second).unitsRoundedDown(second)
                : 0);
    return new Surcharge(
        Math.max(0, one),
        one < 0 ? 0 : perFirst,
        Math.max(0, other),
        other < 0 ? 0 : perSecond,
        constant + fixed,
        price,
        reason);
  }

  /** In priced units. */
  public double excess(double freeOfFirst, double freeOfSecond) {
    return perFirst * freeOfFirst + perSecond * freeOfSecond + constant;
  }

  /** What it costs if the cluster had {@code added} more in use, by resource. */
  public double cost(Ledger ledger, int cluster, double[] added) {
    int row = cluster * added.length;
    double excess =
        excess(ledger.free(row + first) - added[first], ledger.free(row + second) - added[second]);
    return excess > 0 ? price * excess : 0;
  }

  /** Whether more use can make it cheaper. */
  public boolean fallsWithUse() {
    return perFirst > 0 || perSecond > 0;
  }
}
