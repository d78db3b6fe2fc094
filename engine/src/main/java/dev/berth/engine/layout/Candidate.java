package dev.berth.engine.layout;

import java.util.List;
import java.util.function.ToIntFunction;

/**
 * A cluster that a layout may use.
 *
 * @param room how many units fit, those that it runs there included
 * @param free the same, leaving aside the caps on its use
 * @param floor the fewest units that it must get; above 0, the cluster must be used
 * @param cap the most that it may get
 * @param weight its fixed weight, where that counts
 * @param cost lower is better, between clusters that are otherwise alike
 */
record Candidate(
    int cluster,
    int tier,
    boolean resident,
    int held,
    long room,
    long free,
    int floor,
    int cap,
    long weight,
    double cost) {
  Candidate within(int newFloor, int newCap) {
    return new Candidate(cluster, tier, resident, held, room, free, newFloor, newCap, weight, cost);
  }

  static int[] clusters(List<Candidate> candidates) {
    return ints(candidates, Candidate::cluster);
  }

  static int[] ints(List<Candidate> candidates, ToIntFunction<Candidate> field) {
    int[] values = new int[candidates.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = field.applyAsInt(candidates.get(i));
    }
    return values;
  }

  static long sum(List<Candidate> candidates, ToIntFunction<Candidate> field) {
    long sum = 0;
    for (Candidate candidate : candidates) {
      sum += field.applyAsInt(candidate);
    }
    return sum;
  }
}
