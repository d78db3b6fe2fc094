package dev.berth.engine.search;

import ai.timefold.solver.core.api.domain.solution.PlanningEntityCollectionProperty;
import ai.timefold.solver.core.api.domain.solution.PlanningScore;
import ai.timefold.solver.core.api.domain.solution.PlanningSolution;
import ai.timefold.solver.core.api.domain.solution.cloner.SolutionCloner;
import ai.timefold.solver.core.api.score.buildin.bendablebigdecimal.BendableBigDecimalScore;
import dev.berth.engine.objective.Level;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Timefold's planning solution: the bindings of one {@link Subproblem}. */
@PlanningSolution(solutionCloner = Batch.Cloner.class)
public final class Batch {
  /** Every better solution is cloned, so this copies one array and makes no entity until asked. */
  public static final class Cloner implements SolutionCloner<Batch> {
    @Override
    public Batch cloneSolution(Batch original) {
      Batch clone = new Batch(original.run, original.bookings.clone());
      clone.score = original.score;
      clone.figures = original.figures == null ? original.run.figures() : original.figures;
      return clone;
    }
  }

  private final SolverRun run;
  private final Booking[] bookings;
  private @Nullable List<Choice> choices;

  /**
   * What the working plan measured when this was cloned. Null while the plan follows this batch.
   */
  private SolverRun.@Nullable Figures figures;

  // Big decimals, because any number of lower priorities must weigh less than one higher.
  @PlanningScore(bendableHardLevelsSize = 1, bendableSoftLevelsSize = BatchConstraints.SOFT_LEVELS)
  private @Nullable BendableBigDecimalScore score;

  Batch(SolverRun run, Booking[] bookings) {
    this.run = run;
    this.bookings = bookings;
  }

  @PlanningEntityCollectionProperty
  public List<Choice> getChoices() {
    if (choices == null) {
      choices = IntStream.range(0, bookings.length).mapToObj(at -> new Choice(this, at)).toList();
    }
    return choices;
  }

  SolverRun run() {
    return run;
  }

  List<Booking> bookings() {
    return Arrays.asList(bookings);
  }

  void becomeWorking() {
    figures = null;
  }

  long breach() {
    return figures == null ? run.breach() : figures.breach();
  }

  long cost(Level level) {
    return figures == null ? run.cost(level) : figures.costs().getOrDefault(level, 0L);
  }

  Booking booking(int position) {
    return bookings[position];
  }

  /** Only the working solution is ever changed, so the working plan follows that. */
  void book(int position, Booking booking) {
    bookings[position] = booking;
    run.subproblem().plan().put(booking);
  }

  boolean feasible() {
    return score != null && score.isFeasible();
  }
}
