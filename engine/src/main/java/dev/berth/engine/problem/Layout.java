package dev.berth.engine.problem;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Units of one workload on clusters. The arrays are never changed.
 *
 * @param clusters cluster indexes, ascending
 * @param term the alternative that it uses, or {@link #UNPLACED} for what a workload merely keeps
 * @param seats the nodes of the units that it adds, on clusters whose nodes are known
 */
public record Layout(int[] clusters, int[] units, int term, List<NodeAssignment> seats) {
  public static final int UNPLACED = -1;
  public static final Layout NOWHERE = new Layout(new int[0], new int[0], UNPLACED, List.of());

  /** By identity, which is all that the hot paths ask. {@link #sameAs} compares contents. */
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }

  public static Layout single(int cluster, int units, int term) {
    return new Layout(new int[] {cluster}, new int[] {units}, term, List.of());
  }

  /** From parallel arrays in any order. An entry with negative units is left out. */
  public static Layout of(int[] clusters, int[] units, int term) {
    long[] entries = new long[clusters.length];
    int size = 0;
    for (int i = 0; i < clusters.length; i++) {
      if (units[i] >= 0) {
        entries[size++] = (long) clusters[i] << 32 | units[i];
      }
    }
    Arrays.sort(entries, 0, size);
    Layout layout = new Layout(new int[size], new int[size], term, List.of());
    for (int i = 0; i < size; i++) {
      layout.clusters[i] = (int) (entries[i] >> 32);
      layout.units[i] = (int) entries[i];
    }
    return layout;
  }

  /** Like {@link #of}, but leaves out the clusters that get no replica. */
  public static Layout divided(int[] clusters, int[] replicas, int term) {
    int[] units = replicas.clone();
    for (int i = 0; i < units.length; i++) {
      units[i] = units[i] == 0 ? -1 : units[i];
    }
    return of(clusters, units, term);
  }

  public static Layout duplicated(int[] clusters, int unitsEach, int term) {
    int[] units = new int[clusters.length];
    Arrays.fill(units, unitsEach);
    return of(clusters, units, term);
  }

  public boolean placed() {
    return term != UNPLACED;
  }

  public int size() {
    return clusters.length;
  }

  public boolean has(int cluster) {
    return clusters.length > 0 && Arrays.binarySearch(clusters, cluster) >= 0;
  }

  public int unitsOn(int cluster) {
    int at = clusters.length == 0 ? -1 : Arrays.binarySearch(clusters, cluster);
    return at < 0 ? 0 : units[at];
  }

  public long total() {
    long sum = 0;
    for (int count : units) {
      sum += count;
    }
    return sum;
  }

  public Layout under(int otherTerm) {
    return new Layout(clusters, units, otherTerm, seats);
  }

  public Layout seated(List<NodeAssignment> newSeats) {
    return new Layout(clusters, units, term, newSeats);
  }

  /** Whether both give each cluster the same units, under the same term. */
  public boolean sameAs(Layout other) {
    return term == other.term
        && Arrays.equals(clusters, other.clusters)
        && Arrays.equals(units, other.units);
  }

  @Override
  public String toString() {
    return Arrays.toString(clusters) + "x" + Arrays.toString(units) + (placed() ? "" : " unplaced");
  }
}
