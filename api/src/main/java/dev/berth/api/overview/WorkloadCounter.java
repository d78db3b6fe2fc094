package dev.berth.api.overview;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.engine.plan.Decision;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts workloads by state, and those that wait by cause. */
final class WorkloadCounter {
  private static final int MOST_CAUSES = 20;

  record StateCounts(int placed, int adrift, int partial, int pending, int suspended) {}

  record CauseCount(@JsonUnwrapped WaitCause cause, int workloads) {}

  record WaitCause(String cause, String rule) {}

  private final Map<WorkloadState, Integer> byState = new EnumMap<>(WorkloadState.class);
  private final Map<WaitCause, Integer> byCause = new HashMap<>();

  void add(Decision decision) {
    WorkloadState state = WorkloadState.of(decision);
    byState.merge(state, 1, Integer::sum);
    if (state == WorkloadState.PENDING || state == WorkloadState.PARTIAL) {
      byCause.merge(new WaitCause(decision.cause(), decision.rule()), 1, Integer::sum);
    }
  }

  StateCounts states() {
    return new StateCounts(
        count(WorkloadState.PLACED),
        count(WorkloadState.ADRIFT),
        count(WorkloadState.PARTIAL),
        count(WorkloadState.PENDING),
        count(WorkloadState.SUSPENDED));
  }

  private int count(WorkloadState state) {
    return byState.getOrDefault(state, 0);
  }

  /** The commonest, first. */
  List<CauseCount> causes() {
    return byCause.entrySet().stream()
        .map(each -> new CauseCount(each.getKey(), each.getValue()))
        .sorted(
            Comparator.comparingInt(CauseCount::workloads)
                .reversed()
                .thenComparing(each -> each.cause.cause)
                .thenComparing(each -> each.cause.rule))
        .limit(MOST_CAUSES)
        .toList();
  }
}
