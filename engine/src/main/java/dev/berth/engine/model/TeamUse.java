package dev.berth.engine.model;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * A team's totals at one time.
 *
 * @param recent the average of its use, in which the past counts half for each half-life gone by
 */
public record TeamUse(
    Resources used,
    int running,
    int waiting,
    Map<String, Double> recent,
    Duration halfLife,
    Instant time) {
  public static final TeamUse NONE = counting(0, 0);

  private static final double NEGLIGIBLE = 1e-4;

  /** For a team whose use nobody keeps. */
  public static TeamUse counting(int running, int waiting) {
    return new TeamUse(Resources.NONE, running, waiting, Map.of(), Duration.ZERO, Instant.EPOCH);
  }

  /** The same later, if its use has not changed meanwhile. */
  public TeamUse at(Instant now) {
    double kept = weight(time, now);
    Map<String, Double> average = new HashMap<>();
    recent.forEach((name, amount) -> average.put(name, amount * kept));
    used.names().forEach(name -> average.merge(name, used.amount(name) * (1 - kept), Double::sum));
    average.entrySet().removeIf(each -> each.getValue() < NEGLIGIBLE && !used.has(each.getKey()));
    return new TeamUse(used, running, waiting, average, halfLife, now);
  }

  /** The same if it had also held these amounts for a time in the past. */
  public TeamUse having(Resources held, Instant from, Instant until) {
    double part = Math.max(0, weight(until, time) - weight(from, time));
    Map<String, Double> average = new HashMap<>(recent);
    held.names().forEach(name -> average.merge(name, held.amount(name) * part, Double::sum));
    return new TeamUse(used, running, waiting, average, halfLife, time);
  }

  public TeamUse withHalfLife(Duration other) {
    return new TeamUse(used, running, waiting, recent, other, time);
  }

  /** The part of the average that is older than {@code then}. */
  private double weight(Instant then, Instant now) {
    long age = Math.max(0, now.toEpochMilli() - then.toEpochMilli());
    return halfLife.isZero() ? 0 : Math.pow(0.5, (double) age / (double) halfLife.toMillis());
  }

  /** What a workload holds of its team's use. */
  public static Resources heldBy(Workload workload) {
    long units = unitsHeld(workload);
    return units == 0 ? Resources.NONE : unitOf(workload).times(units);
  }

  /** One unit of it, as it runs. */
  public static Resources unitOf(Workload workload) {
    return asItRuns(workload).unitFootprint();
  }

  public static long unitsHeld(Workload workload) {
    long units = 0;
    for (Share share : workload.activeClusters()) {
      units += asItRuns(workload).unitsOf(share.replicas());
    }
    return units;
  }

  private static Needs asItRuns(Workload workload) {
    return Objects.requireNonNullElse(workload.runningNeeds(), workload.needs());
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
    return new TeamUse(used.above(part), running, waiting, recent, halfLife, time);
  }
}
