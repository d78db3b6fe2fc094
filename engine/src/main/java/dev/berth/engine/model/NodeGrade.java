package dev.berth.engine.model;

/**
 * A grade of a cluster's resource models: {@code count} nodes with at least {@code offer} free.
 *
 * @param spare each node's share of what the cluster has free beyond the minimums of all grades
 */
public record NodeGrade(int grade, Resources offer, int count, Resources spare) {
  /** Karmada's models assume this many free pod slots on each node. */
  public static final int PODS_PER_NODE = 110;

  /** The grade of the nodes that Karmada did not count. */
  public static final int UNCOUNTED = -1;

  public NodeGrade(int grade, Resources offer, int count) {
    this(grade, offer, count, Resources.NONE);
  }

  /** What each node is taken to have free. */
  public Resources estimate() {
    return offer.plus(spare);
  }
}
