package dev.berth.engine.packing;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;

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

    boolean fits(long[] left) {
      for (int k = 0; k < rows.length; k++) {
        if (amounts[k] > left[rows[k]]) {
          return false;
        }
      }
      return true;
    }

    /** Takes its amounts of what is left or, with a negative sign, gives them back. */
    void take(long[] left, int sign) {
      for (int k = 0; k < rows.length; k++) {
        left[rows[k]] -= sign * amounts[k];
      }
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
}
