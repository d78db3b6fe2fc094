package dev.berth.adapters.replay;

import dev.berth.adapters.report.Json;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Share;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Averages over equal steps of a replay, from its start.
 *
 * @param step its length in seconds
 * @param waiting how many jobs wait
 */
public record UseOverTime(Number step, List<Number> waiting, List<ResourceUse> resources) {
  private static final int STEPS = 180;

  /**
   * One resource that jobs ask for, over all clusters, in cores, bytes or devices.
   *
   * @param mean of {@code used}
   */
  public record ResourceUse(String name, Number allocatable, Number mean, List<Number> used) {}

  /** Sums what lasts for a while into the steps that it overlaps. */
  private static final class StepSums {
    final double[] sums = new double[STEPS];
    final long start;
    final double step;

    StepSums(Timeline timeline) {
      start = timeline.scenario().start();
      step = Math.max(1, timeline.end() - start) / (double) STEPS;
    }

    void add(long from, long until, double amount) {
      double first = (from - start) / step;
      double last = (until - start) / step;
      for (int at = (int) first; at < STEPS && at < last; at++) {
        sums[at] += amount * (Math.min(last, at + 1) - Math.max(first, at));
      }
    }

    List<Number> figures() {
      return Arrays.stream(sums).mapToObj(UseOverTime::rounded).toList();
    }
  }

  static UseOverTime of(Timeline timeline) {
    StepSums waiting = new StepSums(timeline);
    for (Timeline.JobResult each : timeline.jobs()) {
      waiting.add(
          each.job().submitted(), Objects.requireNonNullElse(each.started(), timeline.end()), 1);
    }
    return new UseOverTime(
        ReplayDocument.seconds(Math.round(waiting.step)),
        waiting.figures(),
        timeline.scenario().trace().jobs().stream()
            .flatMap(each -> each.requests().names().stream())
            .distinct()
            .sorted()
            .map(name -> use(timeline, name))
            .toList());
  }

  private static ResourceUse use(Timeline timeline, String resource) {
    StepSums used = new StepSums(timeline);
    Map<String, Cluster> clusters = new HashMap<>();
    double allocatable = 0;
    for (Cluster cluster : timeline.scenario().clusters()) {
      clusters.put(cluster.name(), cluster);
      allocatable += cluster.allocatable().amount(resource);
      used.add(used.start, timeline.end(), cluster.used().amount(resource));
    }
    for (Timeline.Stint stint : timeline.stints()) {
      for (Share share : stint.workload().activeClusters()) {
        Cluster cluster = clusters.get(share.cluster());
        if (cluster != null) {
          used.add(
              stint.from(),
              stint.until(),
              stint.workload().sizeOn(cluster).footprint(share.replicas()).amount(resource));
        }
      }
    }
    return new ResourceUse(
        resource,
        rounded(allocatable),
        rounded(Arrays.stream(used.sums).average().orElse(0)),
        used.figures());
  }

  private static Number rounded(double amount) {
    return Json.figure(Math.rint(amount * 1000) / 1000);
  }
}
