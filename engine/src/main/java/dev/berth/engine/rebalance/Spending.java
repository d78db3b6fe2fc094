package dev.berth.engine.rebalance;

import dev.berth.engine.layout.Merit;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Problem;

/** How much of a budget a set of layouts uses. */
final class Spending {
  private final MoveLimits limits;
  private final int[] movesOn;
  private int moves;
  private int improving;
  private int restarts;
  private int dips;
  private int preempted;
  private long displaced;
  private int oversteps;
  private final Budget budget;

  Spending(Problem problem, MoveLimits limits, Budget budget) {
    this.limits = limits;
    this.budget = budget;
    movesOn = new int[problem.geography().size()];
  }

  /** Counts a changed item's layout in or, with a negative sign, out. */
  void count(Board.Spot spot, int sign) {
    Item item = spot.item();
    Layout layout = spot.layout();
    if (!item.workload().running()) {
      return;
    }
    long leaving = Merit.moved(item, layout);
    moves += sign;
    improving += spot.improving() ? sign : 0;
    restarts += limits.restarts(item, item.current(), layout) ? sign : 0;
    displaced += sign * leaving;
    preempted += layout.placed() ? 0 : sign;
    dips += Change.dips(item, layout, limits.stopsFirst(item)) ? sign : 0;
    oversteps += leaving > budget.replicasPerWorkload() ? sign : 0;
    Layout current = item.current();
    for (int i = 0; i < current.size(); i++) {
      int cluster = current.clusters()[i];
      if (!layout.has(cluster) || layout.unitsOn(cluster) != current.units()[i]) {
        touch(cluster, sign);
      }
    }
    for (int cluster : layout.clusters()) {
      if (!current.has(cluster)) {
        touch(cluster, sign);
      }
    }
  }

  private void touch(int cluster, int sign) {
    oversteps -= movesOn[cluster] > budget.movesPerCluster() ? 1 : 0;
    movesOn[cluster] += sign;
    oversteps += movesOn[cluster] > budget.movesPerCluster() ? 1 : 0;
  }

  /** Whether the budget's counts are kept. */
  boolean affordable() {
    return allowsMore(0, false) && oversteps == 0;
  }

  /** Whether that many more moves are within the budget, for a goal that only improves or not. */
  boolean allowsMore(long more, boolean onlyImproving) {
    return moves + more <= budget.moves()
        && improving + (onlyImproving ? more : 0) <= budget.improvingMoves(limits.running());
  }

  int restarts() {
    return restarts;
  }

  /** Whether the cluster takes no further move. */
  boolean spent(int cluster) {
    return movesOn[cluster] >= budget.movesPerCluster();
  }

  int moves() {
    return moves;
  }

  int dips() {
    return dips;
  }

  int preempted() {
    return preempted;
  }

  /** The running replicas that leave their cluster. */
  long displaced() {
    return displaced;
  }
}
