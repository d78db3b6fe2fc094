package dev.berth.engine.cost;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.problem.Tariff;

/**
 * A quick estimate of what moving replicas between two clusters costs. It leaves out soft groups
 * and penalties.
 */
public final class ShiftCost {
  private final Ledger ledger;
  private final Supply supply;
  private final Tariff tariff;
  private final int width;
  private final double[] opposite;
  private final double[] nothing;

  public ShiftCost(Ledger ledger) {
    this.ledger = ledger;
    supply = ledger.problem().supply();
    tariff = ledger.problem().tariff();
    width = supply.resources().size();
    opposite = new double[width];
    nothing = new double[width];
  }

  /** {@code load} is by resource. */
  public double ofRemoving(double[] load, int cluster) {
    for (int resource = 0; resource < width; resource++) {
      opposite[resource] = -load[resource];
    }
    return ofAdding(opposite, cluster);
  }

  public double ofAdding(double[] load, int cluster) {
    double sum =
        tariff.surcharge(ledger, cluster, load) - tariff.surcharge(ledger, cluster, nothing);
    for (int resource = 0, row = cluster * width; resource < width; resource++, row++) {
      sum += tariff.perAmount(row) * load[resource];
      if (supply.balance(row) != 0) {
        double used = (double) (supply.allocatable(row) - ledger.free(row));
        sum += supply.balance(row) * load[resource] * (2 * used + load[resource]) / 1000;
      }
    }
    return sum;
  }

  /**
   * What it costs beyond their load that {@code units} of the item, which now has the layout, move.
   */
  public double ofItem(Item item, Layout layout, int from, int to, int units) {
    int count = Math.max(1, units);
    double sum = (item.profile().dislike(to) - item.profile().dislike(from)) / 1000.0 * count;
    Layout current = item.current();
    if (current.size() == 1) {
      int origin = current.clusters()[0];
      boolean moved = layout.size() > 1 || !layout.has(origin);
      boolean home = to == origin && layout.size() <= 2 && layout.unitsOn(from) == units;
      sum += tariff.perMove(item) * ((home ? 0 : 1) - (moved ? 1 : 0));
      return sum + count * (route(origin, to) - route(origin, from));
    }
    return current.size() == 0
        ? sum
        : sum + (layout.placed() ? 0 : tariff.perMove(item)) + count * route(from, to);
  }

  private double route(int from, int to) {
    return from == to ? 0 : tariff.perReplicaMoved(from, to);
  }
}
