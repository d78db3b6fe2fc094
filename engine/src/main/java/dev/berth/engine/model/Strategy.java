package dev.berth.engine.model;

/** How replicas are laid over clusters. */
public enum Strategy {
  /** Every chosen cluster runs all the replicas. */
  DUPLICATED,
  /** Divided by fixed weights, or evenly without any. */
  WEIGHTED,
  /** Divided in proportion to the clusters' free room. */
  DYNAMIC,
  /** Divided over as few clusters as have the room. */
  AGGREGATED
}
