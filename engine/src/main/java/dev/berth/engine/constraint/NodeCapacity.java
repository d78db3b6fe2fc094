package dev.berth.engine.constraint;

import dev.berth.engine.model.Needs;
import dev.berth.engine.plan.Obstacle;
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

/** Each pod that a plan adds has a node with room, where a cluster's nodes are known. */
final class NodeCapacity extends RoomConstraint {
  NodeCapacity() {
    super("nodes", ResidualCapacity.Kind.NODE, List.of());
  }

  @Override
  void addRows(Supply.RowBuilder rows, List<Item> items, Rulings rulings) {
    for (Verdict.FitNodes verdict : rulings.fleetWide(Verdict.FitNodes.class)) {
      rows.addNodes(verdict.cluster(), verdict.reason());
    }
  }

  @Override
  @Nullable Layout admit(Ledger ledger, Item item, Layout layout) {
    return !layout.seats().isEmpty() && ledger.seatsAreFree(item, layout)
        ? layout
        : ledger.seat(item, layout);
  }

  /** It is never soft: a pod that fits no node does not start, whatever is paid. */
  @Override
  void advise(UnenforcedRule rule, Ledger ledger, Item item, Layout layout, Excess excess) {
    for (int i = 0; layout.placed() && i < layout.size(); i++) {
      int cluster = layout.clusters()[i];
      Reason reason = ledger.problem().supply().nodeReason(cluster);
      if (reason != null && rule.gave(reason)) {
        long lacking = layout.units()[i] - ledger.nodeRoom(item, cluster, true);
        excess.add(0, (double) Math.max(0, lacking), "replica", reason, cluster);
      }
    }
  }

  @Override
  void explainCluster(Ledger ledger, Item item, int cluster, int units, List<Obstacle> found) {
    Reason reason = ledger.problem().supply().nodeReason(cluster);
    long seats = reason == null ? units : ledger.nodeRoom(item, cluster, true);
    if (reason != null && seats < units) {
      Needs needs = item.workload().needs();
      String text =
          needs.wholeSet()
              ? "its components do not fit the free nodes together"
              : "needs nodes for %s x (%s), and those that it may use fit %s"
                  .formatted(
                      units, needs.unitParts().get(0).requirements().requests().roundedUp(), seats);
      found.add(curable(nameOf(ledger, cluster), reason, text));
    }
  }

  @Override
  void explainGrowth(Ledger ledger, Item item, Layout layout, int cluster, List<Obstacle> found) {
    Reason reason = ledger.problem().supply().nodeReason(cluster);
    int units = item.unitsRun(cluster, layout.unitsOn(cluster));
    long lacking = units - item.unitsInPlace(cluster) - ledger.spareSeats(item, cluster, true);
    if (reason != null && !layout.placed() && lacking > 0) {
      String text =
          item.workload().needs().wholeSet()
              ? "its changed components do not fit the nodes that they may use"
              : "no node that it may use has room for %s of its %s changed pods"
                  .formatted(lacking, units);
      found.add(curable(nameOf(ledger, cluster), reason, text));
    }
  }
}
