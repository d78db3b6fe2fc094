package dev.berth.adapters.loop;

import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.QueuePlace;
import dev.berth.engine.verdict.QueueTurn;
import dev.berth.engine.verdict.Verdict;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The bindings that wait to start, in the order of the queue. The loop writes; any thread reads.
 */
final class AdmissionQueue {
  private final Map<WorkloadId, QueueTurn> turns = new HashMap<>();
  private final NavigableSet<QueueTurn> inOrder = new ConcurrentSkipListSet<>();
  private volatile Verdict.@Nullable Admission order;

  void put(FleetState.Entry entry) {
    Decision decision = entry.decision();
    Workload workload = entry.workload();
    if (decision == null || !QueuePlace.waits(decision)) {
      remove(workload.id());
      return;
    }
    QueueTurn turn = QueueTurn.of(workload, decision.priority(), order);
    if (!turn.equals(turns.get(workload.id()))) {
      remove(workload.id());
      turns.put(workload.id(), turn);
      inOrder.add(turn);
    }
  }

  void remove(WorkloadId id) {
    QueueTurn turn = turns.remove(id);
    if (turn != null) {
      inOrder.remove(turn);
    }
  }

  /** Takes the rules' order of admission, and sorts the entries again if it is a new one. */
  void admitIn(Verdict.@Nullable Admission other, Collection<FleetState.Entry> entries) {
    if (!Objects.equals(order, other)) {
      order = other;
      entries.forEach(this::put);
    }
  }

  boolean byAge() {
    Verdict.Admission known = order;
    return known != null && known.byAge();
  }

  /** Empty unless the rules set an order of admission. */
  Stream<WorkloadId> inOrderOfAdmission() {
    return order == null ? Stream.empty() : inOrder.stream().map(QueueTurn::id);
  }

  QueuePlace placeOf(Decision decision, @Nullable WorkloadId roomKeptFor) {
    return QueuePlace.of(
        QueueTurn.of(decision.workload(), decision.priority(), order), inOrder, roomKeptFor);
  }
}
