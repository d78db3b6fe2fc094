package dev.berth.engine.rebalance;

import dev.berth.engine.bound.Decay;
import dev.berth.engine.cost.ShiftCost;
import dev.berth.engine.problem.Demand;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.search.Effort;
import dev.berth.engine.search.MoveFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Ruin and recreate for the goal cost: one move shuffles the bindings of a few clusters by shifts
 * and swaps, first freely and in the end only downhill. That gets past full clusters and levels.
 */
final class AnnealingMoves implements MoveFactory {
  private static final int MOST_CLUSTERS = Integer.getInteger("k", 16);
  private static final int MOST_BINDINGS = Integer.getInteger("n", 300);
  private static final int TRIES_PER_CHOICE = Integer.getInteger("t", 30);
  private static final double HOTTEST = Double.parseDouble(System.getProperty("hot", "1"));
  private static final double RANGE = Double.parseDouble(System.getProperty("range", "100"));
  private static final double COOLING = Double.parseDouble(System.getProperty("cool", "0.003"));

  /** A move counts as a gain if it saves this share of all that the moves have saved. */
  private static final double WORTH_GOING_ON = 0.002;

  private final RebalancePlan working;
  private final Ledger ledger;
  private final Relocator relocator;
  private final SplittableRandom random;
  private final ShiftCost shifts;
  private final double priceOfMove;
  private final BooleanSupplier enough;
  private final String reason;
  private final int clusters;
  private final int width;
  private final long patience;
  private final double[] load;
  private long idle;
  private long lastGain;

  private Item[] items = {};
  private double[][] loads = {};
  private int[] at = {};
  private long movesLeft;

  AnnealingMoves(
      RebalancePlan working,
      Relocator relocator,
      SplittableRandom random,
      Effort effort,
      double priceOfMove,
      BooleanSupplier enough,
      String reason) {
    this.working = working;
    this.relocator = relocator;
    this.random = random;
    this.priceOfMove = priceOfMove;
    this.enough = enough;
    this.reason = reason;
    ledger = working.ledger();
    shifts = new ShiftCost(ledger);
    clusters = working.problem().clusterIndex().size();
    width = working.problem().supply().resources().size();
    load = new double[width];
    patience = (long) effort.patience() * (4 + clusters);
    lastGain = working.dislike();
  }

  @Override
  public @Nullable Attempt next() {
    return clusters > 1 && idle++ < patience && !enough.getAsBoolean() ? this::draft : null;
  }

  @Override
  public void stepTaken(Collection<Item> moved) {
    if (lastGain - working.dislike() > -WORTH_GOING_ON * working.dislike()) {
      lastGain = working.dislike();
      idle = 0;
    }
  }

  private boolean draft() {
    int[] chosen = chooseClusters();
    chooseItems(chosen);
    if (items.length == 0) {
      return false;
    }
    Layout[] before = Arrays.stream(items).map(ledger::layout).toArray(Layout[]::new);
    movesLeft = working.movesLeft();
    double saved = anneal(chosen);
    // The shuffling went past the working plan's watchers, which are told only of its result.
    Layout[] after = Arrays.stream(items).map(ledger::lift).toArray(Layout[]::new);
    IntStream.range(0, items.length).forEach(i -> ledger.land(items[i], before[i]));
    for (int i = 0; saved > 0 && i < items.length; i++) {
      if (!after[i].has(before[i].clusters()[0]) || !after[i].seats().equals(before[i].seats())) {
        working.lift(items[i]);
        working.land(items[i], after[i], reason);
      }
    }
    return saved > 0;
  }

  /** Some at random, each with the cluster that one of its bindings came from now and then. */
  private int[] chooseClusters() {
    int count = Math.min(clusters, 2 + random.nextInt(MOST_CLUSTERS - 1));
    BitSet chosen = new BitSet();
    while (chosen.cardinality() < count) {
      int cluster = random.nextInt(clusters);
      chosen.set(cluster);
      List<Item> residents = working.on(cluster);
      Layout origin =
          residents.isEmpty()
              ? Layout.NOWHERE
              : residents.get(random.nextInt(residents.size())).current();
      chosen.set(origin.size() > 0 && random.nextBoolean() ? origin.clusters()[0] : cluster);
    }
    return chosen.stream().toArray();
  }

  private void chooseItems(int[] chosen) {
    List<Item> found = new ArrayList<>();
    for (int cluster : chosen) {
      working.yielding(cluster).stream()
          .filter(
              item ->
                  working.layout(item).size() == 1
                      && working.component(item).members().size() == 1
                      && !item.rigid()
                      && !working.limits().keeps(item, cluster))
          .forEach(found::add);
    }
    for (int i = 0; i < Math.min(MOST_BINDINGS, found.size()); i++) {
      Collections.swap(found, i, random.nextInt(i, found.size()));
    }
    items = found.stream().limit(MOST_BINDINGS).toArray(Item[]::new);
    at = Arrays.stream(items).mapToInt(item -> working.layout(item).clusters()[0]).toArray();
    loads = new double[items.length][width];
    for (int i = 0; i < items.length; i++) {
      Demand demand = items[i].demand();
      for (int k = 0; k < demand.resources().length; k++) {
        loads[i][demand.resources()[k]] =
            (double) demand.amounts()[k] * working.layout(items[i]).units()[0];
      }
    }
  }

  /** Gives what the shuffling has saved, by the estimate. */
  private double anneal(int[] chosen) {
    long tries = (long) TRIES_PER_CHOICE * items.length * chosen.length;
    double temperature =
        typicalChange(chosen) * HOTTEST * StrictMath.pow(RANGE, -random.nextDouble());
    double cooling = StrictMath.pow(COOLING, 1.0 / tries);
    double saved = 0;
    for (long tried = 0; tried < tries; tried++, temperature *= cooling) {
      int one = random.nextInt(items.length);
      int other = random.nextBoolean() ? random.nextInt(items.length) : -1;
      int to = other < 0 ? chosen[random.nextInt(chosen.length)] : at[other];
      if (to != at[one] && fits(one, other, to)) {
        int moves = moves(one, to) + (other < 0 ? 0 : moves(other, at[one]));
        double cost = cost(one, other, to);
        double priced = cost + priceOfMove * moves;
        if (moves <= movesLeft
            && (priced <= 0
                || (priced < 16 * temperature
                    && random.nextDouble() < Decay.of(priced / temperature)))
            && exchange(one, other, to)) {
          movesLeft -= moves;
          saved -= cost;
        }
      }
    }
    return saved;
  }

  private double typicalChange(int[] chosen) {
    double sum = 0;
    for (int one = 0; one < items.length; one++) {
      System.arraycopy(loads[one], 0, load, 0, width);
      sum += Math.abs(cost(one, -1, chosen[random.nextInt(chosen.length)]));
    }
    return sum / items.length;
  }

  /** Sets the load that would go from the one's cluster to the other, and checks the totals. */
  private boolean fits(int one, int other, int to) {
    for (int resource = 0; resource < width; resource++) {
      double amount = loads[one][resource] - (other < 0 ? 0 : loads[other][resource]);
      if (Math.abs(amount) > ledger.left((amount > 0 ? to : at[one]) * width + resource)
          && !goesHome(one, other, to)) {
        return false;
      }
      load[resource] = amount;
    }
    return true;
  }

  /** What a binding has not freed by leaving is still there for it. */
  private boolean goesHome(int one, int other, int to) {
    return items[one].current().has(to) || (other >= 0 && items[other].current().has(at[one]));
  }

  private double cost(int one, int other, int to) {
    return shifts.ofLoad(load, at[one], to)
        + ofItem(one, to)
        + (other < 0 ? 0 : ofItem(other, at[one]));
  }

  private double ofItem(int i, int to) {
    Layout layout = ledger.layout(items[i]);
    return shifts.ofItem(items[i], layout, at[i], to, layout.units()[0]);
  }

  private int moves(int i, int to) {
    Layout current = items[i].current();
    return current.size() != 1 || working.undecided(items[i])
        ? 0
        : Boolean.compare(current.has(at[i]), current.has(to));
  }

  private boolean exchange(int one, int other, int to) {
    int from = at[one];
    Layout first = ledger.lift(items[one]);
    Layout second = other < 0 ? null : ledger.lift(items[other]);
    Layout arrived = relocator.validated(items[one], first, from, to);
    if (arrived != null && second != null) {
      ledger.land(items[one], arrived);
      Layout returned = relocator.validated(items[other], second, to, from);
      if (returned != null) {
        ledger.land(items[other], returned);
        at[one] = to;
        at[other] = from;
        return true;
      }
      ledger.lift(items[one]);
      arrived = null;
    }
    ledger.land(items[one], arrived == null ? first : arrived);
    if (second != null) {
      ledger.land(items[other], second);
    }
    at[one] = arrived == null ? from : to;
    return arrived != null;
  }
}
