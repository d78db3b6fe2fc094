package dev.berth.engine.packing;

import dev.berth.engine.packing.Packing.Option;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Goes through all solutions of a {@link Packing}, within a number of steps. */
public final class Backtracking {
  /** Asking the conditions about an option takes this many times as long as checking its rows. */
  private static final int STEPS_TO_ASK = 40;

  /** What a solution must keep to beside the rows. */
  public interface Conditions {
    /** Whether {@link #allow} depends on this choice, or has anything to say about it. */
    boolean concern(int choice);

    /** False only if no solution has the option beside those that are taken. */
    boolean allow(int choice, int option);

    void take(int choice, int option);

    void release(int choice);

    /** Is given each solution, and is true to end the search. */
    boolean satisfiedWith(int[] options);
  }

  private final List<List<Option>> options;
  private final Conditions conditions;
  private final BooleanSupplier stop;
  private final long[] left;

  /** By choice, its options, of which the first {@code open} are not struck out. */
  private final int[][] order;

  private final int[] open;
  private final int[] taken;

  /** By choice, how often it was at a dead end. Those that often are go first. */
  private final int[] failures;

  private long stepsLeft;

  public Backtracking(Packing packing, Conditions conditions, long steps, BooleanSupplier stop) {
    this.conditions = conditions;
    this.stop = stop;
    stepsLeft = steps;
    options = packing.choices();
    left = packing.room().clone();
    open = options.stream().mapToInt(List::size).toArray();
    order =
        Arrays.stream(open)
            .mapToObj(size -> IntStream.range(0, size).toArray())
            .toArray(int[][]::new);
    taken = new int[open.length];
    Arrays.fill(taken, -1);
    failures = new int[open.length];
  }

  /** True if no solution was left unseen: the steps were enough, and none ended the search. */
  public boolean exhaust() {
    return Arrays.stream(left).anyMatch(room -> room < 0) || exhaust(true);
  }

  public long stepsLeft() {
    return stepsLeft;
  }

  private boolean exhaust(boolean conditionsChanged) {
    if (stepsLeft < 0 || stop.getAsBoolean()) {
      return false;
    }
    int[] before = open.clone();
    stepsLeft -= 10 + open.length;
    boolean exhausted = !narrow(conditionsChanged) || branch();
    System.arraycopy(before, 0, open, 0, open.length);
    return exhausted;
  }

  /** Strikes out what no longer fits. False if that leaves some choice with nothing. */
  private boolean narrow(boolean conditionsChanged) {
    for (int choice = 0; choice < open.length; choice++) {
      if (taken[choice] >= 0) {
        continue;
      }
      boolean ask = conditionsChanged && conditions.concern(choice);
      stepsLeft -= (long) open[choice] * (ask ? STEPS_TO_ASK : 1);
      int[] own = order[choice];
      for (int at = open[choice] - 1; at >= 0; at--) {
        int option = own[at];
        if (!options.get(choice).get(option).fits(left)
            || (ask && !conditions.allow(choice, option))) {
          own[at] = own[--open[choice]];
          own[open[choice]] = option;
        }
      }
      if (open[choice] == 0) {
        failures[choice]++;
        return false;
      }
    }
    return true;
  }

  private boolean branch() {
    int choice = mostConstrained();
    if (choice < 0) {
      return !conditions.satisfiedWith(taken);
    }
    int[] remaining = Arrays.copyOf(order[choice], open[choice]);
    Arrays.sort(remaining);
    boolean concerned = conditions.concern(choice);
    boolean exhausted = true;
    for (int i = 0; exhausted && i < remaining.length; i++) {
      Option option = options.get(choice).get(remaining[i]);
      taken[choice] = remaining[i];
      option.take(left, 1);
      if (concerned) {
        conditions.take(choice, remaining[i]);
      }
      exhausted = exhaust(concerned);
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
    for (int choice = 0; choice < open.length; choice++) {
      double freedom = (open[choice] - 1) / (1.0 + failures[choice]);
      if (taken[choice] < 0 && freedom < least) {
        best = choice;
        least = freedom;
      }
    }
    return best;
  }
}
