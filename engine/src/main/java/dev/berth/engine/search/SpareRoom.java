package dev.berth.engine.search;

import dev.berth.engine.problem.Demand;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Supply;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * What the fleet would have left, in all, if each priority placed as many bindings as it does and
 * all were as small as its smallest.
 */
final class SpareRoom {
  private final LoneOptions loneOptions;
  private final double[] spare;
  private final double[][] smallest;

  SpareRoom(Ledger ledger, LoneOptions loneOptions, Predicate<Item> placeable) {
    this.loneOptions = loneOptions;
    Supply supply = ledger.problem().supply();
    spare = new double[supply.resources().size()];
    for (int row = 0; row < supply.capacityRows(); row++) {
      spare[row % spare.length] += (double) Math.max(0, loneOptions.room(row));
    }
    smallest = new double[ledger.problem().priorities().size()][];
    List<Item> open =
        ledger.problem().movable().stream()
            .filter(item -> item.role() == Item.Role.OPEN && placeable.test(item))
            .toList();
    for (Item item : open) {
      double[] own = least(item);
      double[] others = smallest[item.tier()];
      Arrays.setAll(own, k -> others == null ? own[k] : Math.min(own[k], others[k]));
      smallest[item.tier()] = own;
    }
    open.stream()
        .filter(item -> ledger.layout(item).placed())
        .forEach(item -> Arrays.setAll(spare, k -> spare[k] - smallest[item.tier()][k]));
  }

  /** False where no plan that places as many has this pending item in the place of an equal. */
  boolean mayTradeIn(Item item) {
    double[] own = least(item);
    for (int k = 0; k < own.length && item.role() == Item.Role.OPEN; k++) {
      if (own[k] - smallest[item.tier()][k] > spare[k]) {
        return false;
      }
    }
    return true;
  }

  /** What runs may keep more than a cluster has, so it counts as nothing. */
  private double[] least(Item item) {
    double[] amounts = new double[spare.length];
    Demand demand = item.leastDemand();
    boolean counts = !item.profile().waived() && !item.workload().running();
    for (int k = 0; counts && k < demand.resources().length; k++) {
      amounts[demand.resources()[k]] = (double) demand.amounts()[k] * loneOptions.of(item).need();
    }
    return amounts;
  }
}
