package dev.berth.adapters.loop;

import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.QueuePlace;
import dev.berth.engine.verdict.QueueTurn;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The bindings that wait to start, in the order of the queue. The loop writes; any thread reads.
 */
final class AdmissionQueue {
  /** Its turn by its own priority, which no team's use changes. */
  private record InTeam(String team, QueueTurn turn) {}

  private final Map<WorkloadId, QueueTurn> turns = new HashMap<>();
  private final NavigableMap<QueueTurn, InTeam> inOrder = new ConcurrentSkipListMap<>();
  private volatile Verdict.@Nullable Admission order;

  /** Whether the rules rank by what teams use, so that last priorities are of different times. */
  volatile boolean byTeam;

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
    }
    inOrder.put(turn, inTeam(workload));
  }

  private InTeam inTeam(Workload workload) {
    return new InTeam(workload.team(), QueueTurn.of(workload, workload.priority(), order));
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
    return order == null ? Stream.empty() : inOrder.keySet().stream().map(QueueTurn::id);
  }

  QueuePlace placeOf(Decision decision, @Nullable WorkloadId roomKeptFor) {
    QueueTurn turn = QueueTurn.of(decision.workload(), decision.priority(), order);
    InTeam own = inTeam(decision.workload());
    List<QueueTurn> ahead = new ArrayList<>();
    inOrder.forEach(
        (other, its) -> {
          boolean mate = byTeam && its.team.equals(own.team);
          if ((mate ? its.turn.compareTo(own.turn) : other.compareTo(turn)) < 0) {
            ahead.add(other);
          }
        });
    int length = inOrder.size() + (inOrder.containsKey(turn) ? 0 : 1);
    return QueuePlace.of(turn.id(), ahead, length, roomKeptFor);
  }
}
