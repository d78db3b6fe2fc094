package dev.berth.engine.problem;

/** The ledger's rows that a layout draws on. */
public final class LayoutRows {
  /** Takes a row and an amount of it. */
  public interface Visitor {
    void visit(int row, long amount);
  }

  private LayoutRows() {}

  public static void forEach(Supply supply, Item item, Layout layout, Visitor visitor) {
    for (int i = 0; i < layout.size(); i++) {
      forEach(supply, item, layout.clusters()[i], layout.units()[i], visitor);
    }
  }

  public static void forEach(Supply supply, Item item, int cluster, int units, Visitor visitor) {
    for (CostLimit limit : item.costLimits()) {
      visitor.visit(limit.row(), limit.amountOn(item, cluster, units));
    }
    for (int resource : item.resources()) {
      int row = supply.row(cluster, resource);
      if (!item.profile().waived() && supply.room(row) != Amounts.UNLIMITED) {
        visitor.visit(
            row, supply.charged(item, cluster, resource, item.amountOn(cluster, resource, units)));
      }
      for (Limit limit : item.limits().on(cluster)) {
        if (limit.row(resource) >= 0) {
          visitor.visit(limit.row(resource), limit.amountOf(item, resource, units));
        }
      }
    }
  }
}
