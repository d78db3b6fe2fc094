package dev.berth.engine.rebalance;

import dev.berth.engine.plan.Cost;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The least cost that a search has met for each number of moves. */
final class SavingCurve {
  private static final int MOST_POINTS = 24;

  private final SortedMap<Integer, Double> costs = new TreeMap<>();

  void add(int moves, double cost) {
    costs.merge(moves, cost, Math::min);
  }

  /**
   * Of this search and another: some points at which more moves save more, with the one for {@code
   * planned}.
   */
  List<Cost.Point> with(SavingCurve other, int planned) {
    other.costs.forEach(this::add);
    List<Cost.Point> falling = new ArrayList<>();
    costs.forEach(
        (moves, cost) -> {
          if (falling.isEmpty() || cost < falling.get(falling.size() - 1).cost()) {
            falling.add(new Cost.Point(moves, cost));
          }
        });
    int stride = falling.size() / MOST_POINTS + 1;
    return IntStream.range(0, falling.size())
        .filter(
            at ->
                at % stride == 0 || at == falling.size() - 1 || falling.get(at).moves() == planned)
        .mapToObj(falling::get)
        .toList();
  }
}
