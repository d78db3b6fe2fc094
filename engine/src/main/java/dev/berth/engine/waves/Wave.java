package dev.berth.engine.waves;

import java.util.List;

/**
 * Moves that run side by side, and after which the fleet is valid. Within a wave, the moves that
 * dip stop first and start last; between the two, all others start and then stop.
 */
public record Wave(List<Move> moves) {
  public Wave {
    moves = List.copyOf(moves);
  }
}
