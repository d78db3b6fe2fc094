package dev.berth.engine.cost;

import dev.berth.engine.bound.Decay;
import dev.berth.engine.bound.RowPrices;
import dev.berth.engine.layout.LayoutCost;
import dev.berth.engine.problem.Demand;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.problem.Tariff;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** What bundles choose at a relaxation's prices, and what those choices take in all. */
final class PricedChoices {
  static final int STAYS = -1;
  static final int WAITS = -2;

  private static final int[] NONE = {};

  /**
   * The prices: of using a capacity row, of the room in any row, of a move, of a binding left
   * pending.
   */
  final double[] ofUse;

  final double[] ofRoom;
  double ofMove;
  double ofPending;

  /** What the choices take of each capacity row, and count against each row's room. */
  final double[] taken;

  final double[] counted;
  double moved;
  double placed;

  /** What the last bundle pays: the least, and the same smoothed. */
  private double exact;

  private double smooth;

  private final Supply supply;
  private final Tariff tariff;
  private final boolean billed;
  private final int width;
  private final double[] costs;
  private double temperature;
  private double floor;

  /**
   * Starts with what the plans take beyond what runs, if their bundles take nothing.
   *
   * @param billed whether the rules' prices and preferences count. If not, every bundle's size is 1
   */
  PricedChoices(RelaxedPlans plans, boolean billed) {
    this.billed = billed;
    Problem problem = plans.problem();
    supply = problem.supply();
    tariff = problem.tariff();
    width = supply.resources().size();
    int clusters = problem.clusterIndex().size();
    ofUse = new double[supply.capacityRows()];
    taken = new double[ofUse.length];
    ofRoom = new double[supply.rows()];
    counted = new double[ofRoom.length];
    costs = new double[clusters];
    problem.items().forEach(item -> take(item, item.current(), -1));
    plans.fixed().forEach(item -> take(item, plans.layouts().apply(item), 1));
  }

  /** About what the bundle costs. */
  double size(Bundle bundle) {
    if (!billed) {
      return 1;
    }
    double sum = 0;
    for (int k = 0; k < bundle.resources().length; k++) {
      sum += tariff.typical(bundle.resources()[k]) * bundle.amounts()[k];
    }
    int[] clusters = bundle.clusters();
    Item item = bundle.items().get(0);
    double dislike =
        clusters.length == 0
            ? 0
            : Math.max(
                item.profile().dislike(clusters[0]),
                item.profile().dislike(clusters[clusters.length - 1]));
    return (sum + dislike / 1000 * bundle.unitsOf(item)) * bundle.shape().head();
  }

  void temperature(double value, double typical) {
    temperature = value;
    floor = 0.02 * typical;
  }

  void clear() {
    Arrays.fill(taken, 0);
    Arrays.fill(counted, 0);
    moved = 0;
    placed = 0;
  }

  /** A relaxation's value at some prices, with hard choices and with smoothed ones. */
  record Dual(double exact, double smooth) {}

  /** Counts afresh what all the bundles take, and adds what they pay to the {@code fixed} part. */
  Dual chooseAll(List<Bundle> bundles, double fixed) {
    double exactSum = fixed;
    double smoothSum = fixed;
    clear();
    for (Bundle bundle : bundles) {
      choose(bundle);
      exactSum += exact;
      smoothSum += smooth;
    }
    return new Dual(exactSum, smoothSum);
  }

  /**
   * Lets the bundle choose between its cheapest layout and what it runs, and counts what it takes.
   */
  private void choose(Bundle bundle) {
    Bundle.Shape shape = bundle.shape();
    int[] clusters = bundle.clusters();
    double softness = temperature * (size(bundle) + floor);
    double staying =
        bundle.freedom() == Freedom.PLACED ? Double.POSITIVE_INFINITY : costOfStaying(bundle);
    double cheapest = priceClusters(bundle);
    if (Double.isInfinite(cheapest)) {
      exact = Double.isInfinite(staying) ? 0 : staying;
      smooth = exact;
      stay(bundle, Double.isInfinite(staying) ? 0 : 1);
      return;
    }
    double rest = costOfLeaving(bundle);
    int[] next = nextCheapest(clusters.length, shape.copies());
    for (int i : next) {
      rest += shape.tail() * costs[i];
    }
    for (int i = 0; i < shape.floors().length; i++) {
      rest += shape.floors()[i] * costs[i];
    }
    double going = shape.head() * cheapest + rest;
    exact = Math.min(going, staying);
    double weights = 0;
    for (int i = 0; i < clusters.length; i++) {
      costs[i] =
          Double.isInfinite(costs[i])
              ? 0
              : Decay.of((shape.head() * costs[i] + rest - exact) / softness);
      weights += costs[i];
    }
    double stays = Decay.of((staying - exact) / softness);
    double all = weights + stays;
    smooth = exact - softness * StrictMath.log(all);
    for (int i = 0; i < clusters.length; i++) {
      double units =
          (costs[i] * shape.head() + (i < shape.floors().length ? weights * shape.floors()[i] : 0))
              / all;
      if (units > 0) {
        take(bundle, clusters[i], units);
      }
    }
    for (int i : next) {
      take(bundle, clusters[i], weights / all * shape.tail());
    }
    moved += weights / all * bundle.moves();
    placed += bundle.freedom() == Freedom.OPTIONAL ? weights / all : 0;
    stay(bundle, stays / all);
  }

  /**
   * Has a whole bundle, which is counted where it runs, take a cluster with room. Otherwise it
   * {@link #STAYS}, or {@link #WAITS} for a cheaper one that is full.
   */
  int draw(Bundle bundle, double[] room, double moves, SplittableRandom random) {
    double softness = temperature * (size(bundle) + floor);
    boolean settled = bundle.freedom() == Freedom.SETTLED;
    double least =
        settled ? costOfStaying(bundle) + softness * noise(random) : Double.POSITIVE_INFINITY;
    int best = STAYS;
    stay(bundle, -1);
    priceClusters(bundle);
    for (int i = 0;
        i < bundle.clusters().length && (!settled || moved + bundle.moves() <= moves);
        i++) {
      double cost = costs[i] + costOfLeaving(bundle);
      cost += cost < least + 8 * softness ? softness * noise(random) : 0;
      if (cost < least && (settled || fits(bundle, bundle.clusters()[i], room))) {
        least = cost;
        best = bundle.clusters()[i];
      }
    }
    if (best == STAYS || !fits(bundle, best, room)) {
      stay(bundle, 1);
      return best == STAYS ? STAYS : WAITS;
    }
    take(bundle, best, 1);
    moved += bundle.moves();
    return best;
  }

  /** The least of costs with this added is drawn at the odds of the smoothed minimum. */
  private static double noise(SplittableRandom random) {
    return StrictMath.log(-StrictMath.log(1 - random.nextDouble()) + 1e-12);
  }

  private boolean fits(Bundle bundle, int cluster, double[] room) {
    take(bundle, cluster, 1);
    boolean fits = true;
    for (int resource : bundle.resources()) {
      fits &= counted[cluster * width + resource] <= room[cluster * width + resource];
      for (Item item : bundle.items()) {
        for (Limit limit : item.limits().on(cluster)) {
          fits &=
              limit.row(resource) < 0 || counted[limit.row(resource)] <= room[limit.row(resource)];
        }
      }
    }
    take(bundle, cluster, -1);
    return fits;
  }

  /** Sets what one unit costs on each of its clusters, and gives the least. */
  private double priceClusters(Bundle bundle) {
    int[] clusters = bundle.clusters();
    int[] resources = bundle.resources();
    double[] amounts = bundle.amounts();
    double counts = bundle.items().get(0).profile().waived() ? 0 : 1;
    for (int i = 0; i < clusters.length; i++) {
      int first = clusters[i] * width;
      double sum = 0;
      for (int k = 0; k < resources.length; k++) {
        sum += (ofUse[first + resources[k]] + counts * ofRoom[first + resources[k]]) * amounts[k];
      }
      costs[i] = sum;
    }
    int origin = bundle.freedom() == Freedom.SETTLED ? bundle.origin() : -1;
    for (Item item : bundle.items()) {
      int units = bundle.unitsOf(item);
      int moving =
          origin < 0 || !billed || bundle.joins(item)
              ? 0
              : Math.max(1, Math.min(units, item.current().units()[0]));
      boolean prefers = billed && item.profile().hasPreferences();
      boolean limited = !item.limits().all().isEmpty();
      for (int i = 0; (limited || prefers || moving > 0) && i < clusters.length; i++) {
        costs[i] +=
            (prefers ? units * (item.profile().dislike(clusters[i]) / 1000.0) : 0)
                + (limited
                    ? units
                        * RowPrices.price(
                            supply, item.leastDemand(), item.limits(), true, clusters[i], ofRoom)
                    : 0)
                + (moving > 0 ? moving * tariff.perReplicaMoved(origin, clusters[i]) : 0);
      }
    }
    double cheapest = Double.POSITIVE_INFINITY;
    for (int i = 0; i < clusters.length; i++) {
      costs[i] = clusters[i] == origin ? Double.POSITIVE_INFINITY : costs[i];
      cheapest = costs[i] < cheapest ? costs[i] : cheapest;
    }
    return cheapest;
  }

  /** The positions of the clusters that come after the cheapest, for that many copies. */
  private int[] nextCheapest(int clusters, int copies) {
    return copies == 1
        ? NONE
        : IntStream.range(0, clusters)
            .boxed()
            .sorted(Comparator.comparingDouble(i -> costs[i]))
            .limit(copies)
            .skip(1)
            .mapToInt(i -> i)
            .toArray();
  }

  private double costOfLeaving(Bundle bundle) {
    double sum = ofMove * bundle.moves() - (bundle.freedom() == Freedom.OPTIONAL ? ofPending : 0);
    for (int i = 0;
        billed
            && bundle.freedom() == Freedom.SETTLED
            && bundle.shape().exact()
            && i < bundle.items().size();
        i++) {
      sum += bundle.joins(bundle.items().get(i)) ? 0 : tariff.perMove(bundle.items().get(i));
    }
    return sum;
  }

  private double costOfStaying(Bundle bundle) {
    double sum = 0;
    for (Item item : bundle.items()) {
      if (bundle.joins(item) && !item.mayUse(bundle.origin())) {
        return Double.POSITIVE_INFINITY;
      }
      Layout layout = bundle.staying(item);
      sum += billed ? LayoutCost.dislike(item, layout) / 1000.0 : 0;
      for (int i = 0; i < layout.size(); i++) {
        int cluster = layout.clusters()[i];
        Demand demand = item.demandOn(cluster);
        double unit =
            RowPrices.price(
                supply, demand, item.limits(), item.profile().waived(), cluster, ofRoom);
        for (int k = 0; k < demand.resources().length; k++) {
          unit += ofUse[cluster * width + demand.resources()[k]] * demand.amounts()[k];
        }
        sum += unit * item.unitsBooked(cluster, layout.units()[i]);
      }
    }
    return sum;
  }

  void stay(Bundle bundle, double share) {
    for (int i = 0; share != 0 && i < bundle.items().size(); i++) {
      take(bundle.items().get(i), bundle.staying(bundle.items().get(i)), share);
    }
  }

  void take(Item item, Layout layout, double share) {
    for (int i = 0; i < layout.size(); i++) {
      int cluster = layout.clusters()[i];
      take(
          item,
          item.demandOn(cluster),
          cluster,
          share * item.unitsBooked(cluster, layout.units()[i]));
    }
  }

  private void take(Bundle bundle, int cluster, double units) {
    for (int i = 0; i < bundle.items().size(); i++) {
      Item item = bundle.items().get(i);
      take(item, item.leastDemand(), cluster, units * bundle.unitsOf(item));
    }
  }

  private void take(Item item, Demand demand, int cluster, double units) {
    int[] resources = demand.resources();
    Limit[] limits = item.limits().on(cluster);
    boolean waived = item.profile().waived();
    for (int k = 0; k < resources.length; k++) {
      double amount = demand.amounts()[k] * units;
      taken[cluster * width + resources[k]] += amount;
      counted[cluster * width + resources[k]] += waived ? 0 : amount;
      for (Limit limit : limits) {
        if (limit.row(resources[k]) >= 0) {
          counted[limit.row(resources[k])] += amount;
        }
      }
    }
  }
}
