package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Domains;
import dev.berth.engine.problem.Item;
import dev.berth.engine.search.Booking;
import dev.berth.engine.search.MoveFactory;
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
final class FailoverRoomObjective extends GoalObjective {
  /** In the estimate's units of work, so that a fleet which is too full ends too. */
  private static final long MOST_WORK = 50_000_000;

  private static final int WORK_PER_TENANT = 200;
  private static final int MOST_MOVED_FOR_ONE = 8;

  private final LossEstimate losses;

  private long tenantsSeen;

  FailoverRoomObjective(Fitting fitting, Goal goal, Domains domains) {
    super(
        fitting,
        goal,
        "bindings stranded by a lost " + domains.topology(),
        "it would find no room if its "
            + domains.topology()
            + " were lost, and no move makes enough");

    losses = new LossEstimate(working, relocator, domains);
  }

  @Override
  double figure() {
    losses.renew();
    return (double) cost();
  }

  @Override
  long cost() {
    return losses.strandedBindings();
  }

  @Override
  List<Item> remaining(boolean limited) {
    return losses.stranded().stream().flatMap(each -> each.items().stream()).distinct().toList();
  }

  @Override
  boolean movesTheRemaining() {
    return false;
  }

  @Override
  void pursue(Rounds rounds) {
    if (effortSpent()) {
      return;
    }
    Set<List<Item>> tried = new HashSet<>();
    double before = figure();
    List<Booking> start = working.snapshot();
    rounds.descend(
        this::cost,
        MoveFactory.whileTaken(
            working,
            () ->
                MoveFactory.each(
                    losses::stranded,
                    each ->
                        !effortSpent() && losses.stillStrands(each) && tried.add(each.items())
                            ? shelters(each)
                            : MoveFactory.NONE)));
    // What was gained may have been an accident of mending the estimate.
    if (figure() >= before) {
      rounds.restore(start);
    }
  }

  @Override
  boolean effortSpent() {
    return losses.work() + WORK_PER_TENANT * tenantsSeen >= MOST_WORK;
  }

  private MoveFactory shelters(LossEstimate.Stranded homeless) {
    long before = cost();
    BitSet usable = relocator.openTo(homeless.items());
    long[] load = relocator.load(homeless.items(), homeless.cluster());
    List<Integer> nearest =
        usable.stream()
            .filter(cluster -> !losses.loses(homeless, cluster))
            .boxed()
            .sorted(Comparator.comparingDouble(cluster -> relocator.share(load, cluster)))
            .limit(3)
            .toList();
    long commits = working.commits();
    return MoveFactory.each(
        () -> nearest,
        cluster ->
            MoveFactory.of(
                () -> working.commits() == commits && clear(cluster, load, usable, before)));
  }

  /** Moves tenants of a fallback to clusters that are none, until fewer would be stranded. */
  private boolean clear(int cluster, long[] wanted, BitSet usable, long before) {
    if (effortSpent() || usable.cardinality() == working.clusterCount()) {
      return false;
    }
    Map<List<Item>, Double> relief = new LinkedHashMap<>();
    working.yielding(cluster).stream()
        .map(working::component)
        .distinct()
        .map(component -> relocator.movers(component, cluster))
        .filter(movers -> !movers.isEmpty())
        .forEach(
            movers ->
                relief.put(
                    movers, relief(relocator.load(movers, cluster), wanted) / movers.size()));
    List<List<Item>> tenants = new ArrayList<>(relief.keySet());
    tenants.sort(Comparator.comparingDouble(movers -> -relief.getOrDefault(movers, 0.0)));
    tenantsSeen += tenants.size();
    int moved = 0;
    for (List<Item> movers : tenants) {
      if (moved < MOST_MOVED_FOR_ONE && moveAway(movers, cluster, usable)) {
        moved++;
        if (cost() < before) {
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
    long[] load = relocator.load(movers, from);
    BitSet elsewhere = relocator.usable(movers);
    elsewhere.andNot(usable);
    return elsewhere.stream()
        .filter(to -> relocator.share(load, to) <= 1 && working.affordsMoving(movers))
        .boxed()
        .sorted(Comparator.comparingDouble(to -> relocator.share(load, to)))
        .anyMatch(to -> relocator.shift(movers, from, to, goal));
  }
}
