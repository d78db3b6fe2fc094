package dev.berth.engine.rebalance;

import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.StuckReplicas;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Moves replicas that cannot start to free room, and leaves those that run where it can. */
final class UnstickObjective implements Objective {
  private final WorkingPlan working;
  private final Relocator relocator;
  private final String goal;
  private final IncrementalSum tally;

  UnstickObjective(WorkingPlan working, Relocator relocator, Goal goal) {
    this.working = working;
    this.relocator = relocator;
    this.goal = goal.toString();
    tally = IncrementalSum.on(working, this::stuck);
  }

  private long stuck(Item item, Layout layout) {
    return working.stuck(item).stream().mapToLong(replicas -> replicas.under(layout)).sum();
  }

  @Override
  public String measure() {
    return "replicas that cannot start";
  }

  @Override
  public double figure() {
    return cost();
  }

  @Override
  public double cost() {
    return (double) tally.sum();
  }

  @Override
  public List<Item> remaining(boolean limited) {
    return working.problem().items().stream()
        .filter(item -> stuck(item, working.layout(item)) > 0)
        .toList();
  }

  @Override
  public String obstacle() {
    return "no other cluster has room for them, or its policy fixes each cluster's count";
  }

  @Override
  public void pursue(MoveAcceptor acceptor) {
    for (Item item : working.problem().movable()) {
      // A fan-out is already wherever it can be.
      if (working.stuck(item).isEmpty()
          || !working.mobile(item)
          || item.fanOut()
          || acceptor.stop()) {
        continue;
      }
      if (item.divided()) {
        working.stuck(item).forEach(replicas -> shift(item, replicas, acceptor));
      }
      if (stuck(item, working.layout(item)) > 0) {
        relay(item, acceptor);
      }
    }
  }

  /** To the roomiest clusters first, and as many as they take. */
  private void shift(Item item, StuckReplicas replicas, MoveAcceptor acceptor) {
    List<Integer> targets =
        IntStream.range(0, working.problem().clusterIndex().size())
            .filter(cluster -> item.mayUse(cluster) && ceiling(item, cluster) == Integer.MAX_VALUE)
            .boxed()
            .sorted(
                Comparator.comparingDouble((Integer cluster) -> relocator.dislike(item, cluster))
                    .thenComparingLong(
                        cluster -> -working.ledger().totalsRoom(item, cluster, true)))
            .toList();
    for (int target : targets) {
      if (replicas.under(working.layout(item)) == 0) {
        return;
      }
      MoveAcceptor.Trial trial = acceptor.begin();
      Layout was = working.lift(item);
      long room =
          Math.min(relocator.room(item, target), item.ceiling(target)) - was.unitsOn(target);
      working.undo(trial.mark());
      int amount = (int) Math.min(room, replicas.under(was));
      acceptor.settle(
          trial,
          amount > 0
              && relocator.shift(List.of(item), replicas.cluster(), target, units -> amount, goal));
    }
  }

  /** Where they cannot go alone, as under a spread's maximum, or only to a later term or tier. */
  private void relay(Item item, MoveAcceptor acceptor) {
    MoveAcceptor.Trial trial = acceptor.begin();
    Layout was = working.lift(item);
    LayoutRequest request =
        new LayoutRequest(
            cluster -> Math.min(relocator.room(item, cluster), ceiling(item, cluster)),
            cluster -> relocator.dislike(item, cluster),
            true,
            LayoutRequest.Check.LEDGER,
            LayoutRequest.QUICK);
    Layout layout = relocator.find(item, was, Relocator.Latitude.ANY, request);
    if (layout == null || !Relocator.Latitude.AS_GOOD.accepts(item, was, layout)) {
      working.undo(trial.mark());
      return;
    }
    working.land(item, layout, goal);
    acceptor.settle(
        trial, stuck(item, layout) < stuck(item, was) && relocator.staysTogether(List.of(item)));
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
