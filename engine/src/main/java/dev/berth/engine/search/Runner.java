package dev.berth.engine.search;

import dev.berth.engine.bound.RowPrices;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Runs rounds that place more on a ledger of its own, so that two can search side by side. */
final class Runner {
  private final Round.Setting setting;
  private final Ledger ledger;
  private final Problem problem;
  private final UpperBounds upperBounds;
  private final SolverChoice solver;
  private final Deadline deadline;

  Runner(Round.Setting setting, UpperBounds upperBounds, SolverChoice solver, Deadline deadline) {
    this.setting = setting;
    this.upperBounds = upperBounds;
    this.solver = solver;
    this.deadline = deadline;
    ledger = setting.ledger();
    problem = ledger.problem();
  }

  /** Another runner, with a ledger and a stream of random numbers of its own. */
  Runner fork() {
    Ledger own = new Ledger(problem);
    return new Runner(
        new Round.Setting(
            own,
            setting.loneOptions(),
            setting.reference(),
            setting.descent().on(own),
            setting.random().split(),
            deadline),
        upperBounds,
        solver,
        deadline);
  }

  Ledger ledger() {
    return ledger;
  }

  /**
   * Runs Timefold on the first {@code tiers} tiers, with the new bindings of any others set aside.
   * The ledger ends with no worse a {@link TierScore} than it began with.
   */
  void run(Round.Goal goal, double[] prices, int[] bounds, int tiers) {
    Layout[] before = ledger.snapshot();
    Completeness completeness = setting.loneOptions().completeness();
    TierScore was = completeness.score(ledger);
    Predicate<Item> takesPart =
        item -> (item.tier() < tiers || item.workload().running()) && upperBounds.placeable(item);
    for (Item item : problem.movable()) {
      if (item.tier() >= tiers && !item.workload().running()) {
        ledger.withdraw(item);
      }
    }
    int[] goals = bounds.clone();
    System.arraycopy(ledger.placed(), tiers, goals, tiers, goals.length - tiers);
    Round round =
        new Round(
            setting,
            goal,
            SubproblemSelector.pick(
                setting,
                goal == Round.Goal.COMPLETE
                    ? completeness.incomplete(ledger)
                    : wanting(prices, goals, takesPart),
                takesPart),
            prices,
            goals);
    round.solve(Timefold.of(solver), deadline);
    for (Item item : problem.movable()) {
      if (item.tier() >= tiers && !ledger.layout(item).placed() && before[item.rank()].placed()) {
        ledger.rebook(item, nothing -> ledger.validate(item, before[item.rank()]));
      }
    }
    setting.descent().placePending(upperBounds::placeable);
    if (completeness.score(ledger).compareTo(was) < 0) {
      ledger.restore(before);
    }
  }

  /** The pending bindings, those first that are likeliest to add to a tier that can still gain. */
  private List<Item> wanting(double[] prices, int[] bounds, Predicate<Item> takesPart) {
    Map<Item, Double> costs = new HashMap<>();
    List<Item> wanting =
        problem.movable().stream()
            .filter(item -> !ledger.layout(item).placed() && takesPart.test(item))
            .collect(Collectors.toCollection(ArrayList::new));
    for (Item item : wanting) {
      LoneOptions.ItemOptions options = setting.loneOptions().of(item);
      double price =
          Arrays.stream(options.reachable())
              .mapToDouble(cluster -> RowPrices.price(problem.supply(), item, cluster, prices))
              .min()
              .orElse(0);
      costs.put(
          item, (price * options.need() + options.size()) * (1 + setting.random().nextDouble()));
    }
    wanting.sort(
        Comparator.comparingInt(
                (Item item) ->
                    ledger.placed()[item.tier()] < bounds[item.tier()]
                        ? item.tier()
                        : bounds.length)
            .thenComparing(item -> costs.getOrDefault(item, 0.0)));
    return wanting;
  }
}
