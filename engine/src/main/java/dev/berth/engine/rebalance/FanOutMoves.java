package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.search.MoveFactory;
import java.util.Arrays;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** A fan-out that got a new layout takes the room that later moves freed. */
final class FanOutMoves {
  private final RebalancePlan working;
  private final LongSupplier skipped;
  private boolean budgetLimited;

  FanOutMoves(RebalancePlan working) {
    this.working = working;
    skipped = working.track((item, layout) -> item.fanOut() ? -layout.size() : 0);
  }

  void run(Rounds rounds) {
    budgetLimited = false;
    rounds.finish(
        skipped,
        MoveFactory.whileTaken(
            working,
            () -> MoveFactory.each(working.problem()::movable, item -> extensions(item, rounds))));
  }

  /** Whether a fan-out skips a cluster with room, because the budget has no move left for it. */
  boolean budgetLimited() {
    return budgetLimited;
  }

  private MoveFactory extensions(Item item, Rounds rounds) {
    return item.fanOut() && working.layout(item).placed()
        ? MoveFactory.each(
            () -> Arrays.stream(item.eligible(working.layout(item).term())).boxed().toList(),
            cluster ->
                MoveFactory.of(
                    () -> !working.layout(item).has(cluster) && extend(item, cluster, rounds)))
        : MoveFactory.NONE;
  }

  private boolean extend(Item item, int cluster, Rounds rounds) {
    Layout was = working.lift(item);
    int[] clusters =
        IntStream.concat(Arrays.stream(was.clusters()), IntStream.of(cluster)).toArray();
    Layout wider =
        working.ledger().validate(item, Layout.duplicated(clusters, item.units(), was.term()));
    if (wider != null) {
      working.land(item, wider, working.booking(item).reason());
      budgetLimited |= !rounds.allow();
    }
    return wider != null;
  }
}
