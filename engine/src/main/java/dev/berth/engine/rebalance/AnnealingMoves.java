package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.search.Effort;
import dev.berth.engine.search.MoveFactory;
import java.util.Collection;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Ruin and recreate for the goal cost. One move is a whole {@link Annealing} of the plan, which
 * gets past full clusters and levels where no single shift gains. Timefold takes it if it is
 * cheaper.
 */
final class AnnealingMoves implements MoveFactory {
  private static final double COOL = 0.01;

  /** The temperatures at which the moves start in turn, in what a typical binding costs. */
  private static final double[] HEATS = {3, COOL, 1, 0.1};

  /** For each attempt that the solver file allows a round, on a fleet of any size. */
  private static final long MOST_TRIES = 400;

  /**
   * Among more bindings than this, each gets too few tries to cool down again. So the moves are few
   * and start cool, and the first that gains nothing is the last.
   */
  private static final int MOST_HEATED = 10_000;

  /** A move counts as a gain if it saves this share of all that has been saved. */
  private static final double WORTH_GOING_ON = 0.002;

  private final RebalancePlan working;
  private final Supplier<Annealing> annealings;
  private final Effort effort;
  private final BooleanSupplier enough;
  private final String reason;
  private final boolean large;
  private final int patience;
  private int drafts;
  private int idle;
  private long lastGain;

  AnnealingMoves(
      RebalancePlan working,
      Supplier<Annealing> annealings,
      Effort effort,
      BooleanSupplier enough,
      String reason) {
    this.working = working;
    this.annealings = annealings;
    this.effort = effort;
    this.enough = enough;
    this.reason = reason;
    lastGain = working.dislike();
    large = working.problem().movable().size() > MOST_HEATED;
    patience = large ? Math.min(1, effort.patience()) : effort.patience();
    // Where no temperature gains at first, longer runs seldom do.
    idle = Math.max(0, patience - HEATS.length);
  }

  @Override
  public @Nullable Attempt next() {
    boolean spent = large && drafts >= effort.patience() / HEATS.length;
    return idle++ < patience && !spent && !enough.getAsBoolean() ? this::draft : null;
  }

  @Override
  public void stepTaken(Collection<Item> moved) {
    if (lastGain - working.dislike() > -WORTH_GOING_ON * working.dislike()) {
      lastGain = working.dislike();
      idle = 0;
    }
  }

  private boolean draft() {
    Annealing annealing = annealings.get();
    long choices = annealing.size() * Math.min(100L, working.clusterCount());
    // Short ones come first, so that a time limit leaves something.
    int cycle = drafts / HEATS.length;
    double length = large ? (1 + drafts) / 16.0 : 0.25 * (1 + cycle);
    long tries =
        (long) (length * effort.attempts() * Math.min((double) MOST_TRIES, choices / 250.0));
    Map<Item, Layout> layouts = annealing.run(large ? COOL : HEATS[drafts % HEATS.length], tries);
    drafts++;
    layouts.keySet().forEach(working::lift);
    layouts.forEach((item, layout) -> working.land(item, layout, reason));
    return !layouts.isEmpty();
  }
}
