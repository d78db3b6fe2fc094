package dev.berth.engine.problem;

import dev.berth.engine.model.NodeClaim;
import java.util.Arrays;

/**
 * What one pod takes of a node, its pod slot included, and which nodes it accepts.
 *
 * @param exclusive whether a node takes only one of a workload's pods of this shape
 * @param insistent whether Karmada places it without asking what the resource models hold
 */
public record PodShape(
    int id,
    int[] resources,
    long[] amounts,
    NodeClaim claim,
    boolean exclusive,
    boolean insistent) {
  /** How many of one workload's pods fit the node whose room starts at the offset. */
  long fit(long[] offers, int offset) {
    long fit = exclusive ? 1 : Integer.MAX_VALUE;
    for (int k = 0; k < resources.length; k++) {
      long offer = offers[offset + resources[k]];
      if (offer < amounts[k]) {
        return 0;
      }
      fit = Math.min(fit, offer / amounts[k]);
    }
    return fit;
  }

  long amountOf(int resource) {
    int k = Arrays.binarySearch(resources, resource);
    return k < 0 ? 0 : amounts[k];
  }

  /** The same pod, for a place that stands for any number of nodes. */
  PodShape shared() {
    return exclusive ? new PodShape(id, resources, amounts, claim, false, insistent) : this;
  }
}
