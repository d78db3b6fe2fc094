package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Domains;
import dev.berth.engine.problem.Item;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Half of the goal survive: frees the clusters that others would have to fall back to. */
final class Sheltering implements Pursuit {
  /** Each estimate looks at every binding, so a large fleet gets fewer of them. */
  private static final long BINDINGS_LOOKED_AT = 3_000_000;

  private static final int MOST_MOVED_FOR_ONE = 8;

  private final Board board;
  private final Relocator relocator;
  private final Openings openings;
  private final Losses losses;
  private final Domains domains;
  private final String goal;
  private long estimatesLeft;

  Sheltering(Board board, Fitting fitting, Goal goal, Domains domains) {
    this.board = board;
    this.domains = domains;
    this.goal = goal.toString();
    relocator = fitting.relocator();
    openings = new Openings(board, relocator);
    losses = new Losses(board, relocator, domains);
    estimatesLeft = BINDINGS_LOOKED_AT / Math.max(1, board.problem().items().size());
  }

  @Override
  public String measure() {
    return "bindings stranded by a lost " + domains.topology();
  }

  @Override
  public double figure() {
    return losses.count();
  }

  @Override
  public double cost() {
    return figure();
  }

  @Override
  public List<Item> remaining(boolean limited) {
    return losses.estimate().stream().flatMap(each -> each.items().stream()).distinct().toList();
  }

  @Override
  public String obstacle() {
    return "it would find no room if its "
        + domains.topology()
        + " were lost, and no move makes enough";
  }

  @Override
  public boolean movesTheRemaining() {
    return false;
  }

  @Override
  public void pursue(Referee referee) {
    Set<List<Item>> tried = new HashSet<>();
    while (estimatesLeft-- > 0 && !referee.stop()) {
      List<Losses.Stranded> all = losses.estimate();
      int before = all.stream().mapToInt(each -> each.items().size()).sum();
      if (all.stream()
          .noneMatch(each -> tried.add(each.items()) && shelter(each, before, referee))) {
        return;
      }
    }
  }

  private boolean shelter(Losses.Stranded stranded, int before, Referee referee) {
    BitSet usable = losses.fallbacks(stranded.items());
    long[] load = openings.load(stranded.items(), stranded.cluster());
    List<Integer> nearest =
        usable.stream()
            .filter(cluster -> !stranded.lost().get(cluster))
            .boxed()
            .sorted(Comparator.comparingDouble(cluster -> openings.share(load, cluster)))
            .limit(3)
            .toList();
    for (int cluster : nearest) {
      Referee.Trial trial = referee.begin();
      if (referee.settle(trial, !referee.stop() && clear(cluster, load, usable, before))) {
        return true;
      }
    }
    return false;
  }

  /** Moves tenants of a fallback to clusters that are none, until fewer would be stranded. */
  private boolean clear(int cluster, long[] wanted, BitSet usable, int before) {
    if (estimatesLeft <= 0 || usable.cardinality() == board.problem().geography().size()) {
      return false;
    }
    Map<List<Item>, Double> relief = new LinkedHashMap<>();
    board.on(cluster).stream()
        .filter(board::yields)
        .map(board::party)
        .distinct()
        .map(party -> relocator.movers(party, cluster))
        .filter(movers -> !movers.isEmpty())
        .forEach(
            movers ->
                relief.put(movers, relief(openings.load(movers, cluster), wanted) / movers.size()));
    List<List<Item>> tenants = new ArrayList<>(relief.keySet());
    tenants.sort(Comparator.comparingDouble(movers -> -relief.getOrDefault(movers, 0.0)));
    int moved = 0;
    for (List<Item> movers : tenants) {
      if (moved < MOST_MOVED_FOR_ONE && moveAway(movers, cluster, usable)) {
        moved++;
        estimatesLeft--;
        if (losses.count() < before) {
          return true;
        }
      }
    }
    return false;
  }

  private static double relief(long[] load, long[] wanted) {
    return IntStream.range(0, load.length)
        .filter(resource -> wanted[resource] > 0)
        .mapToDouble(resource -> Math.min(1, (double) load[resource] / (double) wanted[resource]))
        .sum();
  }

  private boolean moveAway(List<Item> movers, int from, BitSet usable) {
    long[] load = openings.load(movers, from);
    return IntStream.range(0, board.problem().geography().size())
        .filter(
            to -> !usable.get(to) && relocator.mayGo(movers, to) && openings.share(load, to) <= 1)
        .boxed()
        .sorted(Comparator.comparingDouble(to -> openings.share(load, to)))
        .anyMatch(to -> relocator.shift(movers, from, to, goal));
  }
}
