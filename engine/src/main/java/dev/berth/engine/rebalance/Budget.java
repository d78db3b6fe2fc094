package dev.berth.engine.rebalance;

/**
 * How much a rebalance may disturb. A move is one running binding changed.
 *
 * @param replicasPerWorkload the most running replicas of one binding that leave their cluster
 * @param movesPerCluster the most moves that add to or take from one cluster
 * @param minGainPercent a goal moves nothing unless its measure falls by this much
 * @param noDowntime whether moves that dip are forbidden
 */
public record Budget(
    int moves,
    int replicasPerWorkload,
    int movesPerCluster,
    double minGainPercent,
    boolean noDowntime) {
  public static final int ANY = Integer.MAX_VALUE;
  public static final Budget UNLIMITED = new Budget(ANY, ANY, ANY, 0, false);

  public Budget {
    if (moves < 0 || replicasPerWorkload < 0 || movesPerCluster < 0) {
      throw new BadOperationException("a budget cannot be negative");
    }
    if (!(minGainPercent >= 0 && minGainPercent <= 100)) {
      throw new BadOperationException("the minimum gain is from 0% to 100%");
    }
  }

  public Budget withMoves(int value) {
    return new Budget(value, replicasPerWorkload, movesPerCluster, minGainPercent, noDowntime);
  }

  public Budget withReplicasPerWorkload(int value) {
    return new Budget(moves, value, movesPerCluster, minGainPercent, noDowntime);
  }

  public Budget withMovesPerCluster(int value) {
    return new Budget(moves, replicasPerWorkload, value, minGainPercent, noDowntime);
  }

  public Budget withMinGainPercent(double value) {
    return new Budget(moves, replicasPerWorkload, movesPerCluster, value, noDowntime);
  }

  public Budget withNoDowntime(boolean value) {
    return new Budget(moves, replicasPerWorkload, movesPerCluster, minGainPercent, value);
  }
}
