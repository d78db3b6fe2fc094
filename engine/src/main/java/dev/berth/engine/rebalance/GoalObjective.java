package dev.berth.engine.rebalance;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.problem.Item;
import java.util.List;

/**
 * A goal: its cost on a working plan, the moves that suit it, and what to say where it is unmet.
 */
interface GoalObjective {
  /** What {@link #figure} counts. */
  String measure();

  /** How far the working plan is from the goal, as it is reported. */
  double figure();

  /** The same, as the search sees it. The moves of later goals may not raise it. */
  long cost();

  /** Has Timefold try the moves that suit it. */
  void pursue(Rounds rounds);

  /**
   * The items that keep the goal from being met.
   *
   * @param limited whether a budget or the time limit kept the search from doing better
   */
  List<Item> remaining(boolean limited);

  /** Why one of those remains, where no verdict, budget or decision says. */
  String obstacle();

  /** Whether the goal needs those that remain to leave the cluster. */
  default boolean concerns(Cluster cluster) {
    return true;
  }

  /** Whether it is those that remain who would have to move, and not others for them. */
  default boolean movesTheRemaining() {
    return true;
  }

  /** Whether, if it only improves, work restarts for it only when no harmless move is left. */
  default boolean sparesRestarts() {
    return true;
  }

  /** Whether it has stopped for lack of effort, so that another run would find more. */
  default boolean effortSpent() {
    return false;
  }

  /** Does the part of the work that is due whatever the minimum gain. */
  default void routine(Rounds rounds) {}
}
