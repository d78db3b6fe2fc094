package dev.berth.engine.plan;

import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.verdict.QueueTurn;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.NavigableSet;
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

  /** The place that the turn has in the queue, or would have. The queue may change meanwhile. */
  public static QueuePlace of(
      QueueTurn turn, NavigableSet<QueueTurn> queue, @Nullable WorkloadId roomKeptFor) {
    Deque<WorkloadId> behind = new ArrayDeque<>();
    int ahead = 0;
    for (QueueTurn each : queue.headSet(turn)) {
      behind.addLast(each.id());
      if (++ahead > NAMED) {
        behind.removeFirst();
      }
    }
    int length = Math.max(ahead + 1, queue.size() + (queue.contains(turn) ? 0 : 1));
    return new QueuePlace(
        ahead + 1, length, List.copyOf(behind), turn.id().equals(roomKeptFor) ? null : roomKeptFor);
  }
}
