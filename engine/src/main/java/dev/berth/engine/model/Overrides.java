package dev.berth.engine.model;

import org.jspecify.annotations.Nullable;

/** The override policies that change a workload's size. Equal ones give equal sizes. */
public interface Overrides {
  /** Null where none of them applies. */
  @Nullable LocalSize on(Cluster cluster);
}
