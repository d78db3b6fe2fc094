package dev.berth.engine.rebalance;

import dev.berth.engine.layout.Aim;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.StuckReplicas;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Moves replicas that cannot start to free room, and leaves those that run where it can. */
final class Unsticking implements Pursuit {
  private final Board board;
  private final Relocator relocator;
  private final String goal;
  private final Tally tally;

  Unsticking(Board board, Relocator relocator, Goal goal) {
    this.board = board;
    this.relocator = relocator;
    this.goal = goal.toString();
    tally = Tally.on(board, this::stuck);
  }

  private long stuck(Item item, Layout layout) {
    return board.stuck(item).stream().mapToLong(replicas -> replicas.under(layout)).sum();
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
    return board.problem().items().stream()
        .filter(item -> stuck(item, board.layout(item)) > 0)
        .toList();
  }

  @Override
  public String obstacle() {
    return "no other cluster has room for them, or its policy fixes each cluster's count";
  }

  @Override
  public void pursue(Referee referee) {
    for (Item item : board.problem().movable()) {
      // A fan-out is already wherever it can be.
      if (board.stuck(item).isEmpty() || !board.mobile(item) || item.fanOut() || referee.stop()) {
        continue;
      }
      if (item.divided()) {
        board.stuck(item).forEach(replicas -> shift(item, replicas, referee));
      }
      if (stuck(item, board.layout(item)) > 0) {
        relay(item, referee);
      }
    }
  }

  /** To the roomiest clusters first, and as many as they take. */
  private void shift(Item item, StuckReplicas replicas, Referee referee) {
    List<Integer> targets =
        IntStream.range(0, board.problem().geography().size())
            .filter(
                cluster ->
                    Relocator.mayUse(item, cluster) && ceiling(item, cluster) == Integer.MAX_VALUE)
            .boxed()
            .sorted(
                Comparator.comparingDouble((Integer cluster) -> relocator.dislike(item, cluster))
                    .thenComparingLong(cluster -> -board.ledger().totalsRoom(item, cluster, true)))
            .toList();
    for (int target : targets) {
      if (replicas.under(board.layout(item)) == 0) {
        return;
      }
      Referee.Trial trial = referee.begin();
      Layout was = board.lift(item);
      long room =
          Math.min(relocator.room(item, target), item.ceiling(target)) - was.unitsOn(target);
      board.undo(trial.mark());
      int amount = (int) Math.min(room, replicas.under(was));
      referee.settle(
          trial,
          amount > 0
              && relocator.shift(List.of(item), replicas.cluster(), target, units -> amount, goal));
    }
  }

  /** Where they cannot go alone, as under a spread's maximum, or only to a later term or tier. */
  private void relay(Item item, Referee referee) {
    Referee.Trial trial = referee.begin();
    Layout was = board.lift(item);
    Aim aim =
        new Aim(
            cluster -> Math.min(relocator.room(item, cluster), ceiling(item, cluster)),
            cluster -> relocator.dislike(item, cluster),
            true,
            Aim.Check.LEDGER,
            Aim.QUICK);
    Layout layout = relocator.find(item, was, Relocator.Latitude.ANY, aim);
    if (layout == null || !Relocator.Latitude.AS_GOOD.accepts(item, was, layout)) {
      board.undo(trial.mark());
      return;
    }
    board.land(item, layout, goal);
    referee.settle(
        trial, stuck(item, layout) < stuck(item, was) && relocator.staysTogether(List.of(item)));
  }

  /** The most replicas that would start on the cluster. */
  private int ceiling(Item item, int cluster) {
    return board.stuck(item).stream()
        .filter(replicas -> replicas.cluster() == cluster)
        .mapToInt(StuckReplicas::startable)
        .findFirst()
        .orElse(Integer.MAX_VALUE);
  }
}
