package dev.berth.engine.model;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * A team's totals at one time.
 *
 * @param recent the average of its use, in which the past counts half for each hour gone by
 */
public record TeamUse(
    Resources used, int running, int waiting, Map<String, Double> recent, Instant time) {
  public static final TeamUse NONE = new TeamUse(Resources.NONE, 0, 0, Map.of(), Instant.EPOCH);

  private static final double HALF_LIFE_MILLIS = (double) Duration.ofHours(1).toMillis();
  private static final double NEGLIGIBLE = 1e-4;

  /** The same later, if its use has not changed meanwhile. */
  public TeamUse at(Instant now) {
    double kept =
        Math.pow(0.5, Math.max(0, Duration.between(time, now).toMillis()) / HALF_LIFE_MILLIS);
    Map<String, Double> average = new HashMap<>();
    recent.forEach((name, amount) -> average.put(name, amount * kept));
    used.names().forEach(name -> average.merge(name, used.amount(name) * (1 - kept), Double::sum));
    average.entrySet().removeIf(each -> each.getValue() < NEGLIGIBLE && !used.has(each.getKey()));
    return new TeamUse(used, running, waiting, average, now);
  }

  /** What a workload holds of its team's use. */
  public static Resources heldBy(Workload workload) {
    Needs running = workload.runningNeeds();
    Needs needs = running == null ? workload.needs() : running;
    long units = 0;
    for (Share share : workload.activeClusters()) {
      units += needs.unitsOf(share.replicas());
    }
    return units == 0 ? Resources.NONE : needs.unitFootprint().times(units);
  }

  public static boolean runs(Workload workload) {
    return workload.needs().runsPods() && !workload.activeClusters().isEmpty();
  }

  /** Whether a workload is in its team's queue, and has yet to start. */
  public static boolean waits(Workload workload) {
    return workload.hasPlacement()
        && !workload.running()
        && workload.needs().runsPods()
        && !workload.suspended()
        && workload.offLimits().isEmpty()
        && !workload.finished();
  }

  /** The same without a part of what is {@link #used}. */
  public TeamUse less(Resources part) {
    return new TeamUse(used.above(part), running, waiting, recent, time);
  }
}
