package dev.berth.adapters.replay;

import dev.berth.adapters.report.KebabCased;
import java.util.Arrays;

/** A figure that sums up waits. */
public enum WaitStatistic implements KebabCased {
  MEAN(0),
  P50(50),
  P95(95),
  WORST(100);

  private final int percent;

  WaitStatistic(int percent) {
    this.percent = percent;
  }

  /** Of waits in ascending order; 0 of none. A percentile is one of them, by nearest rank. */
  double of(long[] sorted) {
    if (sorted.length == 0 || this == MEAN) {
      return Arrays.stream(sorted).asDoubleStream().average().orElse(0);
    }
    return sorted[rank(sorted.length) - 1];
  }

  private int rank(int count) {
    return (int) ((count * (long) percent + 99) / 100);
  }

  /** Whether it is over a target whatever the other jobs wait, given those that have ended. */
  boolean exceeds(long target, int jobs, int late, double sum) {
    return this == MEAN ? sum > (double) target * jobs : late > jobs - rank(jobs);
  }
}
