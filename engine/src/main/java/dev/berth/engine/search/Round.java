package dev.berth.engine.search;

import dev.berth.engine.bound.RowPrices;
import dev.berth.engine.objective.BindingCost;
import dev.berth.engine.objective.Level;
import dev.berth.engine.objective.Objective;
import dev.berth.engine.objective.PriorityWeights;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * One run of Timefold over the contested part of a batch.
 *
 * @param items in rank order
 * @param bounds by tier. The round ends early if the tiers reach them
 */
record Round(Setting setting, Goal goal, List<Item> items, double[] prices, int[] bounds) {
  /** What the round is after, beyond placing more. */
  enum Goal {
    /** Leave the least bulk pending, so that what is left fits the gaps. */
    SQUEEZE,
    /** Use the least of what is scarce, so that more fit. */
    TRADE,
    /** Nothing: any plan that places as many is as good. */
    WANDER,
    /** Nothing, but it starts from partial bindings and goes on until they are complete. */
    COMPLETE,
    /** The older bindings, and then everything else that makes one plan better than another. */
    REFINE
  }

  /** What every round of one search shares. */
  record Setting(
      Ledger ledger,
      LoneOptions loneOptions,
      OneAtATimePlan reference,
      SingleBindingDescent descent,
      SplittableRandom random,
      BooleanSupplier stop) {}

  private static final double GUIDE_PRECISION = 1e6;

  /** Leaves the best plan that it finds in the ledger. */
  void solve(Timefold timefold, Deadline deadline) {
    WorkingPlan plan = new WorkingPlan(setting.ledger);
    List<Booking> before = items.stream().map(plan::booking).toList();
    timefold.solve(
        new Subproblem(
            plan,
            items,
            objectives(plan),
            List.of(),
            effort -> new PlacementMoves(this, plan, effort),
            Booking::new),
        deadline);
    // While refining, an older equal comes before completeness, as far as this allows.
    if (goal == Goal.REFINE
        && !completeness()
            .refines(
                setting.ledger,
                before.stream().collect(Collectors.toMap(Booking::item, Booking::layout)))) {
      plan.apply(before);
    }
  }

  List<Objective> objectives(WorkingPlan plan) {
    int clusters = plan.problem().clusterIndex().size();
    PriorityWeights weights =
        new PriorityWeights(
            plan.problem(),
            items,
            item -> !completeness().counts(item) ? 0 : item.fanOut() ? clusters : item.units());
    BindingCost pending =
        (item, layout) -> !layout.placed() && item.role() == Item.Role.OPEN ? 1 : 0;
    List<Objective> objectives = new ArrayList<>();
    objectives.add(new Objective.OfBindings(Level.PLACED, pending, weights::ofBinding));
    if (goal == Goal.REFINE) {
      objectives.add(new Objective.OfBindings(Level.AGE, pending, this::seniority));
      objectives.addAll(new LayoutObjectives(setting.ledger, setting.reference).on(plan, weights));
    } else {
      objectives.add(
          new Objective.OfBindings(Level.PLACED, completeness()::missing, weights::ofMissing));
      objectives.add(new Objective.OfBindings(Level.GOAL, this::guide));
    }
    return objectives;
  }

  /** More than that of all younger bindings together. */
  private BigDecimal seniority(Item item) {
    int position = Collections.binarySearch(items, item, Comparator.comparingInt(Item::rank));
    return new BigDecimal(BigInteger.ONE.shiftLeft(items.size() - 1 - position));
  }

  Completeness completeness() {
    return setting.loneOptions.completeness();
  }

  /** What steers the search between plans that place equally many. */
  long guide(Item item, Layout layout) {
    double cost =
        switch (goal) {
          case SQUEEZE -> layout.placed() ? 0 : setting.loneOptions.of(item).size();
          case TRADE -> RowPrices.price(setting.ledger.problem().supply(), item, layout, prices);
          case WANDER, COMPLETE, REFINE -> 0;
        };
    return (long) Math.min(1e15, cost * GUIDE_PRECISION);
  }
}
