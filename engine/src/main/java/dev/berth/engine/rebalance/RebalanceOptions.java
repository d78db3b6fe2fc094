package dev.berth.engine.rebalance;

import java.util.List;

/**
 * What a rebalance is asked for.
 *
 * @param goals most important first: no goal is served at the cost of an earlier one
 */
public record RebalanceOptions(List<Goal> goals, Budget budget, Cooldown cooldown) {
  public RebalanceOptions {
    goals = goals.stream().distinct().toList();
  }

  public RebalanceOptions(List<Goal> goals, Budget budget) {
    this(goals, budget, Cooldown.NONE);
  }

  /** Of each goal of that kind. */
  List<String> arguments(Goal.Kind kind) {
    return goals.stream().filter(goal -> goal.kind() == kind).map(Goal::argument).toList();
  }

  boolean has(Goal.Kind kind) {
    return !arguments(kind).isEmpty();
  }
}
