package dev.berth.engine.rebalance;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.problem.Item;
import java.util.List;

/**
 * A goal: its cost on a working plan, the moves that suit it, and what to say where it is unmet.
 */
abstract class GoalObjective {
  final RebalancePlan working;
  final Fitting fitting;
  final Relocator relocator;

  /** As it is written, and given as the reason of its moves. */
  final String goal;

  /** What {@link #figure} counts. */
  final String measure;

  /** Why one of the {@link #remaining} remains, where no verdict, budget or decision says. */
  final String obstacle;

  GoalObjective(Fitting fitting, Goal goal, String measure, String obstacle) {
    this.fitting = fitting;
    this.goal = goal.toString();
    this.measure = measure;
    this.obstacle = obstacle;
    working = fitting.working();
    relocator = fitting.relocator();
  }

  /** How far the working plan is from the goal, as it is reported. */
  double figure() {
    return remaining(false).size();
  }

  /** The same, as the search sees it. The moves of later goals may not raise it. */
  abstract long cost();

  /** Has Timefold try the moves that suit it. */
  abstract void pursue(Rounds rounds);

  /**
   * The items that keep the goal from being met.
   *
   * @param limited whether a budget or the time limit kept the search from doing better
   */
  abstract List<Item> remaining(boolean limited);

  /** Whether the goal needs those that remain to leave the cluster. */
  boolean concerns(Cluster cluster) {
    return true;
  }

  /** Whether it is those that remain who would have to move, and not others for them. */
  boolean movesTheRemaining() {
    return true;
  }

  /** Whether, if it only improves, work restarts for it only when no harmless move is left. */
  boolean sparesRestarts() {
    return true;
  }

  /** Whether it has stopped for lack of effort, so that another run would find more. */
  boolean effortSpent() {
    return false;
  }

  /** Does the part of the work that is due whatever the minimum gain. */
  void routine(Rounds rounds) {}
}
