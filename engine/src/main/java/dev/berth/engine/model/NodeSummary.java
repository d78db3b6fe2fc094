package dev.berth.engine.model;

/** How many nodes a cluster reports, and how many of them are ready. */
public record NodeSummary(int total, int ready) {
  public static final NodeSummary UNKNOWN = new NodeSummary(0, 0);

  public boolean known() {
    return total > 0;
  }

  public int unready() {
    return Math.max(0, total - ready);
  }
}
