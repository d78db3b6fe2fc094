package dev.berth.engine.problem;

import java.util.List;

/**
 * What an item takes of each cluster. Items of equal size share one.
 *
 * @param usual one unit where no override applies
 * @param stated one unit as its binding states it, which is all that Karmada counts
 * @param overridden by cluster; empty if no cluster has an override
 * @param resources those of which it takes some on any cluster
 */
record Sizing(Demand usual, Demand stated, List<Local> overridden, List<Integer> resources) {
  /** One unit on a cluster, and the count that an override sets there. */
  record Local(Demand demand, int replicas) {}
}
