package dev.berth.engine.waves;

import dev.berth.engine.follow.Followers;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Times the moves of Services, and of the objects that pods name, by those of their pods. */
public final class FollowerMoves {
  private FollowerMoves() {}

  /**
   * As many waves as before, of which some may now be empty. A Service that gains a cluster moves
   * with the first of its pods, and one that only loses some with the last. An object that pods
   * name waits one wave more, if there is one, since their old copies still read it.
   */
  public static List<Wave> timed(List<Wave> waves, Collection<Followers.Follower> followers) {
    if (followers.isEmpty()) {
      return waves;
    }
    Set<WorkloadId> services =
        followers.stream().map(each -> each.decision().workload().id()).collect(Collectors.toSet());
    Map<WorkloadId, List<Integer>> positions = new HashMap<>();
    Map<WorkloadId, Move> planned = new HashMap<>();
    List<List<Move>> moves = new ArrayList<>();
    for (Wave wave : waves.isEmpty() ? List.of(new Wave(List.of())) : waves) {
      for (Move move : wave.moves()) {
        positions.computeIfAbsent(move.workload(), first -> new ArrayList<>()).add(moves.size());
        planned.put(move.workload(), move);
      }
      moves.add(
          new ArrayList<>(
              wave.moves().stream().filter(move -> !services.contains(move.workload())).toList()));
    }
    for (Followers.Follower each : followers) {
      Decision decision = each.decision();
      Workload service = decision.workload();
      if (decision.changed()) {
        IntStream ofPods =
            each.link().pods().stream()
                .flatMap(pods -> positions.getOrDefault(pods.id(), List.of()).stream())
                .mapToInt(Integer::intValue);
        int later = each.link().selects() ? 0 : 1;
        int position =
            (service.clusters().containsAll(decision.clusters())
                    ? ofPods.map(wave -> Math.min(wave + later, moves.size() - 1)).max()
                    : ofPods.min())
                .orElse(positions.getOrDefault(service.id(), List.of(0)).get(0));
        Move own = planned.get(service.id());
        moves
            .get(position)
            .add(
                own != null && own.to().equals(decision.clusters())
                    ? own
                    : new Move(
                        service.id(),
                        service.clusters(),
                        decision.clusters(),
                        false,
                        each.link().reason().text()));
      }
    }
    return moves.stream()
        .map(own -> new Wave(own.stream().sorted(Comparator.comparing(Move::workload)).toList()))
        .toList();
  }

  /** The same, less the empty waves. */
  public static List<Wave> among(List<Wave> waves, Collection<Followers.Follower> followers) {
    List<Wave> spare = new ArrayList<>(waves);
    spare.add(new Wave(List.of()));
    return timed(spare, followers).stream().filter(wave -> !wave.moves().isEmpty()).toList();
  }
}
