package dev.berth.engine.rebalance;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Which of some numbered bindings are on each cluster, for drawing one at random. */
final class Residents {
  private final int[][] byCluster;
  private final int[] counts;
  private final int[] positions;

  Residents(int[] clusterOf, int clusters) {
    byCluster = new int[clusters][4];
    counts = new int[clusters];
    positions = new int[clusterOf.length];
    IntStream.range(0, clusterOf.length).forEach(binding -> add(binding, clusterOf[binding]));
  }

  int clusters() {
    return counts.length;
  }

  /** The cluster must have one. */
  int draw(int cluster, SplittableRandom random) {
    return byCluster[cluster][random.nextInt(counts[cluster])];
  }

  void move(int binding, int from, int to) {
    int last = byCluster[from][--counts[from]];
    byCluster[from][positions[binding]] = last;
    positions[last] = positions[binding];
    add(binding, to);
  }

  private void add(int binding, int cluster) {
    if (counts[cluster] == byCluster[cluster].length) {
      byCluster[cluster] = Arrays.copyOf(byCluster[cluster], 2 * counts[cluster]);
    }
    positions[binding] = counts[cluster]++;
    byCluster[cluster][positions[binding]] = binding;
  }
}
