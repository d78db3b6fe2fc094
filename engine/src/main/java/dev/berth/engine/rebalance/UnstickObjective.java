package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.StuckReplicas;
import dev.berth.engine.search.MoveFactory;
import java.util.List;
import java.util.function.LongSupplier;

/** Moves replicas that cannot start to free room, and leaves those that run where it can. */
final class UnstickObjective extends ShiftObjective {
  private final LongSupplier cost;

  UnstickObjective(Fitting fitting, Goal goal) {
    super(
        fitting,
        goal,
        "replicas that cannot start",
        "no other cluster has room for them, or its policy fixes each cluster's count");
    cost = working.track(this::stuck);
  }

  private long stuck(Item item, Layout layout) {
    return working.stuck(item).stream().mapToLong(replicas -> replicas.under(layout)).sum();
  }

  @Override
  double figure() {
    return (double)
        remaining(false).stream().mapToLong(item -> stuck(item, working.layout(item))).sum();
  }

  @Override
  long cost() {
    return cost.getAsLong();
  }

  @Override
  List<Item> remaining(boolean limited) {
    return working.problem().items().stream()
        .filter(item -> stuck(item, working.layout(item)) > 0)
        .toList();
  }

  @Override
  void pursue(Rounds rounds) {
    rounds.descend(cost, new ShiftMoves(this));
    rounds.descend(
        cost, MoveFactory.each(() -> remaining(false), item -> MoveFactory.of(() -> relay(item))));
  }

  @Override
  List<Item> movers(Item item, int from) {
    return item.divided() && working.layout(item).unitsOn(from) > ceiling(item, from)
        ? List.of(item)
        : List.of();
  }

  /** As many as the cluster takes. All gain alike, so that a higher priority has the first pick. */
  @Override
  void offer(ShiftMoves.Source source, int to, double fits, ShiftMoves.Offers offers) {
    Item item = source.movers().get(0);
    int there = working.layout(item).unitsOn(to);
    if (ceiling(item, to) == Integer.MAX_VALUE) {
      offers.add(
          all ->
              (int)
                  Math.max(
                      0,
                      Math.min(
                          all - ceiling(item, source.from()),
                          Math.min(relocator.room(item, to), item.ceiling(to)) - there)),
          1);
    }
  }

  /** Where they cannot go alone, as under a spread's maximum, or only to a later term or tier. */
  private boolean relay(Item item) {
    // A fan-out is already wherever it can be.
    if (!working.mobile(item) || item.fanOut()) {
      return false;
    }
    Layout was = working.lift(item);
    Layout layout =
        relocator.nearest(item, Relocator.Latitude.ANY, cluster -> ceiling(item, cluster));
    if (layout == null || !Relocator.Latitude.AS_GOOD.accepts(item, was, layout)) {
      return false;
    }
    working.land(item, layout, goal);
    return stuck(item, layout) < stuck(item, was);
  }

  /** The most replicas that would start on the cluster. */
  private int ceiling(Item item, int cluster) {
    return working.stuck(item).stream()
        .filter(replicas -> replicas.cluster() == cluster)
        .mapToInt(StuckReplicas::startable)
        .findFirst()
        .orElse(Integer.MAX_VALUE);
  }
}
