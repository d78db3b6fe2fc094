package dev.berth.engine.rebalance;

import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Demand;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Supply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.DoubleSupplier;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Where items could go if others made way. */
final class EjectionTargets {
  /** In place of a cluster: room may be made on as many as it takes. */
  private static final int ANYWHERE = -1;

  private final RebalancePlan working;
  private final Ledger ledger;
  private final Supply supply;
  private final Relocator relocator;

  EjectionTargets(RebalancePlan working, Relocator relocator) {
    this.working = working;
    this.relocator = relocator;
    ledger = working.ledger();
    supply = working.supply();
  }

  /** The clusters on which to try making room, those that lack the least first. */
  int[] clusters(List<Item> items, DoubleSupplier noise) {
    long[] load = relocator.load(items, ANYWHERE);
    List<double[]> ranked = new ArrayList<>();
    for (int cluster = 0; cluster < working.clusterCount(); cluster++) {
      if (relocator.mayGo(items, cluster)) {
        double lack = 0;
        for (int resource = 0; resource < load.length; resource++) {
          long missing = load[resource] - ledger.left(supply.row(cluster, resource));
          lack +=
              load[resource] > 0 && missing > 0 ? (double) missing / (double) load[resource] : 0;
        }
        ranked.add(
            new double[] {
              lack * noise.getAsDouble(),
              relocator.dislike(items.get(0), cluster),
              relocator.share(load, cluster) * noise.getAsDouble() * noise.getAsDouble(),
              cluster
            });
      }
    }
    ranked.sort(Arrays::compare);
    List<Integer> clusters = new ArrayList<>(ranked.stream().map(entry -> (int) entry[3]).toList());
    if (items.stream().anyMatch(item -> item.maxClusters() > 1 && !item.fanOut())) {
      clusters.add(Math.min(4, clusters.size()), ANYWHERE);
    }
    return clusters.stream().mapToInt(Integer::intValue).toArray();
  }

  /**
   * Gives the items valid layouts that may overdraw the cluster. On failure the caller must undo.
   *
   * @param stopping whether others may be stopped, which frees quota as well
   */
  boolean land(
      List<Item> items, int cluster, Relocator.Latitude latitude, String reason, boolean stopping) {
    BiFunction<Item, Layout, @Nullable Layout> next =
        (item, was) -> {
          Layout layout =
              item.maxClusters() == 1 && cluster != ANYWHERE
                  ? single(item, was, cluster, latitude)
                  : around(item, was, cluster, latitude, items.size() > 1, stopping);
          return layout == null ? null : ledger.seat(item, layout);
        };
    return working.relocate(items, item -> reason, next) && working.staysTogether(items);
  }

  private @Nullable Layout single(Item item, Layout was, int cluster, Relocator.Latitude latitude) {
    for (int term = 0; term <= latitude.lastTerm(item, was); term++) {
      Layout layout = Layout.single(cluster, item.units(), term);
      if (mostRoom(item, cluster) >= item.units()
          && relocator.keepsCopies(item, was, layout)
          && item.allows(layout, ledger.groups().openTo(item))
          && ledger.groups().accepts(item, layout)) {
        return layout;
      }
    }
    return null;
  }

  /**
   * A group gathers on the cluster. An item alone takes only what it finds no room for elsewhere.
   */
  private @Nullable Layout around(
      Item item,
      Layout was,
      int focus,
      Relocator.Latitude latitude,
      boolean gathers,
      boolean stopping) {
    IntToLongFunction room =
        cluster ->
            cluster == focus || focus == ANYWHERE
                ? mostRoom(item, cluster)
                : stopping && !item.fanOut()
                    ? Math.min(mostRoom(item, cluster), ledger.totalsRoom(item, cluster, true))
                    : relocator.room(item, cluster);
    IntToDoubleFunction cost =
        cluster ->
            cluster == focus
                ? (gathers ? -1 : 1)
                : focus == ANYWHERE && ledger.room(item, cluster, true) == 0 ? 1 : 0;
    return relocator.find(
        item,
        was,
        latitude,
        new LayoutRequest(room, cost, true, LayoutRequest.Check.GROUPS, LayoutRequest.QUICK));
  }

  /** How many of a lifted item's units the cluster would hold if all else left it. */
  private long mostRoom(Item item, int cluster) {
    if (relocator.closed().get(cluster)) {
      return 0;
    }
    long room = ledger.nodeRoom(item, cluster, true);
    Demand demand = item.leastDemand();
    for (int k = 0; k < demand.resources().length && !item.profile().waived(); k++) {
      int row = supply.row(cluster, demand.resources()[k]);
      long used = Math.max(0, supply.allocatable(row) - supply.free(row));
      room = Math.min(room, Amounts.plus(supply.room(row), used) / demand.amounts()[k]);
    }
    return room;
  }
}
