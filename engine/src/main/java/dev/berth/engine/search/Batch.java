package dev.berth.engine.search;

import ai.timefold.solver.core.api.domain.solution.PlanningEntityCollectionProperty;
import ai.timefold.solver.core.api.domain.solution.PlanningScore;
import ai.timefold.solver.core.api.domain.solution.PlanningSolution;
import ai.timefold.solver.core.api.domain.solution.cloner.SolutionCloner;
import ai.timefold.solver.core.api.score.buildin.bendablebigdecimal.BendableBigDecimalScore;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Timefold's planning solution: the bindings of one {@link Round}. */
@PlanningSolution(solutionCloner = Batch.Cloner.class)
public final class Batch {
  /** Copies only the choices, which is many times faster than Timefold's reflective cloner. */
  public static final class Cloner implements SolutionCloner<Batch> {
    @Override
    public Batch cloneSolution(Batch original) {
      List<Choice> choices = new ArrayList<>(original.choices.size());
      original.choices.forEach(choice -> choices.add(choice.copy()));
      Batch clone = new Batch(choices);
      clone.score = original.score;
      return clone;
    }
  }

  @PlanningEntityCollectionProperty private List<Choice> choices;

  // Big decimals, because any number of lower priorities must weigh less than one higher.
  @PlanningScore(bendableHardLevelsSize = 1, bendableSoftLevelsSize = BatchConstraints.SOFT_LEVELS)
  private @Nullable BendableBigDecimalScore score;

  Batch(List<Choice> choices) {
    this.choices = choices;
  }

  List<Choice> choices() {
    return choices;
  }

  boolean feasible() {
    return score != null && score.isFeasible();
  }
}
