package dev.berth.engine.problem;

/**
 * One alternative set of clusters, less the denied ones.
 *
 * @param tiers each cluster's overflow tier, or -1 if the term does not have it
 * @param arrivals the term's clusters that a workload may newly go to, ascending
 */
public record Term(String name, byte[] tiers, int[] arrivals) {
  public boolean has(int cluster) {
    return tiers[cluster] >= 0;
  }
}
