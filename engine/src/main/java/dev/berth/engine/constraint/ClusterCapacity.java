package dev.berth.engine.constraint;

import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.problem.UnenforcedRule;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a plan adds to a cluster fits what is free there, in every resource. */
final class ClusterCapacity extends RoomConstraint {
  ClusterCapacity() {
    super("capacity", ResidualCapacity.Kind.CAPACITY, List.of(Verdict.Waive.class));
  }

  @Override
  void addRows(Supply.RowBuilder rows, List<Item> items, Rulings rulings) {
    for (Verdict.Capacity verdict : rulings.fleetWide(Verdict.Capacity.class)) {
      rows.limitToFree(verdict.cluster(), verdict.reason());
    }
  }

  @Override
  @Nullable Layout admit(Ledger ledger, Item item, Layout layout) {
    return ledger.overdrawnCapacity(item, layout) < 0 ? layout : null;
  }

  /** Retained room is on the same rows, and its rule answers only for what the plan overdraws. */
  @Override
  void measure(UnenforcedRule rule, Ledger ledger, Item item, Layout layout, Excess excess) {
    Supply supply = ledger.problem().supply();
    for (int i = 0; i < layout.size() && !item.profile().waived(); i++) {
      int cluster = layout.clusters()[i];
      boolean own = rule.gave(supply.capacityReason(cluster));
      for (int resource : item.resources()) {
        int row = supply.row(cluster, resource);
        Reason reason = own ? supply.capacityReason(cluster) : supply.retainReason(row);
        if (reason != null && rule.gave(reason) && ledger.left(row) != Amounts.UNLIMITED) {
          long amount = item.amountOn(cluster, resource, layout.units()[i]);
          long left = ledger.left(row) - (own ? supply.excess(row) : 0);
          overdraw(
              ledger,
              row,
              left,
              supply.charged(item, cluster, resource, amount),
              reason,
              cluster,
              excess);
        }
      }
    }
  }

  @Override
  void explainCluster(Ledger ledger, Item item, int cluster, int units, List<Obstacle> found) {
    Supply supply = ledger.problem().supply();
    Reason reason = supply.capacityReason(cluster);
    for (int resource : item.resources()) {
      String lack = lack(ledger, item, cluster, resource, units);
      if (reason != null
          && lack != null
          && supply.retainReason(supply.row(cluster, resource)) == null) {
        found.add(curable(nameOf(ledger, cluster), reason, lack));
      }
    }
  }

  /** Null if the cluster has enough of the resource for that many of a lifted item's units. */
  static @Nullable String lack(Ledger ledger, Item item, int cluster, int resource, int units) {
    Supply supply = ledger.problem().supply();
    long needed = item.amountOn(cluster, resource, units);
    long left = ledger.leftFor(item, cluster, resource);
    return item.profile().waived() || needed <= left
        ? null
        : "needs "
            + supply.amount(resource, needed)
            + ", "
            + supply.quantity(resource, left)
            + " is free";
  }

  @Override
  void explainGrowth(Ledger ledger, Item item, Layout layout, int cluster, List<Obstacle> found) {
    Supply supply = ledger.problem().supply();
    Reason reason = supply.capacityReason(cluster);
    for (int resource : grown(ledger, item, cluster)) {
      int row = supply.row(cluster, resource);
      long over = item.amountOn(cluster, resource, layout.unitsOn(cluster)) - ledger.free(row);
      // Room that is left to the plan comes from overcommit or an autoscaler, and covers it.
      boolean covered = layout.placed() && (item.profile().waived() || supply.room(row) > 0);
      if (reason != null && supply.takesRoom(resource) && over > 0 && !covered) {
        String text =
            "its new requests leave the cluster short of " + supply.amount(resource, over);
        found.add(curable(nameOf(ledger, cluster), reason, text));
      }
    }
  }

  @Override
  String effect(Verdict verdict, Item item) {
    return "Clusters' capacity does not bind it";
  }
}
