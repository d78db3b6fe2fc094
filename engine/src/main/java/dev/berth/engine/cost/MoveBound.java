package dev.berth.engine.cost;

import dev.berth.engine.bound.ProjectedLbfgs;
import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Supply;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * A bound on how few settled bindings must move, from the relaxation that bounds the cost: here a
 * move costs 1, and nothing else costs anything. It holds at any prices.
 */
public final class MoveBound {
  private static final double[] TEMPERATURES = {0.05, 0.01, 0.002};

  /** About how many operations it may take. */
  private static final long BUDGET = 200_000_000L;

  private static final int MOST_EVALUATIONS = 180;

  private final List<Bundle> bundles;
  private final PricedChoices choices;
  private final int placed;
  private final double[] room;

  /** By row, the price at which a typical bundle pays 1. */
  private final double[] unit;

  private double[] prices;
  private double bound;

  /**
   * Over all valid plans that place as many as the one on the ledger, and stop no other work.
   *
   * @param undecided the bindings that need a decision
   * @param mobile the settled ones that may move
   */
  public MoveBound(
      Ledger ledger, Predicate<Item> undecided, Predicate<Item> mobile, BooleanSupplier stop) {
    RelaxedPlans plans = RelaxedPlans.like(ledger, undecided, mobile);
    Supply supply = plans.problem().supply();
    bundles = plans.bundles();
    placed = plans.placed();
    choices = new PricedChoices(plans, false);
    choices.ofMove = 1;
    room = new double[supply.rows()];
    Arrays.setAll(room, row -> supply.room(row) - choices.counted[row]);
    double[] demanded = new double[supply.resources().size()];
    double[] demanders = new double[demanded.length];
    for (Bundle bundle : bundles) {
      for (int k = 0; k < bundle.resources().length; k++) {
        demanded[bundle.resources()[k]] += bundle.amounts()[k] * bundle.shape().head();
        demanders[bundle.resources()[k]]++;
      }
    }
    unit = new double[room.length];
    Arrays.setAll(
        unit,
        row ->
            supply.room(row) == Amounts.UNLIMITED || supply.holdsMoney(row)
                ? 0
                : demanders[supply.resourceOf(row)]
                    / Math.max(1, demanded[supply.resourceOf(row)]));
    prices = new double[room.length];
    // The last is the reward for placing a binding.
    double[] point = new double[room.length + 1];
    long evaluations = Math.min(MOST_EVALUATIONS, BUDGET / plans.work());
    for (int stage = 0; stage < TEMPERATURES.length && !stop.getAsBoolean(); stage++) {
      double temperature = TEMPERATURES[stage];
      choices.temperature(temperature, 0);
      ProjectedLbfgs.minimise(
          this::evaluate, point, temperature, (int) evaluations / TEMPERATURES.length, stop);
    }
  }

  public int moves() {
    return (int) Math.ceil(bound - 1e-4);
  }

  /** What one unit of each row's resource is worth, in moves. */
  public double[] prices() {
    return prices;
  }

  /** The smoothed dual, negated, and its gradient. The exact dual updates the bound. */
  private double evaluate(double[] at, double[] gradient) {
    choices.ofPending = at[room.length];
    double fixed = choices.ofPending * placed;
    for (int row = 0; row < room.length; row++) {
      choices.ofRoom[row] = at[row] * unit[row];
      fixed -= choices.ofRoom[row] * room[row];
    }
    PricedChoices.Dual dual = choices.chooseAll(bundles, fixed);
    for (int row = 0; row < room.length; row++) {
      gradient[row] = (room[row] - choices.counted[row]) * unit[row];
    }
    gradient[room.length] = choices.placed - placed;
    // At absurd prices the sum is a difference of huge numbers, and no longer to be trusted.
    if (dual.exact() > bound && Arrays.stream(at).max().orElse(0) < 1e4) {
      bound = dual.exact();
      prices = choices.ofRoom.clone();
    }
    return -dual.smooth();
  }
}
