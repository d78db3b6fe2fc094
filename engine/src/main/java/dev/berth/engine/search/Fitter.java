package dev.berth.engine.search;

import dev.berth.engine.bound.RowPrices;
import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.problem.Demand;
import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.Supply;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds some layout for a lifted item quickly, by an order of clusters that changes from move to
 * move.
 */
final class Fitter {
  private enum ClusterOrder {
    ROOMIEST,
    TIGHTEST,
    CHEAPEST,
    ANY
  }

  private static final ClusterOrder[] ORDERS = ClusterOrder.values();

  private final Round round;
  private final Ledger ledger;
  private final Supply supply;
  private final LoneOptions loneOptions;
  private final SplittableRandom random;
  private final LayoutFinder finder;
  private ClusterOrder order = ClusterOrder.ANY;
  private boolean atBest;
  private int servedTier;

  Fitter(Round round) {
    this.round = round;
    ledger = round.setting().ledger();
    supply = ledger.problem().supply();
    loneOptions = round.setting().loneOptions();
    random = round.setting().random();
    finder = new LayoutFinder(ledger);
  }

  long retries() {
    return finder.retries() + round.setting().descent().retries();
  }

  void vary() {
    order =
        round.goal() == Round.Goal.TRADE && random.nextBoolean()
            ? ClusterOrder.CHEAPEST
            : ORDERS[random.nextInt(ORDERS.length)];
    atBest = round.goal() == Round.Goal.REFINE && random.nextInt(4) > 0;
  }

  /** Says whom the next move is for. Nothing above its priority is made partial on purpose. */
  void serve(Item item) {
    servedTier = item.tier() + (round.goal() == Round.Goal.COMPLETE ? 1 : 0);
  }

  /** A layout that can be booked now. */
  @Nullable Layout fit(Item item) {
    if (!mightFit(item)) {
      return null;
    }
    if (atBest) {
      return round.setting().descent().best(item, null);
    }
    boolean divisible =
        item.divided() && (item.maxClusters() > 1 || item.minUnits() < item.units());
    if (item.fitsOneCluster() && !(divisible && random.nextInt(5) == 0)) {
      Layout whole = onOneCluster(item);
      if (whole != null || !divisible) {
        return whole;
      }
    }
    IntToLongFunction room = cluster -> ledger.room(item, cluster, true);
    Layout layout =
        random.nextInt(3) == 0
            ? find(
                item,
                trimmed(item, room),
                cluster -> cost(item, cluster, 1),
                LayoutRequest.Check.LEDGER)
            : null;
    return layout != null
        ? layout
        : find(item, room, cluster -> cost(item, cluster, 1), LayoutRequest.Check.LEDGER);
  }

  /** A quick test that it passes whenever it has a layout. */
  boolean mightFit(Item item) {
    long missing = item.minUnits();
    for (Limit limit : item.limits().wide()) {
      if (limit.everywhere() && ledger.allowance(item, limit) < missing) {
        return false;
      }
    }
    int chunk = item.smallestShare();
    int[] reachable = loneOptions.of(item).reachable();
    for (int i = 0; i < reachable.length && missing > 0; i++) {
      if (ledger.totalsHold(item, reachable[i], chunk)) {
        missing -= ledger.totalsRoom(item, reachable[i], true);
      }
    }
    return missing <= 0;
  }

  /** A layout that keeps the item's own verdicts, for which others may have to make way. */
  @Nullable Layout desiredLayout(Item item) {
    LoneOptions.ItemOptions options = loneOptions.of(item);
    if (options.whole().length > 0 && !(item.splits() && random.nextInt(3) == 0)) {
      int best = options.whole()[random.nextInt(options.whole().length)];
      for (int tries = random.nextInt(4); tries > 0; tries--) {
        int other = options.whole()[random.nextInt(options.whole().length)];
        best = shortage(item, other) < shortage(item, best) ? other : best;
      }
      return item.wholeOn(best);
    }
    LayoutRequest.Check check =
        item.followsOpenClusters() || random.nextBoolean()
            ? LayoutRequest.Check.GROUPS
            : LayoutRequest.Check.NOTHING;
    long extra = 1L + random.nextInt(Math.max(1, item.units()));
    IntToDoubleFunction cost = cluster -> shortage(item, cluster) * (0.5 + random.nextDouble());
    Layout layout =
        find(
            item,
            trimmed(
                item,
                cluster ->
                    Math.min(
                        loneOptions.room(item, cluster), ledger.room(item, cluster, true) + extra)),
            cost,
            check);
    return layout != null
        ? layout
        : find(item, cluster -> loneOptions.room(item, cluster), cost, check);
  }

  /**
   * Some clusters get less than they have room for, so that other divisions and fewer copies come
   * up.
   */
  private IntToLongFunction trimmed(Item item, IntToLongFunction room) {
    int odds = 2 + random.nextInt(3);
    return cluster -> {
      long whole = Math.min(item.units(), room.applyAsLong(cluster));
      return random.nextInt(odds) > 0 ? whole : item.divided() ? random.nextLong(whole + 1) : -1;
    };
  }

  private @Nullable Layout find(
      Item item, IntToLongFunction room, IntToDoubleFunction cost, LayoutRequest.Check check) {
    boolean frugal =
        (!item.divided() || item.minUnits() < item.units())
            && !(item.tier() < servedTier && Completeness.elastic(item));
    LayoutRequest request =
        new LayoutRequest(
            room, cost, false, frugal && random.nextInt(4) > 0, check, LayoutRequest.QUICK);
    return finder.find(item, request, random.nextInt(item.profile().terms().size()));
  }

  private @Nullable Layout onOneCluster(Item item) {
    IntPredicate open = ledger.groups().openTo(item);
    List<Item> companions = companions(item);
    int best = -1;
    double least = Double.POSITIVE_INFINITY;
    for (int cluster : loneOptions.of(item).whole()) {
      if (ledger.totalsHold(item, cluster, item.units())
          && ledger.room(item, cluster, true) >= item.units()
          && open.test(cluster)) {
        double cost =
            cost(item, cluster, item.units())
                + (companions.isEmpty() || allFit(item, companions, cluster) ? 0 : 1e9);
        best = cost < least ? cluster : best;
        least = Math.min(least, cost);
      }
    }
    return best < 0 ? null : ledger.admit(item, item.wholeOn(best));
  }

  /** The lifted members of its groups that will have to follow it to its cluster. */
  private List<Item> companions(Item item) {
    for (Group group : item.groups()) {
      if (group.hard()
          && group.together()
          && group.domains().singly()
          && group.members().size() <= BindingSampler.LARGEST_GROUP) {
        return group.members().stream()
            .filter(member -> member.rank() != item.rank() && ledger.lifted(member))
            .toList();
      }
    }
    return List.of();
  }

  private boolean allFit(Item item, List<Item> companions, int cluster) {
    for (int resource = 0; resource < supply.resources().size(); resource++) {
      double needed = (double) item.demand().amountOf(resource) * item.units();
      for (Item companion : companions) {
        needed += (double) companion.demand().amountOf(resource) * companion.units();
      }
      if (needed > ledger.left(supply.row(cluster, resource))) {
        return false;
      }
    }
    return companions.stream()
        .allMatch(
            companion -> Arrays.binarySearch(loneOptions.of(companion).reachable(), cluster) >= 0);
  }

  private double cost(Item item, int cluster, int units) {
    if (order == ClusterOrder.ANY) {
      return random.nextDouble();
    }
    if (order == ClusterOrder.CHEAPEST) {
      return RowPrices.price(supply, item, cluster, round.prices()) * units
          + 1e-3 * random.nextDouble();
    }
    double taken = 0;
    Demand demand = item.demand();
    for (int k = 0; k < demand.resources().length; k++) {
      taken +=
          (double) demand.amounts()[k]
              * units
              / Math.max(1, ledger.left(supply.row(cluster, demand.resources()[k])));
    }
    return (order == ClusterOrder.ROOMIEST ? taken : -taken) * (0.9 + 0.2 * random.nextDouble());
  }

  /** By what share of the item the cluster is short, in its scarcest resource. */
  private double shortage(Item item, int cluster) {
    double worst = 0;
    Demand demand = item.demand();
    for (int k = 0; k < demand.resources().length; k++) {
      worst =
          Math.max(
              worst,
              1
                  - ledger.left(supply.row(cluster, demand.resources()[k]))
                      / ((double) demand.amounts()[k] * Math.max(1, item.units())));
    }
    return worst + 0.01;
  }
}
