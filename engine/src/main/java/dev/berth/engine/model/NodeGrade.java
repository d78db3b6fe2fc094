package dev.berth.engine.model;

/** A grade of a cluster's resource models: {@code count} nodes with at least {@code offer} free. */
public record NodeGrade(int grade, Resources offer, int count) {
  /** Karmada's models assume this many free pod slots on each node. */
  public static final int PODS_PER_NODE = 110;
}
