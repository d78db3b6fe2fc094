package dev.berth.engine.rebalance;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.cost.Bill;
import dev.berth.engine.follow.Followers;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.plan.Cost;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.search.Deadline;
import dev.berth.engine.search.Timefold;
import dev.berth.engine.search.WithinShares;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.waves.FollowerMoves;
import dev.berth.engine.waves.Wave;
import dev.berth.engine.waves.Waves;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds few, safe moves that take a running fleet toward some goals. */
public final class Rebalancer {
  /** From this many bindings on, a second core is spent before the budget is known to bind. */
  private static final int LARGE_FLEET = 10_000;

  private Rebalancer() {}

  /**
   * Does what {@code plan} would, and moves settled work for the goals, all within the budget.
   *
   * @throws BadOperationException if a goal names what the fleet lacks, or the solver is the
   *     baseline
   * @throws InvalidPlanException if the verifier refuses the fleet during or after any wave
   */
  public static Operation rebalance(
      Fleet fleet, Rulings rulings, RebalanceOptions wanted, PlanOptions unstarted) {
    PlanOptions options = unstarted.started();
    if (options.solver().baseline()) {
      throw new BadOperationException(
          "the karmada baseline cannot rebalance; choose another solver");
    }
    Timefold.check(options.solver());
    var unused = Timefold.prepareToDescend(options.solver());
    Deadline deadline = new Deadline(options);
    return WithinShares.search(
        fleet,
        rulings,
        capped -> withinBudget(fleet, capped, wanted, options, deadline),
        Operation::plan,
        // A bound on the moves that was proved under lowered caps does not hold.
        (old, plan) -> new Operation(plan, old.waves(), old.outcomes(), old.notes()));
  }

  private static Operation withinBudget(
      Fleet fleet,
      Rulings rulings,
      RebalanceOptions wanted,
      PlanOptions options,
      Deadline deadline) {
    Operation operation = pursue(fleet, rulings, wanted, options, deadline);
    // The search counts the Services that its moves take along, but not one that was astray
    // already.
    for (int allowed = wanted.budget().moves();
        operation.moves() > wanted.budget().moves() && allowed > 0; ) {
      allowed = Math.max(0, allowed - (operation.moves() - wanted.budget().moves()));
      operation =
          pursue(
              fleet,
              rulings,
              new RebalanceOptions(
                  wanted.goals(), wanted.budget().withMoves(allowed), wanted.cooldown()),
              options,
              deadline);
    }
    return operation;
  }

  private static Operation pursue(
      Fleet fleet,
      Rulings rulings,
      RebalanceOptions wanted,
      PlanOptions options,
      Deadline deadline) {
    RebalanceStart rebalanceStart = new RebalanceStart(fleet, rulings, wanted, options);
    Budget budget = wanted.budget();
    GoalSearch goalSearch;
    GoalSearch free;
    // This one says what more moves would buy.
    try (BackgroundSearch beside =
        new BackgroundSearch(
            "unbudgeted",
            options,
            (own, limit) ->
                GoalSearch.best(rebalanceStart, budget.unlimited(), own, limit, () -> {}))) {
      // Goals that only improve mostly use their budget up, but only near the end of their search.
      if (fleet.workloads().size() >= LARGE_FLEET
          && wanted.goals().stream().anyMatch(Goal::improves)
          && budget.maxMoves() == null) {
        beside.start();
      }
      goalSearch = GoalSearch.best(rebalanceStart, budget, options, deadline, beside::start);
      boolean mayGain = goalSearch.workingPlan().budgetUse().heldBack() && !goalSearch.atZero();
      free = mayGain && !deadline.getAsBoolean() ? beside.result(deadline) : goalSearch;
    }
    GoalSearch unbudgeted = goalSearch;
    if (!free.equals(goalSearch) && Arrays.compare(free.figures(), goalSearch.figures()) < 0) {
      unbudgeted = free;
      goalSearch = free.workingPlan().limitTo(budget) ? free : goalSearch;
    }
    // A second run would price each move anew, and so is no guide to the goal cost.
    if (unbudgeted.equals(goalSearch) && goalSearch.cost() == null) {
      Rerun.untilNothingMoves(goalSearch, rebalanceStart, options, deadline);
    }
    RebalancePlan working = goalSearch.workingPlan();
    List<Wave> waves = working.order().waves();
    Waves.verify(
        working.problem(),
        working::layout,
        waves,
        !goalSearch.budgetLimited() && !working.withholdsRoom());
    Ending ending =
        deadline.ending() == Ending.COMPLETE ? rebalanceStart.search().ending() : deadline.ending();
    Plan.Builder plan =
        RebalanceDecisions.of(rebalanceStart, working, waves)
            .solver(options.solver().name())
            .seed(options.seed())
            .cost(cost(goalSearch, unbudgeted, deadline))
            .ending(ending);
    Plan unfollowed = plan.build();
    Followers services =
        Followers.inOperation(fleet, rebalanceStart.forServices(working), unfollowed.decisions());
    List<Outcome> outcomes = goalSearch.outcomes(unbudgeted, unfollowed);
    List<String> notes = new ArrayList<>(goalSearch.notes());
    notes.addAll(Advice.of(wanted, working, outcomes, unbudgeted.workingPlan()));
    notes.addAll(Advice.restarts(waves));
    return new Operation(
        plan.decisions(services.decisions()).build(),
        FollowerMoves.among(waves, services.followers()),
        outcomes,
        notes,
        goalSearch.movesBound());
  }

  private static @Nullable Cost cost(GoalSearch search, GoalSearch unbudgeted, Deadline deadline) {
    RebalancePlan working = search.workingPlan();
    CostObjective goal = search.cost();
    CostObjective free = unbudgeted.cost();
    if (goal == null || free == null) {
      return working.problem().tariff().any()
          ? Bill.of(working.ledger(), working.cheapest(deadline).bound(), List.of())
          : null;
    }
    return Bill.of(
        working.ledger(),
        goal.bound(deadline),
        goal.curve().with(free.curve(), working.budgetUse().moves()));
  }

  /**
   * Puts the changes of a plan that was made from this fleet and these rulings in waves.
   *
   * @throws BadOperationException if the plan is the baseline's, which must not be applied
   */
  public static Operation inWaves(Fleet fleet, Rulings rulings, Plan plan) {
    if (!plan.verified()) {
      throw new BadOperationException(
          "the karmada baseline's answer is unverified, so it cannot be saved or applied");
    }
    List<Wave> waves =
        Waves.of(new Problem(fleet, rulings, Catalogue.CONSTRAINTS), plan.decisions());
    return new Operation(plan, waves, Advice.restarts(waves));
  }
}
