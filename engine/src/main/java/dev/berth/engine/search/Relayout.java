package dev.berth.engine.search;

import ai.timefold.solver.core.api.score.director.ScoreDirector;
import ai.timefold.solver.core.impl.heuristic.move.AbstractMove;
import java.util.List;

/** A Timefold move that gives several bindings new layouts at once. */
final class Relayout extends AbstractMove<Batch> {
  private final List<Choice> choices;
  private final List<Booking> bookings;

  Relayout(List<Choice> choices, List<Booking> bookings) {
    this.choices = choices;
    this.bookings = bookings;
  }

  @Override
  public boolean isMoveDoable(ScoreDirector<Batch> director) {
    return true;
  }

  @Override
  protected void doMoveOnGenuineVariables(ScoreDirector<Batch> director) {
    for (int i = 0; i < choices.size(); i++) {
      director.beforeVariableChanged(choices.get(i), "booking");
      choices.get(i).setBooking(bookings.get(i));
      director.afterVariableChanged(choices.get(i), "booking");
    }
  }

  @Override
  public List<Choice> getPlanningEntities() {
    return choices;
  }

  @Override
  public List<Booking> getPlanningValues() {
    return bookings;
  }

  @Override
  public String toString() {
    return bookings.toString();
  }
}
