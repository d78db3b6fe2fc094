package dev.berth.engine.explain;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.verdict.Reason;
import java.util.ArrayList;
import java.util.List;

/** What a running binding's changed pods no longer fit. Such a change triggers no scheduling. */
final class Growth {
  private final Ledger ledger;
  private final Supply supply;
  private final Item item;
  private final Layout layout;
  private final List<Obstacle> found = new ArrayList<>();

  /** The item is lifted. */
  Growth(Ledger ledger, Item item, Layout layout) {
    this.layout = layout;
    this.ledger = ledger;
    this.item = item;
    supply = ledger.problem().supply();
  }

  List<Obstacle> obstacles() {
    for (int index : layout.clusters()) {
      Cluster cluster = ledger.problem().clusterIndex().cluster(index);
      Resources grown =
          item.workload()
              .sizeOn(cluster)
              .needs()
              .unitFootprint()
              .above(item.workload().runningSizeOn(cluster).needs().unitFootprint());
      for (int resource : item.resources()) {
        String name = supply.resources().get(resource);
        if (item.current().has(index)
            && grown.has(
                supply.takesRoom(resource) ? name : name.substring(Quota.LIMITS.length()))) {
          pastCapacity(cluster.name(), index, resource);
          pastLimits(cluster.name(), index, resource);
        }
      }
      if (!layout.placed()) {
        pastNodes(cluster.name(), index);
      }
    }
    return found.stream().distinct().toList();
  }

  private void pastCapacity(String name, int cluster, int resource) {
    Reason capacity = supply.capacityReason(cluster);
    int row = supply.row(cluster, resource);
    long after = ledger.free(row) - item.amountOn(cluster, resource, layout.unitsOn(cluster));
    // Room that is left to the plan comes from overcommit or an autoscaler, and covers what it
    // books.
    if (layout.placed() && (item.profile().waived() || supply.room(row) > 0)) {
      return;
    }
    if (capacity != null && supply.takesRoom(resource) && after < 0) {
      found.add(
          new Obstacle(
              name,
              capacity.rule(),
              "its new requests leave the cluster short of " + amount(resource, -after),
              true));
    }
  }

  private void pastLimits(String name, int cluster, int resource) {
    for (Limit limit : item.limits().on(cluster)) {
      int row = limit.row(resource);
      long over =
          row < 0
              ? 0
              : Amounts.plus(
                  supply.excess(row) - ledger.left(row),
                  limit.amountOf(item, resource, limit.unitsOf(layout)));
      if (over > 0) {
        found.add(
            new Obstacle(
                limit.everywhere() ? "" : name,
                limit.reason().rule(),
                "its new requests exceed "
                    + limit.reason().text()
                    + " by "
                    + amount(resource, over),
                true));
      }
    }
  }

  private void pastNodes(String name, int cluster) {
    Reason nodes = supply.nodeReason(cluster);
    int units = item.unitsRun(cluster, layout.unitsOn(cluster));
    long lacking =
        nodes == null
            ? 0
            : units - item.unitsInPlace(cluster) - ledger.spareSeats(item, cluster, true);
    if (nodes != null && lacking > 0) {
      found.add(
          new Obstacle(
              name,
              nodes.rule(),
              item.workload().needs().wholeSet()
                  ? "its changed components do not fit the nodes that they may use"
                  : "no node that it may use has room for "
                      + lacking
                      + " of its "
                      + units
                      + " changed pods",
              true));
    }
  }

  private String amount(int resource, long units) {
    String name = supply.resources().get(resource);
    return Quantity.ofUnits(name, units).roundedUp() + " " + name;
  }
}
