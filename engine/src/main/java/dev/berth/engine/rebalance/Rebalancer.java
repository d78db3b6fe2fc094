package dev.berth.engine.rebalance;

import dev.berth.engine.follow.Services;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.search.Timefold;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds few, safe moves that take a running fleet toward some goals. */
public final class Rebalancer {
  private Rebalancer() {}

  /**
   * Does what {@code plan} would, and moves settled work for the goals, all within the budget.
   *
   * @throws BadOperationException if a goal names what the fleet lacks, or the solver is the
   *     baseline
   * @throws InvalidPlanException if the verifier refuses the fleet during or after any wave
   */
  public static Operation rebalance(
      Fleet fleet, Rulings rulings, RebalanceOptions wanted, PlanOptions options) {
    if (options.solver().baseline()) {
      throw new BadOperationException(
          "the karmada baseline cannot rebalance; choose another solver");
    }
    if (!SolverChoice.NAMES.contains(options.solver().name())) {
      Timefold.of(options.solver());
    }
    Clock clock = new Clock(options);
    Operation operation = pursue(fleet, rulings, wanted, options, clock);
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
              clock);
    }
    return operation;
  }

  private static Operation pursue(
      Fleet fleet, Rulings rulings, RebalanceOptions wanted, PlanOptions options, Clock clock) {
    Stage stage = new Stage(fleet, rulings, wanted, options);
    Budget budget = wanted.budget();
    Campaign campaign = Campaign.best(stage, wanted.goals(), budget, options, clock);
    Campaign unbudgeted = campaign;
    if (campaign.board().heldBack() && !campaign.atZero() && !clock.expired()) {

      Campaign free = Campaign.best(stage, wanted.goals(), budget.unlimited(), options, clock);
      if (Arrays.compare(free.figures(), campaign.figures()) < 0) {
        unbudgeted = free;
        campaign = free.board().limitTo(budget) ? free : campaign;
      }
    }
    if (unbudgeted.equals(campaign)) {
      Rerun.untilNothingMoves(campaign, stage, wanted, options, clock);
    }
    Board board = campaign.board();
    List<Wave> waves = Itinerary.of(board);
    Itinerary.verify(board, waves, !campaign.stinted());
    Ending ending = clock.ending() == Ending.COMPLETE ? stage.search().ending() : clock.ending();
    Plan.Builder plan =
        Aftermath.of(stage, board, waves)
            .solver(options.solver().name())
            .seed(options.seed())
            .ending(ending);
    Plan unfollowed = plan.build();
    Services services =
        Services.withDependencies(fleet, stage.forServices(board), unfollowed.decisions());
    List<Outcome> outcomes = campaign.outcomes(unbudgeted, unfollowed);
    List<String> notes = new ArrayList<>(campaign.notes());
    notes.addAll(Advice.of(wanted, board, outcomes, unbudgeted.board()));
    notes.addAll(Advice.restarts(waves));
    return new Operation(
        plan.decisions(services.decisions()).build(),
        ServiceMoves.among(waves, services.followers()),
        outcomes,
        notes);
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
    Problem problem = new Problem(fleet, rulings);
    Board board = new Board(problem);
    // Not only the movable: a settled Service changes if its pods do.
    for (Item item : problem.items()) {
      Decision decision = plan.decisions().get(item.index());
      if (decision.changed()) {
        Verdict.Replan replan = Prevailing.replan(rulings.binding(item.workload()));
        board.lift(item);
        board.land(
            item,
            problem.layoutOf(item.workload(), decision.clusters()).under(0),
            followsPods(item, decision) || replan == null
                ? "follows its pods"
                : replan.reason().text());
      }
    }
    List<Wave> waves = Itinerary.of(board);
    return new Operation(plan, waves, Advice.restarts(waves));
  }

  private static boolean followsPods(Item item, Decision decision) {
    return item.role() != Item.Role.OPEN
        && !decision.clusters().containsAll(item.workload().clusters());
  }
}
