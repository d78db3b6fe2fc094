package dev.berth.engine.rebalance;

import dev.berth.engine.follow.Services;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Puts the moves of Services that follow their pods among an operation's waves. */
public final class ServiceMoves {
  private ServiceMoves() {}

  /** Each moves with the first of its pods, in place of any move that it had. */
  public static List<Wave> among(List<Wave> waves, Collection<Services.Correction> corrections) {
    if (corrections.isEmpty()) {
      return waves;
    }
    Set<WorkloadId> corrected =
        corrections.stream()
            .map(each -> each.decision().workload().id())
            .collect(Collectors.toSet());
    Map<WorkloadId, Integer> positions = new HashMap<>();
    SortedMap<Integer, List<Move>> moves = new TreeMap<>();
    for (int position = 0; position < waves.size(); position++) {
      for (Move move : waves.get(position).moves()) {
        positions.putIfAbsent(move.workload(), position);
        if (!corrected.contains(move.workload())) {
          moves.computeIfAbsent(position, first -> new ArrayList<>()).add(move);
        }
      }
    }
    for (Services.Correction each : corrections) {
      Decision decision = each.decision();
      if (decision.changed()) {
        int position =
            each.pods().stream()
                .map(positions::get)
                .filter(Objects::nonNull)
                .min(Integer::compare)
                .orElse(0);
        moves
            .computeIfAbsent(position, first -> new ArrayList<>())
            .add(
                new Move(
                    decision.workload().id(),
                    decision.workload().clusters(),
                    decision.clusters(),
                    false,
                    each.reason().text()));
      }
    }
    return moves.values().stream()
        .map(own -> new Wave(own.stream().sorted(Comparator.comparing(Move::workload)).toList()))
        .toList();
  }
}
