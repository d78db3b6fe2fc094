package dev.berth.engine.rebalance;

/** One goal's search on a board. */
interface Pursuit {
  /** What {@link #figure} counts. */
  String measure();

  /** How far the board is from the goal, as it is reported. */
  double figure();

  /** The same, as the search sees it. The moves of later goals may not raise it. */
  double cost();

  /** Moves toward the goal, as far as the referee allows. */
  void pursue(Referee referee);

  /** Does the part of the work that is due whatever the minimum gain. */
  default void routine(Referee referee) {}
}
