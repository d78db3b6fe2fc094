package dev.berth.engine.search;

import static ai.timefold.solver.core.api.score.stream.ConstraintCollectors.count;

import ai.timefold.solver.core.api.score.buildin.bendablebigdecimal.BendableBigDecimalScore;
import ai.timefold.solver.core.api.score.stream.Constraint;
import ai.timefold.solver.core.api.score.stream.ConstraintFactory;
import ai.timefold.solver.core.api.score.stream.ConstraintProvider;
import ai.timefold.solver.core.api.score.stream.bi.BiConstraintStream;
import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.objective.Level;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** The catalogue's constraints, the operation's own, and then the objectives level by level. */
public final class BatchConstraints implements ConstraintProvider {
  /** One for each {@link Level}. An annotation needs it as a constant. */
  static final int SOFT_LEVELS = 13;

  private static final BendableBigDecimalScore HARD =
      BendableBigDecimalScore.ofHard(1, SOFT_LEVELS, 0, BigDecimal.ONE);

  @Override
  public Constraint[] defineConstraints(ConstraintFactory factory) {
    List<Constraint> all = new ArrayList<>(Catalogue.streams(factory, HARD));
    // One match, which is looked at again whenever any choice changes.
    BiConstraintStream<Batch, Integer> plan =
        factory.forEach(Choice.class).groupBy(Choice::batch, count());
    all.add(plan.penalizeLong(HARD, (batch, choices) -> batch.breach()).asConstraint("operation"));
    Level[] levels = Level.values();
    for (int position = 0; position < levels.length; position++) {
      Level level = levels[position];
      BendableBigDecimalScore unit =
          BendableBigDecimalScore.ofSoft(1, SOFT_LEVELS, position, BigDecimal.ONE);
      all.add(
          factory
              .forEach(Choice.class)
              .filter(choice -> choice.run().scoresBindings(level))
              .penalizeBigDecimal(unit, choice -> choice.run().cost(level, choice.getBooking()))
              .asConstraint(level + " of a binding"));
      all.add(
          plan.impactLong(unit, (batch, choices) -> -batch.cost(level))
              .asConstraint(level + " of the plan"));
    }
    return all.toArray(Constraint[]::new);
  }
}
