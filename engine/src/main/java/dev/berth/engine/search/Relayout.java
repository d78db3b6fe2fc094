package dev.berth.engine.search;

import ai.timefold.solver.core.api.score.director.ScoreDirector;
import ai.timefold.solver.core.impl.heuristic.move.AbstractMove;
import dev.berth.engine.problem.Layout;
import java.util.List;

/** A Timefold move that gives several bindings new layouts at once. */
final class Relayout extends AbstractMove<Batch> {
  private final List<Choice> choices;
  private final List<Layout> layouts;

  Relayout(List<Choice> choices, List<Layout> layouts) {
    this.choices = choices;
    this.layouts = layouts;
  }

  @Override
  public boolean isMoveDoable(ScoreDirector<Batch> director) {
    return !choices.isEmpty();
  }

  @Override
  protected void doMoveOnGenuineVariables(ScoreDirector<Batch> director) {
    for (int i = 0; i < choices.size(); i++) {
      director.beforeVariableChanged(choices.get(i), "layout");
      choices.get(i).layout(layouts.get(i));
      director.afterVariableChanged(choices.get(i), "layout");
    }
  }

  @Override
  public List<Choice> getPlanningEntities() {
    return choices;
  }

  @Override
  public List<Layout> getPlanningValues() {
    return layouts;
  }

  @Override
  public String toString() {
    return choices.stream().map(Choice::item).toList() + " -> " + layouts;
  }
}
