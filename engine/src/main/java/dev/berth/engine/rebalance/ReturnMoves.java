package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import dev.berth.engine.search.MoveFactory;
import java.util.List;

/** Takes back the moves that no goal needs any more, and swaps victims for smaller ones. */
final class ReturnMoves {
  private static final EjectionChains.Style UNCHAINED = new EjectionChains.Style(-0.05, 0, false);

  private ReturnMoves() {}

  static MoveFactory of(Fitting fitting, Rounds rounds) {
    RebalancePlan working = fitting.working();
    return MoveFactory.each(
        () ->
            working.byComponent(
                working.changed().stream().filter(item -> !working.undecided(item))),
        items ->
            MoveFactory.of(
                () ->
                    items.stream().allMatch(working::changed)
                        && draft(working, fitting, items)
                        && rounds.allow()));
  }

  private static boolean draft(RebalancePlan working, Fitting fitting, List<Item> items) {
    boolean madeRoom =
        items.stream().allMatch(item -> working.madeRoom(item) && working.layout(item).placed());
    // Whoever moves in its place counts towards the same budget.
    working.improving(items.stream().anyMatch(item -> working.booking(item).improving()));
    boolean back =
        fitting.sendHome(items, madeRoom)
            && working.withoutRestarts(
                () -> fitting.ejectionChains().makeRoomFor(items, UNCHAINED));
    working.improving(false);
    return back;
  }
}
