package dev.berth.engine.rebalance;

import dev.berth.engine.layout.Merit;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verdict.Verdict;
import java.util.BitSet;

/** How much of a budget a set of layouts uses. */
final class Spending {
  private final BitSet stoppingFirst = new BitSet();
  private final int[] movesOn;
  private int moves;
  private int dips;
  private int preempted;
  private long displaced;
  private int oversteps;
  private final Budget budget;

  Spending(Problem problem, Budget budget) {
    problem
        .movable()
        .forEach(
            item ->
                stoppingFirst.set(
                    item.index(), Change.said(problem, item, Verdict.StopFirst.class)));
    this.budget = budget;
    movesOn = new int[problem.geography().size()];
  }

  /** Counts a changed item's layout in or, with a negative sign, out. */
  void count(Item item, Layout layout, int sign) {
    if (!item.workload().running()) {
      return;
    }
    long leaving = Merit.moved(item, layout);
    moves += sign;
    displaced += sign * leaving;
    preempted += layout.placed() ? 0 : sign;
    dips += Change.dips(item, layout, stopsFirst(item)) ? sign : 0;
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

  boolean stopsFirst(Item item) {
    return stoppingFirst.get(item.index());
  }

  private void touch(int cluster, int sign) {
    oversteps -= movesOn[cluster] > budget.movesPerCluster() ? 1 : 0;
    movesOn[cluster] += sign;
    oversteps += movesOn[cluster] > budget.movesPerCluster() ? 1 : 0;
  }

  /** Whether the budget's counts are kept. */
  boolean affordable() {
    return moves <= budget.moves() && oversteps == 0;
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
