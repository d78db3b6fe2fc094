package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.Supply;

/** The ledger's rows that a layout draws on. */
final class LayoutRows {
  /** Takes a row and an amount of it. */
  interface Visitor {
    void visit(int row, long amount);
  }

  private LayoutRows() {}

  static void forEach(Supply supply, Item item, Layout layout, Visitor visitor) {
    for (int i = 0; i < layout.size(); i++) {
      forEach(supply, item, layout.clusters()[i], layout.units()[i], visitor);
    }
  }

  static void forEach(Supply supply, Item item, int cluster, int units, Visitor visitor) {
    for (int resource : item.resources()) {
      int row = supply.row(cluster, resource);
      if (!item.profile().waived() && supply.room(row) != Amounts.UNLIMITED) {
        visitor.visit(row, item.amountOn(cluster, resource, units));
      }
      for (Limit limit : item.limits().on(cluster)) {
        if (limit.row(resource) >= 0) {
          visitor.visit(limit.row(resource), limit.amountOf(item, resource, units));
        }
      }
    }
  }
}
