package dev.berth.engine.cost;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Supply;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Asks the relaxation how little a plan could cost, and which clusters come near that. */
public final class Cheapest {
  /** About how many operations one relaxation may take. */
  private static final long BUDGET = 400_000_000L;

  private static final int MOST_EVALUATIONS = 280;
  private static final int FEWEST_EVALUATIONS = 8;

  /** With fewer, the prices are too rough to round. */
  private static final int ENOUGH_TO_ROUND = 40;

  /** Bindings that go whole to one cluster together. */
  public record Target(List<Item> items, int cluster) {}

  /** Null if there was no time for it. */
  private final @Nullable CostRelaxation relaxation;

  private final BooleanSupplier stop;
  private final int evaluations;

  private Cheapest() {
    relaxation = null;
    stop = () -> true;
    evaluations = 0;
  }

  private Cheapest(RelaxedPlans plans, long moves, BooleanSupplier stop) {
    this.stop = stop;
    relaxation = new CostRelaxation(plans, moves);
    evaluations =
        (int)
            Math.max(
                FEWEST_EVALUATIONS,
                Math.min(
                    Math.min(MOST_EVALUATIONS, 40L * plans.bundles().size()),
                    BUDGET / plans.work()));
    relaxation.solve(evaluations, stop);
  }

  /**
   * Over all valid plans that place as many as the one on the ledger, and stop no other work.
   *
   * @param undecided the bindings that need a decision
   * @param mobile the settled ones that may move, within that many {@code moves}
   */
  public static Cheapest possible(
      Ledger ledger,
      Predicate<Item> undecided,
      Predicate<Item> mobile,
      long moves,
      BooleanSupplier stop) {
    Supply supply = ledger.problem().supply();
    // Only packed use is a credit, so without it no plan costs less than nothing.
    return RelaxedPlans.tooLate(ledger.problem(), stop)
            && IntStream.range(0, supply.capacityRows()).allMatch(row -> supply.balance(row) >= 0)
        ? new Cheapest()
        : new Cheapest(RelaxedPlans.like(ledger, undecided, mobile), moves, stop);
  }

  public double bound() {
    return relaxation == null ? 0 : relaxation.bound();
  }

  /** What one more move of the budget would save. */
  public double priceOfMove() {
    return relaxation == null ? 0 : relaxation.priceOfMove();
  }

  /**
   * A cheap plan that puts each of some bindings whole on an allowed cluster, and keeps the rest as
   * on the ledger. The largest come first, and only the totals are known to fit.
   *
   * @param rough whether to take less care, for a plan that only advises
   */
  public List<Target> targets(
      Ledger ledger,
      Function<Item, Freedom> freedom,
      BiPredicate<Item, Integer> allowed,
      long moves,
      boolean rough,
      SplittableRandom random) {
    if (relaxation == null || evaluations < ENOUGH_TO_ROUND) {
      return List.of();
    }
    CostRelaxation whole =
        new CostRelaxation(
            new RelaxedPlans(
                ledger.problem(),
                Bundle.all(ledger.problem(), freedom, allowed, true),
                ledger::layout,
                0),
            moves);
    whole.solveFrom(relaxation, evaluations / 4, stop);
    return whole.round(rough ? 0.4 : 0.2, evaluations / 10, random, stop).entrySet().stream()
        .map(each -> new Target(each.getKey().items(), each.getValue()))
        .toList();
  }
}
