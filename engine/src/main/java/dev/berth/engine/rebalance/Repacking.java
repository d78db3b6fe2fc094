package dev.berth.engine.rebalance;

import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.problem.AffinityComponent;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.waves.Move;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Places more of one priority, with fewer moves, by ruin and repair: takes a few new bindings off a
 * cluster, sends home whoever then fits, and places them again in another order.
 */
final class Repacking {
  /** In the ejector's units of work. */
  private static final long EFFORT = 12_000_000;

  /** It ends after this many rounds without gain, for each component that moved or waits. */
  private static final int PATIENCE = 40;

  private static final int MOST_RUINED = 5;
  private static final int MOST_RECALLED = 100;
  private static final double UPHILL = 0.02;

  /** Where a score has its count of moves. */
  private static final int MOVES = 4;

  private final WorkingPlan working;
  private final Fitting fitting;
  private final SplittableRandom random;
  private final double thoroughness;

  Repacking(WorkingPlan working, Fitting fitting, SplittableRandom random, SolverChoice solver) {
    this.working = working;
    this.fitting = fitting;
    this.random = random;
    thoroughness = solver.name().equals("fast") ? 0.2 : solver.name().equals("thorough") ? 5 : 1;
  }

  /** False where no moving could help: the items want more than the whole fleet or a quota has. */
  boolean conceivable(List<Item> items) {
    Supply supply = working.problem().supply();
    int clusters = working.problem().clusterIndex().size();
    double[] spare = new double[supply.resources().size()];
    for (int row = 0; row < supply.capacityRows(); row++) {
      spare[row % spare.length] += (double) working.ledger().left(row);
    }
    for (Item item : items) {
      long more = item.minUnits() - working.layout(item).total();
      for (int k = 0; k < item.demand().resources().length && !item.profile().waived(); k++) {
        spare[item.demand().resources()[k]] -= (double) item.demand().amounts()[k] * (double) more;
      }
      if (IntStream.range(0, clusters).noneMatch(cluster -> item.mayUse(cluster))
          || item.limits().all().stream()
              .anyMatch(
                  limit ->
                      working.ledger().allowance(item, limit) < more
                          && IntStream.range(0, clusters).allMatch(limit::covers))) {
        return false;
      }
    }
    return Arrays.stream(spare).allMatch(amount -> amount >= 0);
  }

  /** Leaves the working plan as it was unless it finds a better one. */
  void run(List<Item> tier, MoveAcceptor acceptor) {
    List<Item> open =
        tier.stream()
            .filter(
                item ->
                    working.pending(item)
                        || (!item.workload().running() && working.layout(item).placed()))
            .toList();
    List<WorkingPlan.Spot> best = working.snapshot();
    long[] least = score(open, acceptor.forcedDips());
    long[] now = least;
    long end = fitting.ejectionChains().work() + (long) (EFFORT * thoroughness);
    long patience = (long) (PATIENCE * thoroughness * (1 + least[0] + movers().size()));
    long overhead = 0;
    for (long idle = 0;
        idle < patience && fitting.ejectionChains().work() + overhead < end && !acceptor.stop();
        idle++) {
      overhead += 200 + open.size() + 4L * working.budgetUse().moves();
      MoveAcceptor.Trial trial = acceptor.begin();
      boolean done = random.nextInt(4) == 0 ? exchange() : ruinAndRepair(open);
      long[] next = score(open, acceptor.forcedDips());
      long[] tolerated = now.clone();
      tolerated[MOVES] += now[MOVES] == least[MOVES] && random.nextDouble() < UPHILL ? 1 : 0;
      if (acceptor.settle(trial, done && Arrays.compare(next, tolerated) <= 0)) {
        now = score(open, acceptor.forcedDips());
        if (Arrays.compare(now, least) < 0) {
          least = now;
          best = working.snapshot();
          idle = 0;
        }
      }
    }
    working.restore(best);
    acceptor.resume();
  }

  private long[] score(List<Item> open, int forcedDips) {
    return new long[] {
      open.stream().filter(working::pending).count(),
      working.budgetUse().preempted(),
      working.restarts(),
      forcedDips,
      working.budgetUse().moves()
    };
  }

  /** The components that moved only to make room. */
  private List<List<Item>> movers() {
    return fitting.byComponent(
        working.changed().stream()
            .filter(item -> working.madeRoom(item) && !working.spot(item).improving()));
  }

  private EjectionChains.Style style() {
    return new EjectionChains.Style(
        random.nextDouble(),
        0.05 + 0.5 * random.nextDouble() * random.nextDouble(),
        random.nextInt(8) == 0);
  }

  /** Sends one component home, and moves others in its place. */
  private boolean exchange() {
    List<List<Item>> movers = movers();
    if (movers.isEmpty()) {
      return false;
    }
    List<Item> component = movers.remove(random.nextInt(movers.size()));
    boolean done =
        fitting.sendHome(component, true)
            && fitting.ejectionChains().makeRoomFor(component, style());
    if (done) {
      recall();
    }
    return done;
  }

  private boolean ruinAndRepair(List<Item> open) {
    List<Item> placed = new ArrayList<>();
    List<Item> pending = new ArrayList<>();
    open.forEach(item -> (working.pending(item) ? pending : placed).add(item));
    placed.removeIf(item -> item.workload().running() || working.layout(item).size() == 0);
    Set<AffinityComponent> chosen = new LinkedHashSet<>();
    BitSet focus = new BitSet();
    for (int i = 1 + random.nextInt(3); i > 0 && !placed.isEmpty(); i--) {
      focus.set(working.layout(placed.get(random.nextInt(placed.size()))).clusters()[0]);
    }
    placed.removeIf(item -> Arrays.stream(working.layout(item).clusters()).noneMatch(focus::get));
    draw(placed, 1 + random.nextInt(MOST_RUINED), chosen);
    Set<Item> members = new HashSet<>(open);
    for (AffinityComponent component : chosen) {
      component.members().stream()
          .filter(item -> members.contains(item) && !item.workload().running())
          .forEach(item -> working.apply(List.of(new WorkingPlan.Spot(item, item.current(), ""))));
    }
    draw(pending, random.nextInt(1, 4), chosen);
    recall();
    List<AffinityComponent> order = new ArrayList<>(chosen);
    shuffle(order);
    EjectionChains.Style style = style();
    for (AffinityComponent component : order) {
      List<Item> items =
          component.members().stream()
              .filter(item -> members.contains(item) && working.pending(item))
              .toList();
      if (!items.isEmpty() && conceivable(items)) {
        fitting.eject(items, Relocator.Latitude.ANY, Move.PENDING, style, () -> true);
      }
    }
    recall();
    return true;
  }

  private void draw(List<Item> items, int count, Set<AffinityComponent> into) {
    for (int i = 0; i < count && !items.isEmpty(); i++) {
      into.add(working.component(items.get(random.nextInt(items.size()))));
    }
  }

  private void recall() {
    List<List<Item>> movers = movers();
    shuffle(movers);
    movers.stream().limit(MOST_RECALLED).forEach(component -> fitting.sendHome(component, false));
  }

  private <T> void shuffle(List<T> list) {
    for (int i = list.size() - 1; i > 0; i--) {
      Collections.swap(list, i, random.nextInt(i + 1));
    }
  }
}
