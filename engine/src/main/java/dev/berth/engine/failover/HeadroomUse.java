package dev.berth.engine.failover;

import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.NodeLedger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.verdict.Verdict;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** How much of the ample headroom that every cluster was given a ledger's layouts use. */
final class HeadroomUse {
  private final Ledger ledger;
  private final Supply supply;
  private final long[] ample;
  private final long[] leftAtFirst;

  /** What each capacity row is taken to have been given already. */
  private final long[] granted;

  /** For each capacity row, the rows of the reservations that are taken out of it. */
  private final Map<Integer, Set<Integer>> reservations = new HashMap<>();

  HeadroomUse(Ledger ledger, Resources headroom) {
    this.ledger = ledger;
    Problem problem = ledger.problem();
    supply = problem.supply();
    ample =
        supply.resources().stream()
            .mapToLong(name -> headroom.quantity(name).units(name))
            .toArray();
    leftAtFirst = IntStream.range(0, supply.rows()).mapToLong(ledger::left).toArray();
    granted = new long[supply.capacityRows()];
    List<Limit> limits =
        problem.movable().stream()
            .flatMap(item -> item.limits().all().stream())
            .distinct()
            .toList();
    for (Verdict.Reserve reserve : problem.rulings().fleetWide(Verdict.Reserve.class)) {
      int cluster = problem.clusterIndex().indexOf(reserve.cluster().name());
      for (Limit limit : limits) {
        for (int r = 0;
            limit.covers(cluster) && limit.reason().equals(reserve.reason()) && r < ample.length;
            r++) {
          if (limit.row(r) >= 0) {
            reservations
                .computeIfAbsent(supply.row(cluster, r), row -> new HashSet<>())
                .add(limit.row(r));
          }
        }
      }
    }
  }

  /** How many of a lifted item's units the cluster holds without growing further. */
  long room(Item item, int cluster) {
    long room = Math.min(Integer.MAX_VALUE, ledger.nodeRoom(item, cluster, false));
    for (int resource : item.demandOn(cluster).resources()) {
      room =
          Math.min(
              room,
              Math.max(0, spare(cluster, resource)) / item.demandOn(cluster).amountOf(resource));
    }
    return room;
  }

  /** A guess at what that many units would add to {@link #size}, for choosing what to try. */
  double estimate(Item item, int cluster, long units) {
    double size = 0;
    for (int resource : item.demandOn(cluster).resources()) {
      size +=
          Math.max(
                  0,
                  (double) item.demandOn(cluster).amountOf(resource) * (double) units
                      - (double) Math.max(0, spare(cluster, resource)))
              / (double) Math.max(1, ample[resource]);
    }
    return size;
  }

  private long spare(int cluster, int resource) {
    int row = supply.row(cluster, resource);
    long left = ledger.left(row);
    for (int reservation : reservations.getOrDefault(row, Set.of())) {
      left = Math.min(left, ledger.left(reservation));
    }
    return left - ample[resource] + granted[row];
  }

  private long of(int cluster, int resource) {
    int row = supply.row(cluster, resource);
    long grown = granted[row];
    // A cluster that is overfull needs nothing unless it gets more.
    if (ledger.left(row) < leftAtFirst[row]) {
      grown = Math.max(grown, granted[row] - spare(cluster, resource));
    }
    NodeLedger nodes = ledger.nodes(cluster);
    return nodes == null
        ? grown
        : Math.max(
            grown, nodes.grown(resource) - (nodes.pool().headroom(resource) - ample[resource]));
  }

  /** The growth of some clusters as one number, in which each resource counts by its scale. */
  double size(IntStream clusters) {
    return clusters
        .mapToDouble(
            cluster ->
                IntStream.range(0, ample.length)
                    .mapToDouble(
                        resource ->
                            (double) of(cluster, resource) / (double) Math.max(1, ample[resource]))
                    .sum())
        .sum();
  }

  /** Takes the present growth as given, whatever the layouts become. */
  void grant() {
    Arrays.setAll(granted, row -> of(row / ample.length, row % ample.length));
  }

  Map<String, Resources> byCluster() {
    Map<String, Resources> growth = new TreeMap<>();
    for (int row = 0; row < granted.length; row++) {
      String name = supply.resources().get(row % ample.length);
      long amount = of(row / ample.length, row % ample.length);
      if (amount > 0 && supply.takesRoom(row % ample.length)) {
        growth.merge(
            ledger.problem().clusterIndex().cluster(row / ample.length).name(),
            Resources.of(Map.of(name, Quantity.ofUnits(name, amount).roundedUp())),
            Resources::plus);
      }
    }
    return growth;
  }
}
