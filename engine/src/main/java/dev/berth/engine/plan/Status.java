package dev.berth.engine.plan;

/** What a plan does with a binding. */
public enum Status {
  /** It gets a new, valid layout. */
  PLACED,
  /** It stays on the clusters that it has. */
  KEPT,
  /** It runs, but not on every cluster or with every replica that it wants. */
  PARTIAL,
  /** There is no valid layout for it. It keeps whatever clusters it has. */
  PENDING,
  /** A rule holds it as it is. */
  SUSPENDED
}
