package dev.berth.engine.model;

/** What becomes of the copy on a cluster that a workload leaves. */
public enum PurgeMode {
  /** It stops before any other copy starts. */
  DIRECTLY,
  /** It runs until its replacement is healthy. */
  GRACEFULLY,
  /** It stays until someone ends the eviction task. */
  NEVER
}
