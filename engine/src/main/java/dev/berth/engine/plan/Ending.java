package dev.berth.engine.plan;

/** Why the search stopped. */
public enum Ending {
  /** It ran to its own end, so the same input, rules and seed give the same plan. */
  COMPLETE,
  /** The time limit cut it short. */
  TIME_LIMIT,
  /** The caller asked it to stop. */
  INTERRUPTED
}
