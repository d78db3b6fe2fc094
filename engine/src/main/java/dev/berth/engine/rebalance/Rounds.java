package dev.berth.engine.rebalance;

import dev.berth.engine.objective.Level;
import dev.berth.engine.objective.Objective;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.search.Booking;
import dev.berth.engine.search.Deadline;
import dev.berth.engine.search.Effort;
import dev.berth.engine.search.MoveFactory;
import dev.berth.engine.search.OperationConstraint;
import dev.berth.engine.search.Subproblem;
import dev.berth.engine.search.Timefold;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/** Runs Timefold on a rebalance's working plan, under its budget and its earlier goals. */
final class Rounds {
  private final RebalancePlan working;
  private final PlanOptions options;
  private final Deadline deadline;
  private final WaveOrderConstraint waves;
  private final List<OperationConstraint> constraints;

  Rounds(
      RebalancePlan working,
      List<GoalObjective> earlier,
      boolean mayForceDips,
      PlanOptions options,
      Deadline deadline) {
    this.working = working;
    this.options = options;
    this.deadline = deadline;
    working.commit();
    waves = new WaveOrderConstraint(working, mayForceDips);
    constraints =
        List.of(
            new VoluntaryMoveConstraint(working),
            new GangMoveConstraint(working),
            working.budgetUse()::overBudget,
            new EarlierGoalsConstraint(working, earlier),
            waves);
  }

  /** Whether the draft so far could stand. A move asks this to choose between its own ways. */
  boolean allow() {
    return constraints.stream().allMatch(constraint -> constraint.breach() == 0);
  }

  /** The same while a gang is being fitted member by member. */
  boolean allowPartOfGang() {
    return constraints.stream()
        .allMatch(each -> each instanceof GangMoveConstraint || each.breach() == 0);
  }

  /** Room for several items is made on one cluster, and a gang may need it on several. */
  boolean memberByMember(List<Item> items, Predicate<List<Item>> place) {
    return items.size() > 1
        && items.stream().anyMatch(item -> item.gang() != null)
        && working.attempt(
            () ->
                items.stream().allMatch(item -> !working.pending(item) || place.test(List.of(item)))
                    && allow());
  }

  boolean stop() {
    return deadline.getAsBoolean();
  }

  boolean refusedDips() {
    return waves.refusedDips();
  }

  /** Takes each of the moves that gains. */
  void descend(LongSupplier goal, MoveFactory moves) {
    descend(goal, effort -> moves, deadline);
  }

  /** The same, for moves that go on for as long as the solver file says. */
  void descend(LongSupplier goal, Function<Effort, MoveFactory> moves) {
    descend(goal, moves, deadline);
  }

  /** Takes each of the moves that is valid, on the way to a plan that is known to be good. */
  void follow(MoveFactory moves) {
    descend(() -> -steps(), moves);
  }

  /** Goes back to an earlier plan. */
  void restore(List<Booking> snapshot) {
    working.apply(snapshot);
    working.commit();
    resume();
  }

  private long steps() {
    return working.commits() + Integer.signum(working.mark());
  }

  /** The same, however late it is. */
  void finish(LongSupplier goal, MoveFactory moves) {
    descend(goal, effort -> moves, () -> false);
  }

  private void descend(
      LongSupplier goal, Function<Effort, MoveFactory> moves, BooleanSupplier stop) {
    List<Objective> objectives = objectives(goal, working.budgetUse()::moves);
    objectives.add(new Objective.OfPlan(Level.DIPS, working.budgetUse()::dips));
    objectives.add(new Objective.OfPlan(Level.DISPLACED, working.budgetUse()::displaced));
    objectives.add(new Objective.OfPlan(Level.PREFERENCE, working::dislike));
    // Each step counts, so none is taken that gains nothing.
    objectives.add(new Objective.OfPlan(Level.NEARNESS, this::steps));
    run(() -> Timefold.of(options.solver()).descend(subproblem(objectives, moves, ""), stop));
  }

  /** Runs the solver file, which may go through worse plans. */
  void repack(RuinRecreateMoves moves) {
    solve(
        subproblem(
            objectives(() -> 0, moves::movesCounted), moves::with, EjectionChains.MAKES_ROOM));
  }

  void repack(RepackingMoves moves) {
    solve(
        subproblem(
            objectives(() -> 0, working.budgetUse()::moves),
            moves::with,
            EjectionChains.MAKES_ROOM));
  }

  /** Runs the solver file for the sake of Timefold's stock moves, if it has any. */
  void tryStockMoves(LongSupplier goal, String reason) {
    solve(
        subproblem(
            objectives(goal, working.budgetUse()::moves), effort -> MoveFactory.NONE, reason));
  }

  private void solve(Subproblem subproblem) {
    run(() -> Timefold.of(options.solver()).solve(subproblem, deadline));
  }

  private void run(Runnable round) {
    List<Booking> before = working.snapshot();
    long commits = working.commits();
    round.run();
    if (working.commits() != commits) {
      if (waves.misjudged()) {
        working.apply(before);
        working.commit();
        working.order().planEachStep();
      }
      resume();
    }
  }

  private void resume() {
    waves.roundEnded();
    constraints.forEach(OperationConstraint::stepTaken);
  }

  private List<Objective> objectives(LongSupplier goal, LongSupplier moves) {
    return new ArrayList<>(
        List.of(
            new Objective.OfBindings(
                Level.PLACED,
                (item, layout) -> working.pendingOn(item, layout) ? 1 : 0,
                working.weights()::ofBinding),
            new Objective.OfPlan(Level.GOAL, goal),
            new Objective.OfPlan(Level.RESTARTS, working::restarts),
            new Objective.OfPlan(Level.FORCED_DIPS, waves::forcedDips),
            new Objective.OfPlan(Level.MOVES, moves)));
  }

  private Subproblem subproblem(
      List<Objective> objectives, Function<Effort, MoveFactory> moves, String reason) {
    return new Subproblem(
        working,
        working.problem().movable(),
        objectives,
        constraints,
        moves,
        (item, layout) -> offers(item, layout) ? working.bookingOn(item, layout, reason) : null);
  }

  /** What has a place keeps its replicas and copies, and goes to no later term. */
  private boolean offers(Item item, Layout layout) {
    Layout was = working.layout(item);
    return working.pending(item)
        || (working.yields(item)
            && layout.term() <= Relocator.Latitude.AS_GOOD.lastTerm(item, was)
            && Relocator.Latitude.AS_GOOD.accepts(item, was, layout));
  }
}
