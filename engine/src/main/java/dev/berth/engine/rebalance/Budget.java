package dev.berth.engine.rebalance;

import org.jspecify.annotations.Nullable;

/**
 * How much a rebalance may disturb. A move is one running binding changed.
 *
 * @param maxMoves for all goals together. With none, only the goals that merely improve have a
 *     limit
 * @param replicasPerWorkload the most running replicas of one binding that leave their cluster
 * @param movesPerCluster the most moves that add to or take from one cluster
 * @param minGainPercent a goal moves nothing unless its measure falls by this much
 * @param noDowntime whether moves that dip are forbidden
 */
public record Budget(
    @Nullable Integer maxMoves,
    int replicasPerWorkload,
    int movesPerCluster,
    double minGainPercent,
    boolean noDowntime) {
  public static final int ANY = Integer.MAX_VALUE;
  public static final Budget UNLIMITED = new Budget(ANY, ANY, ANY, 0, false);
  public static final Budget DEFAULT = new Budget(null, ANY, ANY, 0, false);

  private static final int RUNNING_PER_DEFAULT_MOVE = 10;
  private static final int FEWEST_DEFAULT_MOVES = 10;

  public Budget {
    if ((maxMoves != null && maxMoves < 0) || replicasPerWorkload < 0 || movesPerCluster < 0) {
      throw new BadOperationException("a budget cannot be negative");
    }
    if (!(minGainPercent >= 0 && minGainPercent <= 100)) {
      throw new BadOperationException("the minimum gain is from 0% to 100%");
    }
  }

  /** The most moves in all. */
  public int moves() {
    return maxMoves == null ? ANY : maxMoves;
  }

  /** The most moves for goals that only improve, where that many bindings run. */
  int improvingMoves(int running) {
    return maxMoves == null
        ? Math.max(FEWEST_DEFAULT_MOVES, running / RUNNING_PER_DEFAULT_MOVE)
        : ANY;
  }

  /** The same without its counts. */
  Budget unlimited() {
    return new Budget(ANY, ANY, ANY, minGainPercent, noDowntime);
  }

  public Budget withMoves(int value) {
    return new Budget(value, replicasPerWorkload, movesPerCluster, minGainPercent, noDowntime);
  }
}
