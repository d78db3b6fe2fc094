package dev.berth.engine.packing;

import dev.berth.engine.bound.Decay;
import dev.berth.engine.bound.ProjectedLbfgs;
import dev.berth.engine.packing.Packing.Option;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Goes through all solutions of a {@link Packing}, within a number of steps.
 *
 * <p>At any non-negative prices, a solution costs no more than the rows are worth. So an option is
 * struck out if it costs more than that with the cheapest of every other choice.
 */
public final class BranchAndBound {
  private static final int EVALUATIONS = 6;

  /** What a solution must keep to beside the rows. */
  public interface Conditions {
    /** Whether {@link #allow} depends on this choice, or has anything to say about it. */
    default boolean concern(int choice) {
      return false;
    }

    /** False only if no solution has the option beside those that are taken. */
    default boolean allow(int choice, int option) {
      return true;
    }

    default void take(int choice, int option) {}

    default void release(int choice) {}

    /** Is given each solution, and is true to end the search. */
    boolean satisfiedWith(int[] options);
  }

  private final Option[][] options;
  private final Conditions conditions;
  private final BooleanSupplier stop;
  private final long[] left;

  /** By row, a price at which a typical option costs 1. */
  private final double[] unit;

  /** By choice, its options, of which the first {@code open} are not struck out. */
  private final int[][] order;

  private final int[] open;
  private final int[] taken;

  /** By choice, how often it was at a dead end. Those that often are go first. */
  private final double[] failures;

  private final double[][] costs;
  private final double[] cheapest;
  private final double[] prices;
  private final double[] use;
  private final double[] shares;
  private double slack;
  private long stepsLeft;

  public BranchAndBound(Packing given, Conditions conditions, long steps, BooleanSupplier stop) {
    this.conditions = conditions;
    this.stop = stop;
    stepsLeft = steps;
    Packing packing = given.withoutAmpleRows();
    options =
        packing.choices().stream()
            .map(each -> each.toArray(Option[]::new))
            .toArray(Option[][]::new);
    left = packing.room();
    unit = Arrays.stream(packing.typicalAmounts()).map(each -> 1 / Math.max(1, each)).toArray();
    order =
        Arrays.stream(options)
            .map(own -> IntStream.range(0, own.length).toArray())
            .toArray(int[][]::new);
    open = Arrays.stream(options).mapToInt(own -> own.length).toArray();
    costs = Arrays.stream(options).map(own -> new double[own.length]).toArray(double[][]::new);
    taken = new int[options.length];
    Arrays.fill(taken, -1);
    failures = new double[options.length];
    cheapest = new double[options.length];
    prices = new double[left.length];
    use = new double[left.length];
    shares = new double[Arrays.stream(open).max().orElse(0)];
  }

  /** By choice, the option of the first solution that it meets; null if it meets none. */
  public static int @Nullable [] first(Packing packing, long steps, BooleanSupplier stop) {
    List<int[]> found = new ArrayList<>();
    new BranchAndBound(packing, options -> found.add(options.clone()), steps, stop).exhaust();
    return found.isEmpty() ? null : found.get(0);
  }

  /** True if no solution was left unseen: the steps were enough, and none ended the search. */
  public boolean exhaust() {
    return Arrays.stream(left).anyMatch(room -> room < 0) || exhaust(new double[left.length], true);
  }

  public long stepsLeft() {
    return stepsLeft;
  }

  private boolean exhaust(double[] point, boolean conditionsChanged) {
    if (stepsLeft < 0 || stop.getAsBoolean()) {
      return false;
    }
    int[] before = open.clone();
    boolean exhausted = !narrow(point, conditionsChanged) || branch(point);
    System.arraycopy(before, 0, open, 0, open.length);
    return exhausted;
  }

  private boolean branch(double[] point) {
    int choice = mostConstrained();
    if (choice < 0) {
      return !conditions.satisfiedWith(taken);
    }
    double[] own = costs[choice];
    int[] cheapestFirst =
        Arrays.stream(order[choice], 0, open[choice])
            .boxed()
            .sorted(
                Comparator.<Integer>comparingDouble(each -> own[each]).thenComparing(each -> each))
            .mapToInt(Integer::intValue)
            .toArray();
    boolean concerned = conditions.concern(choice);
    boolean exhausted = true;
    for (int i = 0; exhausted && i < cheapestFirst.length; i++) {
      Option option = options[choice][cheapestFirst[i]];
      taken[choice] = cheapestFirst[i];
      option.take(left, 1);
      if (concerned) {
        conditions.take(choice, taken[choice]);
      }
      exhausted = exhaust(point.clone(), concerned);
      if (concerned) {
        conditions.release(choice);
      }
      option.take(left, -1);
    }
    taken[choice] = -1;
    failures[choice]++;
    return exhausted;
  }

  private int mostConstrained() {
    int best = -1;
    double least = Double.POSITIVE_INFINITY;
    for (int choice = 0; choice < options.length; choice++) {
      double freedom = (open[choice] - 1) / (1 + failures[choice]);
      if (taken[choice] < 0 && freedom < least) {
        best = choice;
        least = freedom;
      }
    }
    return best;
  }

  /** Strikes out what no solution has. False if that leaves some choice with nothing. */
  private boolean narrow(double[] point, boolean conditionsChanged) {
    boolean forced = false;
    for (int each = 0; each < options.length; each++) {
      int choice = each;
      if (taken[choice] < 0) {
        boolean ask = conditionsChanged && conditions.concern(choice);
        stepsLeft -= open[choice] * (ask ? 100L : 5L);
        if (!keep(
            choice,
            option ->
                options[choice][option].fits(left) && (!ask || conditions.allow(choice, option)))) {
          failures[choice]++;
          return false;
        }
        forced |= open[choice] == 1;
      }
    }
    if (forced) {
      return true;
    }
    slack = 0;
    ProjectedLbfgs.minimise(this::evaluate, point, 1, EVALUATIONS, () -> slack < 0);
    if (slack >= 0) {
      evaluate(point, new double[point.length]);
    }
    for (int each = 0; slack >= 0 && each < options.length; each++) {
      int choice = each;
      if (taken[choice] < 0) {
        keep(choice, option -> costs[choice][option] - cheapest[choice] <= slack);
      }
    }
    return slack >= 0;
  }

  private boolean keep(int choice, IntPredicate kept) {
    int[] own = order[choice];
    for (int at = open[choice] - 1; at >= 0; at--) {
      int option = own[at];
      if (!kept.test(option)) {
        own[at] = own[--open[choice]];
        own[open[choice]] = option;
      }
    }
    return open[choice] > 0;
  }

  /**
   * The smoothed dual and its gradient. It also sets {@link #slack}: by how much the rows' worth
   * exceeds the cheapest options, erring upwards. Once that is below 0 it stays so.
   */
  private double evaluate(double[] point, double[] gradient) {
    double worth = 0;
    for (int row = 0; row < left.length; row++) {
      prices[row] = point[row] * unit[row];
      use[row] = 0;
      worth += prices[row] * (double) left[row];
    }
    double least = 0;
    double entropy = 0;
    for (int choice = 0; choice < options.length; choice++) {
      if (taken[choice] < 0) {
        entropy += weigh(choice);
        least += cheapest[choice];
      }
    }
    for (int row = 0; row < left.length; row++) {
      gradient[row] = ((double) left[row] - use[row]) * unit[row];
    }
    stepsLeft -= 1_000 + 100L * left.length;
    slack = slack < 0 ? slack : worth - least + 1e-9 * (1 + Math.abs(worth) + least);
    return worth - least + entropy;
  }

  /**
   * Prices the choice's options, and takes each in proportion to its weight. Gives the logarithm of
   * their sum.
   */
  private double weigh(int choice) {
    Option[] own = options[choice];
    int[] listed = order[choice];
    int count = open[choice];
    double[] priced = costs[choice];
    double least = Double.POSITIVE_INFINITY;
    for (int at = 0; at < count; at++) {
      double cost = own[listed[at]].cost(prices);
      priced[listed[at]] = cost;
      least = cost < least ? cost : least;
    }
    double weights = 0;
    for (int at = 0; at < count; at++) {
      double gap = priced[listed[at]] - least;
      shares[at] = gap == 0 ? 1 : Decay.of(gap);
      weights += shares[at];
    }
    for (int at = 0; at < count; at++) {
      if (shares[at] > 0) {
        own[listed[at]].addTo(use, shares[at] / weights);
      }
    }
    cheapest[choice] = least;
    stepsLeft -= 40L * count;
    return StrictMath.log(weights);
  }
}
