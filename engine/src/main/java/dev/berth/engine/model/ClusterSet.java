package dev.berth.engine.model;

/** Some of a fleet's clusters. A {@link Cluster} is the set of itself. */
@FunctionalInterface
public interface ClusterSet {
  boolean matches(Cluster cluster);

  /** What the set needs and what the cluster has instead, for a cluster that does not match. */
  default String mismatch(Cluster cluster) {
    return "not one of its clusters";
  }
}
