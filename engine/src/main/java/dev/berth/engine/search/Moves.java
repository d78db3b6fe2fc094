package dev.berth.engine.search;

import ai.timefold.solver.core.api.score.director.ScoreDirector;
import ai.timefold.solver.core.impl.heuristic.move.Move;
import ai.timefold.solver.core.impl.heuristic.selector.move.factory.MoveIteratorFactory;
import java.util.Iterator;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * Berth's own moves, as a solver configuration names them. Its custom properties set the effort.
 */
public final class Moves implements MoveIteratorFactory<Batch, Move<Batch>> {
  private int attempts = 8_000;
  private int refinements = 2_000;
  private int patience = 8;
  private @Nullable MoveStream stream;

  public void setAttempts(int attempts) {
    this.attempts = attempts;
  }

  public void setRefinements(int refinements) {
    this.refinements = refinements;
  }

  public void setPatience(int patience) {
    this.patience = patience;
  }

  Effort effort() {
    return new Effort(attempts, refinements, patience);
  }

  @Override
  public void phaseStarted(ScoreDirector<Batch> director) {
    stream = director.getWorkingSolution().run().moves();
    stream.phaseStarted(director.getWorkingSolution(), effort());
  }

  @Override
  public long getSize(ScoreDirector<Batch> director) {
    return attempts;
  }

  @Override
  public Iterator<Move<Batch>> createOriginalMoveIterator(ScoreDirector<Batch> director) {
    return Objects.requireNonNull(stream);
  }

  /** The moves draw on the search's own seeded randomness. */
  @Override
  public Iterator<Move<Batch>> createRandomMoveIterator(
      ScoreDirector<Batch> director, Random random) {
    return createOriginalMoveIterator(director);
  }
}
