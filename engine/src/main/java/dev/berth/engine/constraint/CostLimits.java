package dev.berth.engine.constraint;

import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.CostLimit;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.problem.UnenforcedRule;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some workloads together keep within a sum of money, at the rules' prices. */
public final class CostLimits extends RoomConstraint {
  CostLimits() {
    super("cost limits", ResidualCapacity.Kind.COST, List.of());
  }

  @Override
  void addRows(Supply.RowBuilder rows, List<Item> items, Rulings rulings) {
    List<Verdict.CostLimit> limits = rulings.fleetWide(Verdict.CostLimit.class);
    List<Verdict.Price> prices =
        limits.isEmpty() ? List.of() : rulings.fleetWide(Verdict.Price.class);
    WorkloadIndex index = new WorkloadIndex(items);
    for (Verdict.CostLimit limit : limits) {
      rows.addCostLimit(
          limit,
          index.in(limit.workloads()),
          prices,
          CostLimit.amount(rulings.unlisted().cost(limit)));
    }
  }

  @Override
  @Nullable Layout admit(Ledger ledger, Item item, Layout layout) {
    return ledger.overspent(item, layout) == null ? layout : null;
  }

  @Override
  void measure(UnenforcedRule rule, Ledger ledger, Item item, Layout layout, Excess excess) {
    for (CostLimit limit : item.costLimits()) {
      long over = ledger.problem().supply().excess(limit.row()) - ledger.left(limit.row());
      if (rule.gave(limit.reason())) {
        excess.add(
            CostLimit.cost(Math.max(0, over)),
            CostLimit.cost(Math.max(0, over + limit.amountOf(item, layout))),
            "cost",
            limit.reason(),
            -1);
      }
    }
  }

  @Override
  void explainCluster(Ledger ledger, Item item, int cluster, int units, List<Obstacle> found) {
    for (CostLimit limit : item.costLimits()) {
      long needed = units == 0 ? 0 : limit.amountOn(item, cluster, units);
      if (needed > Math.max(0, ledger.left(limit.row()))) {
        found.add(over(ledger, nameOf(ledger, cluster), limit, needed));
      }
    }
  }

  @Override
  void explain(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {
    CostLimit limit = ledger.overspent(item, layout);
    if (limit != null) {
      found.add(over(ledger, "", limit, limit.amountOf(item, layout)));
    }
  }

  /** Says that the limit does not leave that much. */
  public static Obstacle over(Ledger ledger, String cluster, CostLimit limit, long needed) {
    return curable(
        cluster,
        limit.reason(),
        "costs %s; %s leaves %s"
            .formatted(
                CostLimit.text(needed),
                limit.reason().text(),
                CostLimit.text(ledger.left(limit.row()))));
  }

  /** Larger pods are in what the limit counts as spent. */
  @Override
  void explainGrowth(Ledger ledger, Item item, Layout layout, int cluster, List<Obstacle> found) {}

  @Override
  void explainExceeded(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {
    for (CostLimit limit : item.costLimits()) {
      long over = ledger.exceeded(limit.row()) + limit.amountOf(item, layout);
      if (ledger.problem().supply().exceeded(limit.row()) > 0
          && over > 0
          && firstActive(ledger, item, layout, cluster -> limit.perUnit(item, cluster) > 0) >= 0) {
        found.add(
            curable(
                "", limit.reason(), limit.reason().text() + ": over by " + CostLimit.text(over)));
      }
    }
  }
}
