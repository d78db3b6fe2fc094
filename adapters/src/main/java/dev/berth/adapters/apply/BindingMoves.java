package dev.berth.adapters.apply;

import dev.berth.engine.model.Share;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One binding's moves, in the order of their waves. Only a migration has several. */
record BindingMoves(List<Move> moves) {
  enum Stage {
    AHEAD,
    /** Begun, and in need of a second write. */
    HELD,
    /** Written, though its new copies may not be healthy yet. */
    MADE,
    /** Nothing is left to write or to wait for. */
    BEHIND
  }

  static Map<WorkloadId, BindingMoves> of(List<Wave> waves) {
    return waves.stream()
        .flatMap(wave -> wave.moves().stream())
        .collect(
            Collectors.groupingBy(
                Move::workload,
                Collectors.collectingAndThen(Collectors.toList(), BindingMoves::new)));
  }

  /** Where a binding stands with one of the moves; empty if it is nowhere on this journey. */
  Optional<Stage> stage(Move move, LiveBinding live) {
    int index = moves.indexOf(move);
    return position(live)
        .map(at -> index < at.index ? Stage.BEHIND : index > at.index ? Stage.AHEAD : at.stage);
  }

  private record Position(int index, Stage stage) {}

  private Optional<Position> position(LiveBinding live) {
    List<Share> now = live.clusters();
    return last(shift -> live.marked(shift, true), Stage.HELD)
        // This plan undoes one that halted in the middle of the move.
        .or(() -> last(shift -> live.marked(shift.reversed(), true), Stage.AHEAD))
        .or(() -> last(shift -> shift.reachedBy(now) && live.marked(shift, false), Stage.MADE))
        .or(() -> last(shift -> shift.reachedBy(now), Stage.BEHIND))
        .or(() -> atStart(live) ? Optional.of(new Position(0, Stage.AHEAD)) : Optional.empty())
        // It has been scaled or moved again since.
        .or(() -> last(shift -> live.marked(shift, false), Stage.MADE))
        // A scheduler has placed what was pending.
        .or(() -> last(shift -> shift.from().isEmpty(), Stage.BEHIND));
  }

  /** Karmada's controllers may have done the evicting already. */
  private boolean atStart(LiveBinding live) {
    LayoutDifference first = LayoutDifference.of(moves.get(0));
    List<String> gone = first.left().stream().filter(live.evictedFrom()::contains).toList();
    return new LayoutDifference(
            LayoutDifference.without(first.from(), gone),
            LayoutDifference.without(live.clusters(), gone))
        .none();
  }

  private Optional<Position> last(Predicate<LayoutDifference> test, Stage stage) {
    return IntStream.iterate(moves.size() - 1, index -> index >= 0, index -> index - 1)
        .filter(index -> test.test(LayoutDifference.of(moves.get(index))))
        .mapToObj(index -> new Position(index, stage))
        .findFirst();
  }

  /** From before the first move to after the last. */
  LayoutDifference whole() {
    return new LayoutDifference(moves.get(0).from(), moves.get(moves.size() - 1).to());
  }
}
