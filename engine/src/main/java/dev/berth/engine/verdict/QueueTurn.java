package dev.berth.engine.verdict;

import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A binding's place in the order of the queue: by priority, by size where the rules admit by use,
 * and then by age. The lesser goes first.
 */
public record QueueTurn(int priority, long size, Instant created, WorkloadId id)
    implements Comparable<QueueTurn> {
  public static QueueTurn of(Workload workload, int priority, Verdict.@Nullable Admission order) {
    return new QueueTurn(
        priority,
        order == null ? 0 : order.amountOf(workload),
        Objects.requireNonNullElse(workload.created(), Instant.MAX),
        workload.id());
  }

  /** Its turn among those that only age tells apart. */
  public static QueueTurn byAge(Workload workload) {
    return of(workload, 0, null);
  }

  @Override
  public int compareTo(QueueTurn other) {
    if (priority != other.priority || size != other.size) {
      return priority > other.priority || (priority == other.priority && size > other.size)
          ? -1
          : 1;
    }
    int byAge = created.compareTo(other.created);
    return byAge != 0 ? byAge : id.compareTo(other.id);
  }
}
