package dev.berth.engine.packing;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.IntStream;

/**
 * A multiple-choice knapsack: each choice takes one of its options, and what they take in all must
 * fit the room of every row.
 */
public record Packing(long[] room, List<List<Option>> choices) {
  /** Takes positive amounts of some rows, which are ascending. */
  public record Option(int[] rows, long[] amounts) {
    public static Option of(SortedMap<Integer, Long> amounts) {
      int size = (int) amounts.values().stream().filter(amount -> amount > 0).count();
      Option option = new Option(new int[size], new long[size]);
      int at = 0;
      for (Map.Entry<Integer, Long> each : amounts.entrySet()) {
        if (each.getValue() > 0) {
          option.rows[at] = each.getKey();
          option.amounts[at++] = each.getValue();
        }
      }
      return option;
    }

    /** The same with an amount of one more row, which comes after its own. */
    public Option and(int row, long amount) {
      Option longer =
          new Option(Arrays.copyOf(rows, rows.length + 1), Arrays.copyOf(amounts, rows.length + 1));
      longer.rows[rows.length] = row;
      longer.amounts[rows.length] = amount;
      return amount > 0 ? longer : this;
    }

    boolean fits(long[] left) {
      for (int k = 0; k < rows.length; k++) {
        if (amounts[k] > left[rows[k]]) {
          return false;
        }
      }
      return true;
    }

    /** Takes its amounts of what is left or, with a negative sign, gives them back. */
    public void take(long[] left, int sign) {
      for (int k = 0; k < rows.length; k++) {
        left[rows[k]] -= sign * amounts[k];
      }
    }

    public double cost(double[] prices) {
      double sum = 0;
      for (int k = 0; k < rows.length; k++) {
        sum += prices[rows[k]] * (double) amounts[k];
      }
      return sum;
    }

    void addTo(double[] use, double share) {
      for (int k = 0; k < rows.length; k++) {
        use[rows[k]] += share * (double) amounts[k];
      }
    }

    /** With the rows renumbered, and without those whose new number is negative. */
    private Option renumbered(int[] numbers) {
      Option option = new Option(new int[rows.length], new long[rows.length]);
      int size = 0;
      for (int k = 0; k < rows.length; k++) {
        if (numbers[rows[k]] >= 0) {
          option.rows[size] = numbers[rows[k]];
          option.amounts[size++] = amounts[k];
        }
      }
      return new Option(Arrays.copyOf(option.rows, size), Arrays.copyOf(option.amounts, size));
    }

    /** Whether it takes no more of any row than the other does. */
    public boolean within(Option other) {
      int at = 0;
      for (int k = 0; k < rows.length; k++) {
        while (at < other.rows.length && other.rows[at] < rows[k]) {
          at++;
        }
        if (at == other.rows.length || other.rows[at] > rows[k] || other.amounts[at] < amounts[k]) {
          return false;
        }
      }
      return true;
    }
  }

  /** The same choices over only the rows that they could overdraw. */
  Packing withoutAmpleRows() {
    double[] most = new double[room.length];
    for (List<Option> options : choices) {
      long[] largest = new long[room.length];
      for (Option option : options) {
        for (int k = 0; k < option.rows.length; k++) {
          largest[option.rows[k]] = Math.max(largest[option.rows[k]], option.amounts[k]);
        }
      }
      for (int row = 0; row < most.length; row++) {
        most[row] += (double) largest[row];
      }
    }
    int[] scarce = IntStream.range(0, room.length).filter(row -> most[row] > room[row]).toArray();
    int[] numbers = new int[room.length];
    Arrays.setAll(numbers, row -> Arrays.binarySearch(scarce, row));
    return new Packing(
        Arrays.stream(scarce).mapToLong(row -> room[row]).toArray(),
        choices.stream()
            .map(options -> options.stream().map(each -> each.renumbered(numbers)).toList())
            .toList());
  }

  /** For each row, the mean of what the options that use it take; 0 if none does. */
  double[] typicalAmounts() {
    double[] sums = new double[room.length];
    int[] users = new int[room.length];
    for (List<Option> options : choices) {
      for (Option option : options) {
        for (int k = 0; k < option.rows.length; k++) {
          sums[option.rows[k]] += (double) option.amounts[k];
          users[option.rows[k]]++;
        }
      }
    }
    Arrays.setAll(sums, row -> sums[row] / Math.max(1, users[row]));
    return sums;
  }
}
