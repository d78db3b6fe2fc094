package dev.berth.engine.search;

import ai.timefold.solver.core.api.score.buildin.bendablebigdecimal.BendableBigDecimalScore;
import ai.timefold.solver.core.api.solver.Solver;
import ai.timefold.solver.core.impl.phase.event.PhaseLifecycleListenerAdapter;
import ai.timefold.solver.core.impl.phase.scope.AbstractPhaseScope;
import ai.timefold.solver.core.impl.phase.scope.AbstractStepScope;
import ai.timefold.solver.core.impl.solver.AbstractSolver;
import dev.berth.engine.constraint.ResidualCapacity;
import dev.berth.engine.objective.Level;
import dev.berth.engine.objective.Objective;
import dev.berth.engine.problem.Item;
import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Scores a subproblem for Timefold, and keeps its working plan at Timefold's last step. */
final class SolverRun extends PhaseLifecycleListenerAdapter<Batch> {
  /** The measures of the plan as a whole, with the costs by level. */
  record Figures(long breach, Map<Level, Long> costs) {}

  private final Subproblem subproblem;
  private final WorkingPlan plan;
  private final ResidualCapacity residual;
  private final Map<Level, List<Objective.OfBindings>> ofBindings;
  private final Map<Level, List<Objective.OfPlan>> ofPlan;
  private final MoveStream moves;
  private final Map<Item, StockValues> stockValues = new HashMap<>();
  private long breached;

  SolverRun(Subproblem subproblem, MoveStream moves) {
    this.subproblem = subproblem;
    this.moves = moves;
    plan = subproblem.plan();
    residual = new ResidualCapacity(plan.ledger(), subproblem.items());
    ofBindings = byLevel(Objective.OfBindings.class);
    ofPlan = byLevel(Objective.OfPlan.class);
  }

  private <T extends Objective> Map<Level, List<T>> byLevel(Class<T> family) {
    return subproblem.objectives().stream()
        .filter(family::isInstance)
        .map(family::cast)
        .collect(
            Collectors.groupingBy(
                Objective::level, () -> new EnumMap<>(Level.class), Collectors.toList()));
  }

  void solve(Solver<Batch> solver) {
    Batch start =
        new Batch(this, subproblem.items().stream().map(plan::booking).toArray(Booking[]::new));
    ((AbstractSolver<Batch>) solver).addPhaseLifecycleListener(this);
    Batch best = solver.solve(start);
    plan.apply((best.feasible() ? best : start).bookings());
    plan.commit();
  }

  /**
   * The same for a hill climb. Where Timefold accepts no move it takes the least bad one, and then
   * the way back, for ever; so the climb ends at a second such step that follows no new best.
   */
  void descend(Solver<Batch> solver) {
    ((AbstractSolver<Batch>) solver)
        .addPhaseLifecycleListener(
            new PhaseLifecycleListenerAdapter<>() {
              private @Nullable BendableBigDecimalScore last;
              private boolean gained = true;

              @Override
              public void stepEnded(AbstractStepScope<Batch> step) {
                BendableBigDecimalScore score = step.<BendableBigDecimalScore>getScore().raw();
                if (last != null && score.compareTo(last) < 0) {
                  if (!gained) {
                    moves.end();
                  }
                  gained = false;
                }
                gained |= step.getBestScoreImproved();
                last = score;
              }
            });
    solve(solver);
  }

  Subproblem subproblem() {
    return subproblem;
  }

  ResidualCapacity residualCapacity() {
    return residual;
  }

  StockValues stockValues(Item item) {
    return stockValues.computeIfAbsent(item, first -> new StockValues(subproblem, item));
  }

  MoveStream moves() {
    return moves;
  }

  boolean scoresBindings(Level level) {
    return ofBindings.containsKey(level);
  }

  BigDecimal cost(Level level, Booking booking) {
    BigDecimal sum = BigDecimal.ZERO;
    for (Objective.OfBindings objective : ofBindings.getOrDefault(level, List.of())) {
      sum = sum.add(objective.weighted(booking.item(), booking.layout()));
    }
    return sum;
  }

  long cost(Level level) {
    long sum = 0;
    for (Objective.OfPlan objective : ofPlan.getOrDefault(level, List.of())) {
      sum += objective.total().getAsLong();
    }
    return sum;
  }

  /**
   * The first breach of the operation's constraints, since the later ones take longer to measure.
   */
  long breach() {
    long breach = breached;
    for (int i = 0; breach == 0 && i < subproblem.constraints().size(); i++) {
      breach = subproblem.constraints().get(i).breach();
    }
    return breach;
  }

  Figures figures() {
    long breach = breach();
    Map<Level, Long> costs = new EnumMap<>(Level.class);
    ofPlan.keySet().forEach(level -> costs.put(level, cost(level)));
    return new Figures(breach, costs);
  }

  /** A phase starts from the best solution so far, which need not be the last. */
  @Override
  public void phaseStarted(AbstractPhaseScope<Batch> phase) {
    phase.getWorkingSolution().becomeWorking();
    if (phase.getPhaseIndex() > 0) {
      plan.apply(phase.getWorkingSolution().bookings());
      breached = 0;
      commit();
    }
  }

  @Override
  public void stepEnded(AbstractStepScope<Batch> step) {
    // The operation's constraints judge one step at a time, so nothing after a breach counts as
    // valid.
    breached = step.getScore().raw().isFeasible() ? 0 : breach();
    commit();
  }

  private void commit() {
    // The moves come first, so that they can still ask the constraints about the step.
    moves.stepTaken();
    subproblem.constraints().forEach(OperationConstraint::stepTaken);
    plan.commit();
  }
}
