package dev.berth.engine.rebalance;

import dev.berth.engine.packing.BranchAndBound;
import dev.berth.engine.packing.Packing;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.rebalance.Destinations.Destination;
import dev.berth.engine.search.Effort;
import dev.berth.engine.search.MoveFactory;
import dev.berth.engine.waves.Move;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Places the same bindings with fewer moves. Each move frees those that the prices of {@link
 * dev.berth.engine.cost.MoveBound} leave most in doubt, and packs them again by branch and bound.
 *
 * <p>Few such packings save a move at once. So one that takes less priced room with as many moves
 * is offered too, at prices that vary, until enough room is free to send a binding home.
 */
final class RepackingMoves implements MoveFactory {
  /** How many are freed varies, since few are searched further and many have more ways to gain. */
  private static final int FEWEST_FREED = 40;

  private static final int MOST_FREED = 120;

  /** For each that is freed, beside the destination that it has. */
  private static final int DESTINATIONS = 3;

  /** Times the square of those freed: one descent through them all, and about as much again. */
  private static final long STEPS = 2_500;

  /** Attempts in a row that may save nothing, for each round of patience. */
  private static final int IDLE_ATTEMPTS = 25;

  /** A saving restores the patience, but not without end. */
  private static final int ATTEMPTS_PER_PATIENCE = 4;

  /** The priced cost is counted in this many parts of a move, and has to fall by a hundredth. */
  private static final long PARTS = 10_000;

  private final RebalancePlan working;
  private final Rounds rounds;
  private final double[] prices;
  private final int fewest;
  private final SplittableRandom random;
  private final List<Destinations> all;
  private final Map<Item, Destinations> byItem = new HashMap<>();
  private int least;
  private int patience;
  private int idle;
  private int attemptsLeft;

  /** It ends early once the plan has the {@code fewest} moves. */
  RepackingMoves(
      RebalancePlan working, Rounds rounds, double[] prices, int fewest, SplittableRandom random) {
    this.working = working;
    this.rounds = rounds;
    this.prices = prices;
    this.fewest = fewest;
    this.random = random;
    all = Destinations.all(working, prices, random);
    all.forEach(each -> each.items().forEach(item -> byItem.put(item, each)));
  }

  MoveFactory with(Effort effort) {
    all.forEach(Destinations::refresh);
    least = working.budgetUse().moves();
    idle = 0;
    patience = effort.patience() * Math.min(IDLE_ATTEMPTS, 1 + all.size() / 10);
    attemptsLeft = ATTEMPTS_PER_PATIENCE * patience;
    return this;
  }

  @Override
  public @Nullable Attempt next() {
    return least > fewest && idle++ < patience && attemptsLeft-- > 0 ? this::draft : null;
  }

  @Override
  public void stepTaken(Collection<Item> moved) {
    moved.stream().filter(byItem::containsKey).map(byItem::get).forEach(Destinations::refresh);
    if (working.budgetUse().moves() < least) {
      least = working.budgetUse().moves();
      idle = 0;
    }
  }

  private boolean draft() {
    int count = random.nextInt(FEWEST_FREED, MOST_FREED);
    List<Destinations> freed = lowest(all, Destinations::costOfChanging, 0.4, count);
    List<List<Destination>> choices = new ArrayList<>();
    for (Destinations each : freed) {
      List<Destination> own = new ArrayList<>(List.of(each.present()));
      own.addAll(lowest(each.others(), Destination::pricedCost, 0.2, DESTINATIONS));
      choices.add(own);
    }
    int[] taken = BranchAndBound.first(packing(choices), STEPS * count * count, rounds::stop);
    if (taken == null) {
      return false;
    }
    List<Item> items = new ArrayList<>();
    List<Layout> layouts = new ArrayList<>();
    for (int at = 0; at < taken.length; at++) {
      if (taken[at] > 0) {
        items.addAll(freed.get(at).items());
        layouts.addAll(choices.get(at).get(taken[at]).layouts());
      }
    }
    return book(items, layouts) && working.staysTogether(items) && rounds.allow();
  }

  /** The lowest by a measure to which chance adds up to {@code noise}. */
  private <T> List<T> lowest(List<T> things, ToDoubleFunction<T> measure, double noise, int count) {
    double[] keys = new double[things.size()];
    Arrays.setAll(keys, at -> measure.applyAsDouble(things.get(at)) + noise * random.nextDouble());
    return IntStream.range(0, keys.length)
        .boxed()
        .sorted(Comparator.comparingDouble(at -> keys[at]))
        .limit(count)
        .map(things::get)
        .toList();
  }

  /** The first of each choice is booked. Two rows after the ledger's cap the moves and the cost. */
  private Packing packing(List<List<Destination>> choices) {
    int rows = prices.length;
    double[] varied = new double[rows];
    Arrays.setAll(varied, row -> prices[row] * random.nextDouble(0.6, 1));
    long[] room = new long[rows + 2];
    for (int row = 0; row < rows; row++) {
      room[row] = Math.max(0, working.ledger().left(row));
    }
    room[rows + 1] = -PARTS / 100;
    List<List<Packing.Option>> options = new ArrayList<>();
    for (List<Destination> own : choices) {
      List<Packing.Option> costed = new ArrayList<>();
      for (Destination each : own) {
        long cost = Math.round(PARTS * (each.moves() + each.option().cost(varied)));
        costed.add(each.option().and(rows, each.moves()).and(rows + 1, cost));
      }
      costed.get(0).take(room, -1);
      options.add(costed);
    }
    return new Packing(room, options);
  }

  /** The packing knows only the rows, so nodes and groups may yet refuse it. */
  private boolean book(List<Item> items, List<Layout> layouts) {
    items.forEach(working::lift);
    for (int at = 0; at < items.size(); at++) {
      Item item = items.get(at);
      Layout layout = working.ledger().validate(item, layouts.get(at));
      if (layout == null) {
        return false;
      }
      working.land(
          item, layout, item.workload().running() ? EjectionChains.MAKES_ROOM : Move.PENDING);
    }
    return true;
  }
}
