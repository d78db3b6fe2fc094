package dev.berth.engine.karmada;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Component;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.ClusterIndex;
import dev.berth.engine.problem.Demand;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.NodeLedger;
import dev.berth.engine.problem.PodShape;
import dev.berth.engine.problem.Supply;
import java.util.Objects;
import java.util.function.IntUnaryOperator;

/** How many more replicas, or sets of components, Karmada thinks that a cluster can take. */
final class Estimator {
  /** Counting sets node by node is exact but slow, so a large batch takes an upper estimate. */
  private static final int MOST_BINDINGS_TO_PACK_SETS = 200;

  private final Ledger ledger;
  private final Supply supply;
  private final ClusterIndex clusterIndex;
  private final int pods;
  private final boolean literal;
  private final boolean asReported;
  private final boolean[] capacityKnown;

  /** By capacity row, what is not free in the eyes of this estimator. */
  private final long[] lost;

  /**
   * @param literal whether it also has the faults that Berth's own reading of input mends
   * @param asReported whether it takes a cluster's status at its word: minimums for the room of
   *     nodes, every node as ready and every pending pod as use
   */
  Estimator(Ledger ledger, boolean literal, boolean asReported) {
    this.asReported = asReported;
    this.ledger = ledger;
    this.literal = literal;
    supply = ledger.problem().supply();
    clusterIndex = ledger.problem().clusterIndex();
    pods = supply.resources().indexOf(Resources.PODS);
    capacityKnown = new boolean[clusterIndex.size()];
    lost = new long[supply.capacityRows()];
    for (int cluster = 0; cluster < clusterIndex.size(); cluster++) {
      Cluster report = clusterIndex.cluster(cluster);
      capacityKnown[cluster] = report.capacityKnown();
      Resources amounts = asReported ? report.unstartable() : report.unreadyRoom();
      for (int r = 0; !amounts.isEmpty() && r < supply.resources().size(); r++) {
        String name = supply.resources().get(r);
        lost[supply.row(cluster, r)] = amounts.quantity(name).units(name);
      }
    }
  }

  /** Whether Karmada takes the cluster to have other room than it has. */
  static boolean misleading(Cluster cluster) {
    return !cluster.unstartable().isEmpty()
        || !cluster.unreadyRoom().isEmpty()
        || cluster.grades().stream().anyMatch(grade -> !grade.spare().isEmpty());
  }

  /** The estimate for each cluster. */
  IntUnaryOperator of(Item item, boolean sets, boolean exact) {
    Needs needs =
        Objects.requireNonNullElse(item.workload().statedNeeds(), item.workload().needs());
    if (needs.replicas() == 0 && needs.components().isEmpty()) {
      return cluster -> Integer.MAX_VALUE;
    }
    boolean sized = needs.wholeSet() ? sets : needs.requirements() != null;
    boolean wholeSet = item.workload().needs().wholeSet();
    return cluster -> {
      if (!capacityKnown[cluster]) {
        return clusterIndex.cluster(cluster).registered() ? 0 : item.units();
      }
      int held = item.current().unitsOn(cluster);
      long podSlots = left(item, cluster, pods, held);
      if (podSlots <= 0) {
        return 0;
      }
      long estimate =
          sized ? Math.min(podSlots, bySize(item, cluster, held, wholeSet, exact)) : podSlots;
      return estimate >= Integer.MAX_VALUE
          ? Math.max(item.units(), literal ? 0 : Integer.MAX_VALUE / clusterIndex.size())
          : (int) estimate;
    };
  }

  private long bySize(Item item, int cluster, int held, boolean sets, boolean exact) {
    Demand demand = item.statedDemand();
    NodeLedger nodes = ledger.nodes(cluster);
    boolean modelled = nodes != null && nodes.pool().modelled();
    long estimate = Long.MAX_VALUE;
    for (int k = 0; k < demand.resources().length; k++) {
      int resource = demand.resources()[k];
      boolean onModels = modelled && (resource == pods || listed(cluster, resource));
      if (modelled && !onModels && literal) {
        return 0;
      }
      if (!onModels || sets || !asReported || !exact) {
        long left = Math.max(0, left(item, cluster, resource, held));
        estimate =
            Math.min(
                estimate,
                literal && sets ? bySpelling(item, cluster, k, left) : left / demand.amounts()[k]);
      }
    }
    if (nodes == null || estimate == 0 || (literal && !modelled)) {
      return estimate;
    }
    for (int part = 0; part < demand.parts().length; part++) {
      if (demand.partCounts()[part] > 0) {
        PodShape shape = demand.parts()[part];
        long enough = exact ? Amounts.UNLIMITED : (long) item.units() * demand.partCounts()[part];
        if (!exact && !modelled && nodes.largestHold(shape, enough)) {
          continue;
        }
        long fits =
            exact && modelled && asReported ? nodes.fitsFloors(shape) : nodes.fits(shape, enough);
        estimate = fits >= enough ? estimate : Math.min(estimate, fits / demand.partCounts()[part]);
      }
    }
    boolean pack =
        sets
            && modelled
            && demand.resources().length > 0
            && ledger.problem().movable().size() <= MOST_BINDINGS_TO_PACK_SETS;
    return pack ? nodes.sets(demand, estimate, asReported) : estimate;
  }

  /** For sets, Karmada reads a binary quantity in whole units and any other in thousandths. */
  private long bySpelling(Item item, int cluster, int k, long left) {
    String name = supply.resources().get(item.statedDemand().resources()[k]);
    boolean offeredBinary = clusterIndex.cluster(cluster).allocatable().quantity(name).binary();
    long wanted = 0;
    for (Component part : item.workload().needs().components()) {
      Quantity request = part.requirements().requests().quantity(name);
      wanted =
          Amounts.plus(
              wanted,
              Amounts.times(request.units(request.binary() ? name : "cpu"), part.replicas()));
    }
    if (name.equals("cpu") || name.equals(Resources.PODS) || wanted == 0) {
      return left / item.statedDemand().amounts()[k];
    }
    return Amounts.times(left, offeredBinary ? 1 : 1000) / wanted;
  }

  private boolean listed(int cluster, int resource) {
    return clusterIndex
        .cluster(cluster)
        .grades()
        .get(0)
        .offer()
        .names()
        .contains(supply.resources().get(resource));
  }

  /** The item is lifted, but the cluster still reports what it runs there as used. */
  private long left(Item item, int cluster, int resource, int held) {
    int row = supply.row(cluster, resource);
    long free = ledger.free(row) - lost[row];
    return held == 0 ? free : free - item.amountOn(cluster, resource, held);
  }
}
