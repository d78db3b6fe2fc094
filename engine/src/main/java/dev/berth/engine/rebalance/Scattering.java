package dev.berth.engine.rebalance;

import dev.berth.engine.model.Strategy;
import dev.berth.engine.problem.Domains;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Half of the goal survive: a service that may run in two domains does not run in only one. */
final class Scattering implements Pursuit {
  private final Board board;
  private final Relocator relocator;
  private final Openings openings;
  private final Domains domains;
  private final String goal;
  private final Tally tally;

  Scattering(Board board, Fitting fitting, Goal goal, Domains domains) {
    this.board = board;
    this.domains = domains;
    this.goal = goal.toString();
    relocator = fitting.relocator();
    openings = new Openings(board, relocator);
    tally = Tally.on(board, (item, layout) -> exposed(item, layout) ? 1 : 0);
  }

  /** Fixed weights, Aggregated division and a single cluster are choices that a policy made. */
  private boolean exposed(Item item, Layout layout) {
    boolean couldScatter =
        item.divided()
            ? layout.total() > 1
                && !item.rigid()
                && item.profile().strategy() != Strategy.AGGREGATED
                && item.maxClusters() > 1
            : layout.size() > 1 && !item.fanOut();
    if (!couldScatter || item.finished()) {
      return false;
    }
    for (int domain : domains.named(layout.clusters()[0])) {
      if (Arrays.stream(layout.clusters())
          .allMatch(cluster -> Arrays.stream(domains.of(cluster)).anyMatch(own -> own == domain))) {
        return true;
      }
    }
    return false;
  }

  @Override
  public String measure() {
    return "services in a single " + domains.topology();
  }

  @Override
  public double figure() {
    return tally.items();
  }

  @Override
  public double cost() {
    return figure();
  }

  @Override
  public List<Item> remaining(boolean limited) {
    return board.problem().items().stream()
        .filter(item -> exposed(item, board.layout(item)))
        .toList();
  }

  @Override
  public String obstacle() {
    return "no cluster in another " + domains.topology() + " may take a part of it and has room";
  }

  @Override
  public void pursue(Referee referee) {
    for (Item item : board.problem().movable()) {
      if (board.yields(item) && exposed(item, board.layout(item)) && !referee.stop()) {
        scatter(item, referee);
      }
    }
  }

  /** Half of a cluster's replicas go if they can, so that a loss leaves a fair part running. */
  private void scatter(Item item, Referee referee) {
    Layout layout = board.layout(item);
    int most = Math.max(1, board.budget().replicasPerWorkload());
    IntUnaryOperator whole = units -> units;
    IntUnaryOperator half = units -> Math.max(1, Math.min(most, units / 2));
    IntUnaryOperator one = units -> 1;
    List<IntUnaryOperator> amounts =
        !item.divided()
            ? List.of(whole)
            : layout.size() > 1 ? List.of(whole, half, one) : List.of(half, one);
    for (IntUnaryOperator amount : amounts) {
      for (int from : layout.clusters()) {
        List<Item> movers = relocator.movers(board.party(item), from);
        for (int to : movers.isEmpty() ? List.<Integer>of() : destinations(movers, from)) {
          Referee.Trial trial = referee.begin();
          int before = tally.items();
          if (referee.settle(
              trial,
              relocator.shift(movers, from, to, amount, goal)
                  && tally.items() < before
                  && !exposed(item, board.layout(item)))) {
            return;
          }
        }
      }
    }
  }

  private List<Integer> destinations(List<Item> movers, int from) {
    long[] load = openings.load(movers, from);
    return IntStream.range(0, board.problem().geography().size())
        .filter(
            to -> !Arrays.equals(domains.of(to), domains.of(from)) && relocator.mayGo(movers, to))
        .boxed()
        .sorted(
            Comparator.comparingDouble((Integer to) -> relocator.dislike(movers.get(0), to))
                .thenComparingDouble(to -> openings.share(load, to)))
        .toList();
  }
}
