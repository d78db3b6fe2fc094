package dev.berth.engine.karmada;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;

/**
 * Feasible clusters in Karmada's order. Most bindings look at only the first few, so it sorts no
 * further than it is read.
 */
final class Ranking extends AbstractList<Feasible> implements RandomAccess {
  /** Past this many, one sort costs less than a pass for each. */
  private static final int FEW = 4;

  private final Feasible[] clusters;
  private int sorted;

  Ranking(List<Feasible> unordered) {
    clusters = unordered.toArray(new Feasible[0]);
  }

  @Override
  public Feasible get(int position) {
    if (position >= sorted && position >= FEW) {
      Arrays.sort(clusters, sorted, clusters.length);
      sorted = clusters.length;
    }
    for (; sorted <= position; sorted++) {
      int best = sorted;
      for (int other = sorted + 1; other < clusters.length; other++) {
        best = clusters[other].compareTo(clusters[best]) < 0 ? other : best;
      }
      Feasible next = clusters[best];
      clusters[best] = clusters[sorted];
      clusters[sorted] = next;
    }
    return clusters[position];
  }

  @Override
  public int size() {
    return clusters.length;
  }
}
