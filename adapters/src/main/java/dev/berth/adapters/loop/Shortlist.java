package dev.berth.adapters.loop;

import dev.berth.engine.incremental.Excerpt;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.QueueTurn;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Of the teams' waiting bindings that need the same room, only the first few in rank are planned.
 * If one of those finds none, the others would not either.
 */
final class Shortlist {
  static final Shortlist NONE = new Shortlist(List.of());

  private static final int AT_FIRST = 2;
  private static final int GROWTH = 4;

  /** For each shape, in the order of their turns. */
  private final List<List<WorkloadId>> ranked;

  private Shortlist(List<List<WorkloadId>> ranked) {
    this.ranked = ranked;
  }

  /** All of a team that may preempt are planned, since any of them may turn out to be the one. */
  static Shortlist of(Excerpt excerpt, Map<WorkloadId, Object> shapes) {
    Rulings rulings = excerpt.rulings();
    List<Workload> workloads = excerpt.fleet().workloads();
    Set<String> claiming =
        workloads.stream()
            .filter(each -> Prevailing.first(rulings.on(each), Verdict.Preempt.class) != null)
            .map(Workload::team)
            .collect(Collectors.toSet());
    Verdict.Admission order = Prevailing.admission(rulings);
    Map<Object, List<QueueTurn>> turns = new HashMap<>();
    for (Workload each : workloads) {
      Object shape = shapes.get(each.id());
      if (shape != null && !claiming.contains(each.team())) {
        turns
            .computeIfAbsent(shape, first -> new ArrayList<>())
            .add(QueueTurn.of(each, Prevailing.priority(rulings.binding(each)), order));
      }
    }
    return new Shortlist(
        turns.values().stream()
            .map(same -> same.stream().sorted().map(QueueTurn::id).toList())
            .toList());
  }

  /** Those that need not be planned at first. */
  List<WorkloadId> deferred() {
    return ranked.stream().flatMap(same -> same.stream().skip(AT_FIRST)).toList();
  }

  /** The next of each shape of which all that were planned have found room. */
  List<WorkloadId> behind(List<Decision> planned) {
    Map<WorkloadId, Boolean> placed = new HashMap<>();
    planned.forEach(each -> placed.put(each.workload().id(), each.changed()));
    List<WorkloadId> next = new ArrayList<>();
    for (List<WorkloadId> same : ranked) {
      List<WorkloadId> tried = same.stream().takeWhile(placed::containsKey).toList();
      if (tried.stream().allMatch(placed::get)) {
        same.stream().limit((long) GROWTH * tried.size()).forEach(next::add);
      }
    }
    return next;
  }
}
