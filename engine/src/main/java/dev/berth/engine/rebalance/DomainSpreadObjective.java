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
final class DomainSpreadObjective implements Objective {
  private final WorkingPlan working;
  private final Relocator relocator;
  private final EjectionTargets ejectionTargets;
  private final Domains domains;
  private final String goal;
  private final IncrementalSum tally;

  DomainSpreadObjective(WorkingPlan working, Fitting fitting, Goal goal, Domains domains) {
    this.working = working;
    this.domains = domains;
    this.goal = goal.toString();
    relocator = fitting.relocator();
    ejectionTargets = new EjectionTargets(working, relocator);
    tally = IncrementalSum.on(working, (item, layout) -> exposed(item, layout) ? 1 : 0);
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
    return working.problem().items().stream()
        .filter(item -> exposed(item, working.layout(item)))
        .toList();
  }

  @Override
  public String obstacle() {
    return "no cluster in another " + domains.topology() + " may take a part of it and has room";
  }

  @Override
  public void pursue(MoveAcceptor acceptor) {
    for (Item item : working.problem().movable()) {
      if (working.yields(item) && exposed(item, working.layout(item)) && !acceptor.stop()) {
        scatter(item, acceptor);
      }
    }
  }

  /** Half of a cluster's replicas go if they can, so that a loss leaves a fair part running. */
  private void scatter(Item item, MoveAcceptor acceptor) {
    Layout layout = working.layout(item);
    int most = Math.max(1, working.budget().replicasPerWorkload());
    IntUnaryOperator whole = units -> units;
    IntUnaryOperator half = units -> Math.max(1, Math.min(most, units / 2));
    IntUnaryOperator one = units -> 1;
    List<IntUnaryOperator> amounts =
        !item.divided()
            ? List.of(whole)
            : layout.size() > 1 ? List.of(whole, half, one) : List.of(half, one);
    for (IntUnaryOperator amount : amounts) {
      for (int from : layout.clusters()) {
        List<Item> movers = relocator.movers(working.component(item), from);
        for (int to : movers.isEmpty() ? List.<Integer>of() : destinations(movers, from)) {
          MoveAcceptor.Trial trial = acceptor.begin();
          int before = tally.items();
          if (acceptor.settle(
              trial,
              relocator.shift(movers, from, to, amount, goal)
                  && tally.items() < before
                  && !exposed(item, working.layout(item)))) {
            return;
          }
        }
      }
    }
  }

  private List<Integer> destinations(List<Item> movers, int from) {
    long[] load = ejectionTargets.load(movers, from);
    return IntStream.range(0, working.problem().clusterIndex().size())
        .filter(
            to -> !Arrays.equals(domains.of(to), domains.of(from)) && relocator.mayGo(movers, to))
        .boxed()
        .sorted(
            Comparator.comparingDouble((Integer to) -> relocator.dislike(movers.get(0), to))
                .thenComparingDouble(to -> ejectionTargets.share(load, to)))
        .toList();
  }
}
