package dev.berth.engine.objective;

/** The order of the objectives. Each decides only between plans that tie on all above it. */
public enum Level {
  /** Bindings placed, priority by priority. */
  PLACED,
  /** A rebalance's goal, or what steers a round that places more. */
  GOAL,
  /** The older bindings. */
  AGE,
  /** Complete fan-outs and replica counts. */
  COMPLETENESS,
  /** Real room before autoscaler headroom. */
  GROWTH,
  /** Earlier affinity terms and overflow tiers. */
  ALTERNATIVE,
  /** Bindings that lose their progress. */
  RESTARTS,
  /** Bindings that stop first only because their moves form a ring. */
  FORCED_DIPS,
  /** Running bindings changed. */
  MOVES,
  /** Bindings that run short in whatever order they move. */
  DIPS,
  /** Running replicas that leave their cluster. */
  DISPLACED,
  /** The rules' preferences. */
  PREFERENCE,
  /** Nearness to Karmada's answer or, in a rebalance, to the plan so far. */
  NEARNESS
}
