package dev.berth.engine.waves;

import dev.berth.engine.model.WorkloadId;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Moves that run side by side, and after which the fleet is valid. Within a wave, the moves that
 * dip stop first and start last; between the two, all others start and then stop.
 */
public record Wave(List<Move> moves) {
  public Wave {
    moves = List.copyOf(moves);
  }

  /** The moves of all the waves, in order. */
  public static Stream<Move> movesOf(List<Wave> waves) {
    return waves.stream().flatMap(wave -> wave.moves().stream());
  }

  /** Each workload's last move. */
  public static Map<WorkloadId, Move> byWorkload(List<Wave> waves) {
    return movesOf(waves)
        .collect(Collectors.toMap(Move::workload, move -> move, (earlier, later) -> later));
  }
}
