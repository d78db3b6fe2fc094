package dev.berth.engine.cost;

/** What the plans that a relaxation ranges over may do with a binding. */
public enum Freedom {
  /** Nothing. */
  FIXED,
  /** Leave it as it runs, or move it at a cost to the budget. */
  SETTLED,
  /** Give it any layout. */
  PLACED,
  /** The same, or leave it pending, as long as enough are placed in all. */
  OPTIONAL
}
