package dev.berth.engine.rebalance;

import dev.berth.engine.problem.AffinityComponent;
import dev.berth.engine.problem.Item;
import dev.berth.engine.search.Booking;
import dev.berth.engine.search.Effort;
import dev.berth.engine.search.MoveFactory;
import dev.berth.engine.waves.Move;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Places more of one priority, with fewer moves, by ruin and repair: takes a few new bindings off a
 * cluster, sends home whoever then fits, and places them again in another order.
 */
final class RuinRecreateMoves implements MoveFactory {
  /** In the ejection chains' units of work, for each round of the solver file's patience. */
  private static final long WORK = 1_500_000;

  /** Attempts without gain, for each such round and each component that moved or waits. */
  private static final int IDLE_ATTEMPTS = 5;

  /** How often a plan with one move more than the best is offered. */
  private static final double UPHILL = 0.02;

  private static final int MOST_RUINED = 5;
  private static final int MOST_RECALLED = 100;

  private final RebalancePlan working;
  private final Fitting fitting;
  private final SplittableRandom random;
  private final List<Item> open;
  private long patience;
  private long workLimit;
  private long idle;
  private long[] least;

  RuinRecreateMoves(
      RebalancePlan working, Fitting fitting, List<Item> tier, SplittableRandom random) {
    this.working = working;
    this.fitting = fitting;
    this.random = random;
    open =
        tier.stream()
            .filter(
                item ->
                    working.pending(item)
                        || (!item.workload().running() && working.layout(item).placed()))
            .toList();
    least = standing();
  }

  MoveFactory with(Effort effort) {
    idle = 0;
    workLimit = fitting.ejectionChains().work() + WORK * effort.patience();
    patience = IDLE_ATTEMPTS * (1 + least[0] + movers().size()) * effort.patience();
    return this;
  }

  /**
   * One move more than in the best plan so far is not counted. An acceptor then lets the search
   * step aside, and Timefold still keeps the best, since a tie does not replace it.
   */
  long movesCounted() {
    long[] less = standing();
    less[less.length - 1]--;
    return working.budgetUse().moves() - (Arrays.equals(less, least) ? 1L : 0L);
  }

  @Override
  public @Nullable Attempt next() {
    workLimit -= 200 + open.size() + 4L * working.budgetUse().moves();
    return idle++ < patience && fitting.ejectionChains().work() < workLimit ? this::draft : null;
  }

  /** Ordering the waves costs more than a draft, so one that loses is seldom offered. */
  private boolean draft() {
    long[] tolerated = standing();
    tolerated[tolerated.length - 1] +=
        Arrays.equals(tolerated, least) && random.nextDouble() < UPHILL ? 1 : 0;
    return (random.nextInt(4) == 0 ? exchange() : ruinAndRepair())
        && Arrays.compare(standing(), tolerated) <= 0;
  }

  @Override
  public void stepTaken(Collection<Item> moved) {
    if (Arrays.compare(standing(), least) < 0) {
      least = standing();
      idle = 0;
    }
  }

  private long[] standing() {
    return new long[] {
      open.stream().filter(working::pending).count(),
      working.budgetUse().preempted(),
      working.restarts(),
      working.budgetUse().moves()
    };
  }

  /** The components that moved only to make room. */
  private List<List<Item>> movers() {
    return working.byComponent(
        working.changed().stream()
            .filter(item -> working.madeRoom(item) && !working.booking(item).improving()));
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

  private boolean ruinAndRepair() {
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
          .forEach(item -> working.apply(List.of(new Booking(item, item.current()))));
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
      if (!items.isEmpty() && fitting.conceivable(items)) {
        fitting.eject(
            items, new Fitting.Request(Relocator.Latitude.ANY, Move.PENDING, style, () -> true));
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
