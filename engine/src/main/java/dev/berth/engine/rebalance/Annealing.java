package dev.berth.engine.rebalance;

import dev.berth.engine.cost.ShiftCost;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Supply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * Shuffles the bindings that run whole on one cluster, first freely and in the end only downhill.
 * Each try takes one to another cluster, and ejects a few that are in its way there.
 */
final class Annealing {
  private static final double COOLING = 3e-4;

  /**
   * While it is hot, a move must gain this many temperatures, so that small ones take no room yet.
   */
  private static final double RELUCTANCE = 3;

  private static final int[] MOST_EJECTED = {0, 2, 12, 12};
  private static final int HOMES_COMPARED = 14;

  private final Ledger ledger;
  private final Supply supply;
  private final Relocator relocator;
  private final ShiftCost shifts;
  private final SplittableRandom random;
  private final BooleanSupplier stop;
  private final double priceOfMove;
  private final int width;

  /** The dearest first, and for each: what it takes, where it ran (or -1), and where it is. */
  private final Item[] items;

  private final double[][] loads;
  private final int[] origins;
  private final int[] at;
  private final Residents residents;
  private final double typical;

  /** What the try under way has moved, from where, and what that has cost. */
  private final List<Integer> moved = new ArrayList<>();

  private final List<Layout> movedFrom = new ArrayList<>();
  private double cost;
  private long movesLeft;
  private double ofMove;

  Annealing(
      RebalancePlan working,
      Relocator relocator,
      double priceOfMove,
      SplittableRandom random,
      BooleanSupplier stop) {
    this.relocator = relocator;
    this.priceOfMove = priceOfMove;
    this.random = random;
    this.stop = stop;
    ledger = working.ledger();
    supply = working.supply();
    shifts = new ShiftCost(ledger);
    width = supply.resources().size();
    movesLeft = working.budgetUse().improvingLeft();
    Map<Item, Double> sizes = new LinkedHashMap<>();
    working.problem().movable().stream()
        .filter(item -> takesPart(working, item))
        .forEach(item -> sizes.put(item, size(item)));
    items =
        sizes.keySet().stream()
            .sorted(Comparator.comparingDouble(item -> -sizes.getOrDefault(item, 0.0)))
            .toArray(Item[]::new);
    typical = sizes.values().stream().mapToDouble(size -> size).average().orElse(0);
    loads = Arrays.stream(items).map(this::load).toArray(double[][]::new);
    origins =
        Arrays.stream(items)
            .mapToInt(
                item ->
                    working.undecided(item) || item.current().size() != 1
                        ? -1
                        : item.current().clusters()[0])
            .toArray();
    at = Arrays.stream(items).mapToInt(item -> ledger.layout(item).clusters()[0]).toArray();
    residents = new Residents(at, working.clusterCount());
  }

  private static boolean takesPart(RebalancePlan working, Item item) {
    Layout layout = working.layout(item);
    return working.yields(item)
        && layout.size() == 1
        && (working.changed(item) || working.undecided(item) || item.current().size() == 1)
        && working.component(item).members().size() == 1
        && !item.rigid()
        && !working.limits().keeps(item, layout.clusters()[0]);
  }

  private double[] load(Item item) {
    double[] load = new double[width];
    Arrays.setAll(
        load,
        resource -> (double) item.demand().amountOf(resource) * ledger.layout(item).units()[0]);
    return load;
  }

  private double size(Item item) {
    double[] load = load(item);
    return IntStream.range(0, width)
            .mapToDouble(resource -> load[resource] * ledger.problem().tariff().typical(resource))
            .sum()
        + item.profile().mostDislike() / 1000.0 * item.units();
  }

  int size() {
    return items.length;
  }

  /** Gives the layouts that differ, if they are cheaper. It leaves the ledger as it was. */
  Map<Item, Layout> run(double heat, long tries) {
    Layout[] before = Arrays.stream(items).map(ledger::layout).toArray(Layout[]::new);
    double temperature = heat * typical;
    double cooling = StrictMath.pow(COOLING, 1.0 / Math.max(1, tries));
    double total = 0;
    for (long tried = 0; tried < tries && (tried % 256 > 0 || !stop.getAsBoolean()); tried++) {
      temperature *= cooling;
      ofMove = priceOfMove + RELUCTANCE * temperature;
      int one =
          random.nextInt(10) == 0
              ? random.nextInt(items.length)
              : random.nextInt(1 + random.nextInt(1 + random.nextInt(items.length)));
      int to =
          origins[one] >= 0 && random.nextInt(10) == 0
              ? origins[one]
              : random.nextInt(residents.clusters());
      total += attempt(one, to, temperature) ? cost : 0;
    }
    Map<Item, Layout> changed = new LinkedHashMap<>();
    for (int i = 0; i < items.length; i++) {
      Layout layout = ledger.lift(items[i]);
      ledger.land(items[i], before[i]);
      if (total < 0
          && !(layout.has(before[i].clusters()[0]) && layout.seats().equals(before[i].seats()))) {
        changed.put(items[i], layout);
      }
    }
    return changed;
  }

  private boolean attempt(int one, int to, double temperature) {
    int from = at[one];
    int most = MOST_EJECTED[random.nextInt(MOST_EJECTED.length)];
    if (to == from || !(most == 0 ? fits(one, to) : couldFit(one, to)) || !accepts(one, to)) {
      return false;
    }
    // What the moves may cost, each with its own price included.
    double allowed = -temperature * StrictMath.log(1 - random.nextDouble()) - ofMove * movesLeft;
    cost = shifts.ofRemoving(loads[one], from) + ofArriving(one, to);
    if (most == 0 && cost - ofMove * (movesLeft - moves(one, to)) > allowed) {
      return false;
    }
    moved.clear();
    movedFrom.clear();
    Layout was = ledger.lift(items[one]);
    land(one, was, Layout.single(to, was.units()[0], Layout.UNPLACED));
    for (int tries = 0; tries < 2 * most && moved.size() <= most; tries++) {
      int lacking = lacking(to);
      if (lacking < 0 && cost - ofMove * movesLeft <= allowed) {
        break;
      }
      eject(victim(to, one, lacking), from, lacking >= 0);
    }
    if (movesLeft >= 0 && lacking(to) < 0 && cost - ofMove * movesLeft <= allowed) {
      Layout forced = ledger.lift(items[one]);
      Layout valid = relocator.validated(items[one], was, from, to);
      ledger.land(items[one], valid == null ? forced : valid);
      if (valid != null) {
        return true;
      }
    }
    for (int last = moved.size() - 1; last >= 0; last--) {
      ledger.lift(items[moved.get(last)]);
      book(moved.get(last), movedFrom.get(last));
    }
    return false;
  }

  /** A resource of which the cluster is short, one that is not freed by leaving first; or -1. */
  private int lacking(int cluster) {
    int found = -1;
    for (int resource = 0, row = cluster * width; resource < width; resource++, row++) {
      if (ledger.left(row) < 0 && (found < 0 || supply.retainReason(row) != null)) {
        found = resource;
      }
    }
    return found;
  }

  /** Of three that are drawn, the one that frees most of what is lacking; -1 if none would. */
  private int victim(int cluster, int spared, int lacking) {
    int best = -1;
    double most = 0;
    for (int draws = lacking < 0 ? 1 : 3; draws > 0; draws--) {
      int other = residents.draw(cluster, random);
      double freed = other == spared ? 0 : lacking < 0 ? 1 : charge(other, cluster, lacking);
      best = freed > most ? other : best;
      most = Math.max(most, freed);
    }
    return best;
  }

  /** Takes it to the cheapest of a few clusters, if it must go or that saves something. */
  private void eject(int victim, int vacated, boolean must) {
    int best = -1;
    double least = Double.POSITIVE_INFINITY;
    for (int k = 0; victim >= 0 && k < HOMES_COMPARED; k++) {
      int to = k == 0 ? origins[victim] : k == 1 ? vacated : random.nextInt(residents.clusters());
      double priced =
          to >= 0 && to != at[victim] && fits(victim, to)
              ? ofArriving(victim, to) + ofMove * moves(victim, to)
              : least;
      if (priced < least && accepts(victim, to)) {
        least = priced;
        best = to;
      }
    }
    double leaving = best < 0 ? 0 : shifts.ofRemoving(loads[victim], at[victim]);
    if (best >= 0 && (must || least + leaving < 0)) {
      double arriving = least - ofMove * moves(victim, best);
      Layout was = ledger.lift(items[victim]);
      Layout layout = relocator.validated(items[victim], was, at[victim], best);
      if (layout == null) {
        ledger.land(items[victim], was);
      } else {
        cost += arriving + leaving;
        land(victim, was, layout);
      }
    }
  }

  private void land(int one, Layout was, Layout layout) {
    moved.add(one);
    movedFrom.add(was);
    book(one, layout);
  }

  private void book(int one, Layout layout) {
    int to = layout.clusters()[0];
    ledger.land(items[one], layout);
    movesLeft -= moves(one, to);
    residents.move(one, at[one], to);
    at[one] = to;
  }

  private boolean accepts(int one, int to) {
    Item item = items[one];
    return item.mayUse(to)
        && ledger.groups().openTo(item).test(to)
        && ledger.groups().acceptAlone(item, to);
  }

  private boolean fits(int one, int cluster) {
    for (int resource = 0; resource < width; resource++) {
      if (loads[one][resource] > ledger.left(cluster * width + resource)
          && charge(one, cluster, resource) > 0) {
        return false;
      }
    }
    return true;
  }

  /** Whether it might fit if others left. */
  private boolean couldFit(int one, int cluster) {
    for (int resource = 0, row = cluster * width; resource < width; resource++, row++) {
      if (charge(one, cluster, resource)
          > (supply.retainReason(row) == null ? supply.size(row) : supply.room(row))) {
        return false;
      }
    }
    return true;
  }

  private double charge(int one, int cluster, int resource) {
    return origins[one] == cluster && supply.retainReason(cluster * width + resource) != null
        ? 0
        : loads[one][resource];
  }

  private double ofArriving(int one, int to) {
    Layout layout = ledger.layout(items[one]);
    return shifts.ofAdding(loads[one], to)
        + shifts.ofItem(items[one], layout, at[one], to, layout.units()[0]);
  }

  /** How many more of the budget's moves it takes there than where it is. */
  private int moves(int one, int to) {
    return Boolean.compare(origins[one] == at[one], origins[one] == to);
  }
}
