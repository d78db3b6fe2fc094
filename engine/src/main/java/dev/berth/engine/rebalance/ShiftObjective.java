package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import java.util.List;

/** A goal that estimates what shifts would gain. That only orders them: Timefold scores each. */
abstract class ShiftObjective extends GoalObjective {
  ShiftObjective(Fitting fitting, Goal goal, String measure, String obstacle) {
    super(fitting, goal, measure, obstacle);
  }

  /** Those that would leave the cluster with the item; empty if that could not help. */
  List<Item> movers(Item item, int from) {
    List<Item> movers = relocator.movers(working.component(item), from);
    return movers.stream().anyMatch(Item::rigid) ? List.of() : movers;
  }

  /** False if no shift from the one cluster to the other could gain now. */
  boolean mayGain(int from, int to) {
    return true;
  }

  /** {@code fits} is how many times the load would fit the free room of the cluster. */
  abstract void offer(ShiftMoves.Source source, int to, double fits, ShiftMoves.Offers offers);
}
