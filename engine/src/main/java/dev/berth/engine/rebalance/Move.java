package dev.berth.engine.rebalance;

import dev.berth.engine.model.Share;
import dev.berth.engine.model.WorkloadId;
import java.util.List;

/**
 * One binding's change in one wave.
 *
 * @param from its clusters before the wave; empty if it runs nowhere
 * @param to its clusters after the wave; empty if it is preempted
 * @param dip whether it stops before it starts again, and so runs short for a while
 * @param reason why it changes, in a few words
 */
public record Move(
    WorkloadId workload, List<Share> from, List<Share> to, boolean dip, String reason) {
  public Move {
    from = List.copyOf(from);
    to = List.copyOf(to);
  }

  /** Whether it changes a running binding, which is what a budget counts. */
  public boolean disturbs() {
    return !from.isEmpty();
  }
}
