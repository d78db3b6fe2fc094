package dev.berth.engine.plan;

import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.verdict.QueueTurn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a binding stands among those that wait to start.
 *
 * @param position from 1
 * @param behind the few just ahead of it, in the order of the queue
 * @param roomKeptFor another binding for which the service keeps room; null if there is none
 */
public record QueuePlace(
    int position, int length, List<WorkloadId> behind, @Nullable WorkloadId roomKeptFor) {
  private static final int NAMED = 3;

  /** Whether the decision leaves a binding in the queue. */
  public static boolean waits(Decision decision) {
    return decision.status() == Status.PENDING
        && decision.workload().hasPlacement()
        && decision.clusters().isEmpty();
  }

  /** The place behind these, which are in order. The length may be of another moment. */
  public static QueuePlace of(
      WorkloadId id, List<QueueTurn> ahead, int length, @Nullable WorkloadId roomKeptFor) {
    return new QueuePlace(
        ahead.size() + 1,
        Math.max(ahead.size() + 1, length),
        ahead.subList(Math.max(0, ahead.size() - NAMED), ahead.size()).stream()
            .map(QueueTurn::id)
            .toList(),
        id.equals(roomKeptFor) ? null : roomKeptFor);
  }
}
