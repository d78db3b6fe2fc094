package dev.berth.engine.constraint;

import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.List;

/** Capacity in a resource that leaving does not free. The ledger books it on the same rows. */
final class RetainedCapacity extends RoomConstraint {
  RetainedCapacity() {
    super("retained", ResidualCapacity.Kind.RETAINED, List.of());
  }

  @Override
  void addRows(Supply.RowBuilder rows, List<Item> items, Rulings rulings) {
    for (Verdict.Retain verdict : rulings.fleetWide(Verdict.Retain.class)) {
      rows.retain(verdict.cluster(), verdict.resource(), verdict.reason());
    }
  }

  /** {@link ClusterCapacity} has looked at every capacity row. */
  @Override
  Layout admit(Ledger ledger, Item item, Layout layout) {
    return layout;
  }

  @Override
  void explainCluster(Ledger ledger, Item item, int cluster, int units, List<Obstacle> found) {
    Supply supply = ledger.problem().supply();
    for (int resource : item.resources()) {
      Reason reason = supply.retainReason(supply.row(cluster, resource));
      String lack =
          reason == null ? null : ClusterCapacity.lack(ledger, item, cluster, resource, units);
      if (reason != null && lack != null) {
        found.add(
            curable(
                nameOf(ledger, cluster),
                reason,
                lack + ", and what leaves frees none: " + reason.text()));
      }
    }
  }

  @Override
  void explainGrowth(Ledger ledger, Item item, Layout layout, int cluster, List<Obstacle> found) {}
}
