package dev.berth.engine.bound;

import dev.berth.engine.problem.Demand;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.LimitSet;
import dev.berth.engine.problem.Supply;

/** What units cost at given prices for the ledger's rows. */
public final class RowPrices {
  private RowPrices() {}

  public static double price(
      Supply supply, Demand demand, LimitSet limits, boolean waived, int cluster, double[] prices) {
    int[] resources = demand.resources();
    int first = supply.row(cluster, 0);
    double sum = 0;
    for (int k = 0; k < resources.length; k++) {
      double price = waived ? 0 : prices[first + resources[k]];
      for (Limit limit : limits.on(cluster)) {
        price += limit.row(resources[k]) >= 0 ? prices[limit.row(resources[k])] : 0;
      }
      sum += price * demand.amounts()[k];
    }
    return sum;
  }

  public static double price(Supply supply, Item item, int cluster, double[] prices) {
    return price(supply, item.demand(), item.limits(), item.profile().waived(), cluster, prices);
  }

  public static double price(Supply supply, Item item, Layout layout, double[] prices) {
    double sum = 0;
    for (int i = 0; i < layout.size(); i++) {
      sum += price(supply, item, layout.clusters()[i], prices) * layout.units()[i];
    }
    return sum;
  }
}
