package dev.berth.engine.cost;

import dev.berth.engine.bound.ProjectedLbfgs;
import dev.berth.engine.layout.LayoutCost;
import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.problem.Surcharge;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A bound on the cost, from the same Lagrangian relaxation as the bound on the count.
 *
 * <p>Put any non-negative price on each row, on a move and on a binding left pending, and charge
 * each surcharge at any price up to its own, even below its level. No valid plan then costs less
 * than what each binding would pay for its cheapest layout, less the worth of all rows and of the
 * budget. That holds for all prices, so the search for good ones cannot make the bound unsound.
 */
final class CostRelaxation {
  /** How much dearer than its cheapest an option may be, as a share, and still be partly taken. */
  private static final double[] TEMPERATURES = {0.03, 0.008, 0.002, 0.0005};

  private final Problem problem;
  private final Supply supply;
  private final int rows;
  private final List<Surcharge> surcharges = new ArrayList<>();
  private final List<Integer> surcharged = new ArrayList<>();
  private final PricedChoices choices;
  private final double[] room;
  private final double[] free;

  /**
   * The prices of the rows, then of the surcharges, of a move and of a binding, each in its unit.
   */
  private final double[] point;

  private final double[] unit;
  private final int move;
  private List<Bundle> bundles;
  private double constant;
  private double moves;
  private final double placed;
  private final double typical;
  private double bound = Double.NEGATIVE_INFINITY;

  /** {@code moves} is the most moves of settled bindings. */
  CostRelaxation(RelaxedPlans plans, long moves) {
    problem = plans.problem();
    bundles = plans.bundles();
    placed = plans.placed();
    this.moves = (double) Math.min(moves, bundles.stream().mapToLong(Bundle::moves).sum());
    supply = problem.supply();
    rows = supply.rows();
    choices = new PricedChoices(plans, true);
    boolean exact = bundles.stream().allMatch(bundle -> bundle.shape().exact());
    for (Item item : plans.fixed()) {
      Layout layout = plans.layouts().apply(item);
      constant +=
          problem.tariff().of(item, layout)
              + problem.ownPenalty(item, layout)
              + LayoutCost.dislike(item, layout) / 1000.0;
      exact &= item.role() != Item.Role.GROWING;
    }
    room =
        IntStream.range(0, rows)
            .mapToDouble(
                row ->
                    supply.room(row) == Amounts.UNLIMITED
                        ? Double.POSITIVE_INFINITY
                        : supply.room(row) - choices.counted[row])
            .toArray();
    free =
        IntStream.range(0, supply.capacityRows())
            .mapToDouble(row -> supply.free(row) - choices.taken[row])
            .toArray();
    for (int cluster = 0; cluster < problem.clusterIndex().size(); cluster++) {
      for (Surcharge each : problem.tariff().surcharges(cluster)) {
        // A layout with more units than the fewest could lower it, so it then counts as nothing.
        if (exact || !each.fallsWithUse()) {
          surcharges.add(each);
          surcharged.add(cluster);
        }
      }
    }
    constant += leastOfPacking();
    move = rows + surcharges.size();
    point = new double[move + 2];
    unit = new double[point.length];
    typical = Math.max(1e-9, bundles.stream().mapToDouble(choices::size).average().orElse(0));
    chooseUnits();
  }

  /** Packed use is a credit, which is greatest if every cluster is as full as it can be. */
  private double leastOfPacking() {
    double sum = 0;
    for (int row = 0; row < free.length; row++) {
      int resource = supply.resourceOf(row);
      if (supply.balance(row) < 0) {
        double all =
            problem.movable().stream()
                .mapToDouble(item -> (double) item.demand().amountOf(resource) * item.units())
                .sum();
        boolean limited = problem.movable().stream().noneMatch(item -> item.profile().waived());
        double used =
            supply.allocatable(row) - free[row] + (limited ? Math.min(all, room[row]) : all);
        sum += supply.balance(row) * used * used / 1000;
      }
    }
    return sum;
  }

  /** One step of each price changes what a typical bundle pays by about its whole cost. */
  private void chooseUnits() {
    double[] demanded = new double[supply.resources().size()];
    double[] weight = new double[demanded.length];
    for (Bundle bundle : bundles) {
      for (int k = 0; k < bundle.resources().length; k++) {
        demanded[bundle.resources()[k]] += bundle.amounts()[k] * bundle.shape().head();
        weight[bundle.resources()[k]] += choices.size(bundle);
      }
    }
    for (int row = 0; row < rows; row++) {
      int resource = supply.resourceOf(row);
      unit[row] =
          Double.isInfinite(room[row])
              ? 0
              : Math.max(weight[resource], typical) / Math.max(1, demanded[resource]);
    }
    for (int at = 0; at < surcharges.size(); at++) {
      unit[rows + at] = surcharges.get(at).price();
      point[rows + at] = 0.5;
    }
    unit[move] = typical;
    unit[move + 1] = placed > 0 ? 4 * typical : 0;
  }

  /** Tightens the bound, with about that many looks at all bundles. */
  void solve(int evaluations, BooleanSupplier stop) {
    for (double temperature : TEMPERATURES) {
      solve(temperature, evaluations / TEMPERATURES.length, stop);
      if (stop.getAsBoolean()) {
        return;
      }
    }
  }

  /** The same, starting from the prices of a relaxation of the same problem. */
  void solveFrom(CostRelaxation other, int evaluations, BooleanSupplier stop) {
    for (int at = 0; other.point.length == point.length && at < point.length; at++) {
      point[at] = unit[at] == 0 ? 0 : other.point[at] * other.unit[at] / unit[at];
    }
    solve(TEMPERATURES[1], evaluations / 2, stop);
    solve(TEMPERATURES[2], evaluations / 2, stop);
  }

  private void solve(double temperature, int evaluations, BooleanSupplier stop) {
    choices.temperature(temperature, typical);
    ProjectedLbfgs.minimise(this::evaluate, point, temperature, evaluations, stop);
  }

  double bound() {
    return bound;
  }

  /** What one more move of the budget would save. */
  double priceOfMove() {
    return point[move] * unit[move];
  }

  /** The smoothed dual, negated, and its gradient. The exact dual updates the bound. */
  private double evaluate(double[] at, double[] gradient) {
    PricedChoices.Dual dual = choices.chooseAll(bundles, constant + setPrices(at));
    double beyond = 0;
    for (int row = 0; row < rows; row++) {
      gradient[row] = unit[row] == 0 ? 0 : (room[row] - choices.counted[row]) * unit[row] / typical;
    }
    for (int each = 0; each < surcharges.size(); each++) {
      double slope = -excess(each, choices.taken) * unit[rows + each] / typical;
      // A surcharge is charged at no more than its price. Beyond that, this leads back.
      double over = Math.max(0, at[rows + each] - 1);
      gradient[rows + each] = over > 0 ? 2 * over * bundles.size() : slope;
      beyond += over * over * bundles.size();
    }
    gradient[move] = (moves - choices.moved) * unit[move] / typical;
    gradient[move + 1] = (choices.placed - placed) * unit[move + 1] / typical;
    // At absurd prices the sum is a difference of huge numbers, and no longer to be trusted.
    if (Arrays.stream(at).max().orElse(0) < 1e6) {
      bound = Math.max(bound, dual.exact() - 1e-9 * Math.abs(dual.exact()));
    }
    return beyond - dual.smooth() / typical;
  }

  /** Gives the part of the dual that no bundle pays. */
  private double setPrices(double[] at) {
    choices.ofMove = at[move] * unit[move];
    choices.ofPending = at[move + 1] * unit[move + 1];
    double fixed = choices.ofPending * placed - choices.ofMove * moves;
    for (int row = 0; row < rows; row++) {
      choices.ofRoom[row] = at[row] * unit[row];
      fixed -= unit[row] == 0 ? 0 : choices.ofRoom[row] * room[row];
    }
    Arrays.setAll(choices.ofUse, problem.tariff()::perAmount);
    double[] nothing = new double[free.length];
    for (int each = 0; each < surcharges.size(); each++) {
      Surcharge surcharge = surcharges.get(each);
      double price = Math.min(1, at[rows + each]) * unit[rows + each];
      choices.ofUse[supply.row(surcharged.get(each), surcharge.first())] -=
          price * surcharge.perFirst();
      choices.ofUse[supply.row(surcharged.get(each), surcharge.second())] -=
          price * surcharge.perSecond();
      fixed += price * excess(each, nothing);
    }
    return fixed;
  }

  private double excess(int each, double[] taken) {
    Surcharge surcharge = surcharges.get(each);
    int first = supply.row(surcharged.get(each), surcharge.first());
    int second = supply.row(surcharged.get(each), surcharge.second());
    return surcharge.excess(free[first] - taken[first], free[second] - taken[second]);
  }

  /**
   * Rounds the relaxed plan of whole bundles: the largest {@code share} choose at the odds that the
   * prices give them, and the prices are then found again for the rest. One that runs waits until
   * others have left the cluster that it wants, so no choice forces a move on another. A bundle
   * that stays, or finds no room, is left out. This uses the relaxation up.
   */
  Map<Bundle, Integer> round(
      double share, int evaluations, SplittableRandom random, BooleanSupplier stop) {
    Map<Bundle, Integer> chosen = new LinkedHashMap<>();
    bundles =
        bundles.stream().sorted(Comparator.comparingDouble(each -> -choices.size(each))).toList();
    List<Bundle> unseen = bundles;
    List<Bundle> waiting = List.of();
    for (boolean changing = true; changing; ) {
      int count = largest(unseen, share);
      List<Bundle> turn = concat(waiting, unseen.subList(0, count));
      unseen = unseen.subList(count, unseen.size());
      waiting = decide(turn, chosen, random);
      bundles = concat(waiting, unseen);
      changing = !bundles.isEmpty() && (count > 0 || waiting.size() < turn.size());
      solve(TEMPERATURES[TEMPERATURES.length - 2], evaluations, stop);
    }
    return chosen;
  }

  /** Takes the bundles' choices out of the room and the budget, and gives those that must wait. */
  private List<Bundle> decide(
      List<Bundle> turn, Map<Bundle, Integer> chosen, SplittableRandom random) {
    setPrices(point);
    choices.clear();
    bundles.forEach(bundle -> choices.stay(bundle, 1));
    List<Bundle> waiting = new ArrayList<>();
    for (Bundle bundle : turn) {
      int cluster = choices.draw(bundle, room, moves, random);
      if (cluster >= 0) {
        chosen.put(bundle, cluster);
      } else if (cluster == PricedChoices.WAITS) {
        waiting.add(bundle);
      }
    }
    concat(waiting, bundles.subList(turn.size(), bundles.size()))
        .forEach(bundle -> choices.stay(bundle, -1));
    Arrays.setAll(room, row -> Math.max(0, room[row] - choices.counted[row]));
    Arrays.setAll(free, row -> free[row] - choices.taken[row]);
    moves = Math.max(0, moves - choices.moved);
    return waiting;
  }

  private static List<Bundle> concat(List<Bundle> first, List<Bundle> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  /** How many of the first make up that share of all, and at least one if there is any. */
  private int largest(List<Bundle> sorted, double share) {
    double left = share * sorted.stream().mapToDouble(choices::size).sum();
    int count = Math.min(1, sorted.size());
    while (count < sorted.size() && (left -= choices.size(sorted.get(count))) >= 0) {
      count++;
    }
    return count;
  }
}
