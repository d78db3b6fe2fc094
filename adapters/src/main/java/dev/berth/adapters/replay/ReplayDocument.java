package dev.berth.adapters.replay;

import dev.berth.adapters.report.Json;
import dev.berth.adapters.report.OmitEmpty;
import dev.berth.adapters.report.ShareDocument;
import dev.berth.adapters.trace.Trace;
import dev.berth.adapters.trace.TraceJob;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.problem.CostLimit;
import dev.berth.engine.verdict.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One replay's result. Times and waits are seconds, on the trace's clock.
 *
 * @param label the solver and rules that decided
 * @param origin when that clock reads 0; absent unless the trace has dates
 * @param against the replay that this one is compared with
 */
public record ReplayDocument(
    String label,
    @Nullable Instant origin,
    ReplaySummary summary,
    List<WaitGroup> teams,
    List<WaitGroup> sizes,
    UseOverTime use,
    List<ReplayedJob> jobs,
    @Nullable ReplayDocument against,
    @Nullable Purchase purchase,
    @OmitEmpty List<String> warnings) {

  /**
   * The waits are those of the jobs that ran.
   *
   * @param restarts runs that a preemption, an outage or a move cut short
   * @param bill of the jobs; absent if nothing has a price
   */
  public record ReplaySummary(
      int jobs,
      int neverRan,
      Number meanWait,
      Number p50Wait,
      Number p95Wait,
      Number worstWait,
      int preemptions,
      int restarts,
      @Nullable Number bill,
      Number start,
      Number end,
      boolean complete) {}

  /** The jobs of one team or size. */
  public record WaitGroup(
      String name,
      int jobs,
      int neverRan,
      Number meanWait,
      Number p50Wait,
      Number p95Wait,
      Number worstWait,
      int preemptions) {}

  /** A job, with the start and clusters of the run that it finished, or else why it has none. */
  public record ReplayedJob(
      String name,
      String namespace,
      String team,
      Number submitted,
      @Nullable Number started,
      @Nullable Number finished,
      List<ShareDocument> clusters,
      @OmitEmpty int preemptions,
      @OmitEmpty int restarts,
      @OmitEmpty String cause,
      @OmitEmpty String reason) {}

  /** Sums up a timeline, and bills it at these prices of an hour. */
  public static ReplayDocument of(String label, Timeline timeline, List<Verdict.Price> prices) {
    List<Timeline.JobResult> jobs = timeline.jobs();
    Trace trace = timeline.scenario().trace();
    WaitGroup all = group("", jobs);
    JobSizes sizes = new JobSizes(trace);
    return new ReplayDocument(
        label,
        trace.dated() ? trace.origin() : null,
        new ReplaySummary(
            all.jobs,
            all.neverRan,
            all.meanWait,
            all.p50Wait,
            all.p95Wait,
            all.worstWait,
            timeline.preemptions(),
            jobs.stream().mapToInt(Timeline.JobResult::restarts).sum(),
            prices.isEmpty() ? null : Json.figure(bill(timeline, prices)),
            seconds(timeline.scenario().start()),
            seconds(timeline.end()),
            timeline.complete()),
        groups(jobs, TraceJob::team, team -> team),
        groups(jobs, sizes::rank, sizes::name),
        UseOverTime.of(timeline),
        jobs.stream().map(ReplayDocument::job).toList(),
        null,
        null,
        List.of());
  }

  public ReplayDocument with(
      @Nullable ReplayDocument other, @Nullable Purchase bought, List<String> all) {
    return new ReplayDocument(label, origin, summary, teams, sizes, use, jobs, other, bought, all);
  }

  private static <K extends Comparable<K>> List<WaitGroup> groups(
      List<Timeline.JobResult> jobs, Function<TraceJob, K> key, Function<K, String> name) {
    Map<K, List<Timeline.JobResult>> groups =
        jobs.stream()
            .collect(
                Collectors.groupingBy(
                    each -> key.apply(each.job()), TreeMap::new, Collectors.toList()));
    return groups.entrySet().stream()
        .map(each -> group(name.apply(each.getKey()), each.getValue()))
        .toList();
  }

  private static WaitGroup group(String name, List<Timeline.JobResult> jobs) {
    long[] waits = jobs.stream().flatMapToLong(each -> each.waited().stream()).sorted().toArray();
    return new WaitGroup(
        name,
        jobs.size(),
        jobs.size() - waits.length,
        seconds(Math.round(WaitStatistic.MEAN.of(waits))),
        seconds(Math.round(WaitStatistic.P50.of(waits))),
        seconds(Math.round(WaitStatistic.P95.of(waits))),
        seconds(Math.round(WaitStatistic.WORST.of(waits))),
        jobs.stream().mapToInt(Timeline.JobResult::preemptions).sum());
  }

  private static ReplayedJob job(Timeline.JobResult outcome) {
    TraceJob job = outcome.job();
    Long started = outcome.started();
    return new ReplayedJob(
        job.name(),
        job.namespace(),
        job.team(),
        seconds(job.submitted()),
        started == null ? null : seconds(started),
        started == null ? null : seconds(started + job.runTime()),
        ShareDocument.of(outcome.clusters()),
        outcome.preemptions(),
        outcome.restarts(),
        outcome.cause(),
        outcome.reason());
  }

  private static double bill(Timeline timeline, List<Verdict.Price> prices) {
    Map<String, List<Verdict.Price>> byCluster =
        prices.stream().collect(Collectors.groupingBy(each -> each.cluster().name()));
    double bill = 0;
    for (Timeline.Stint stint : timeline.stints()) {
      double hours = stint.ofTrace() ? (stint.until() - stint.from()) / 3_600_000.0 : 0;
      for (Share share : stint.workload().clusters()) {
        for (Verdict.Price price : byCluster.getOrDefault(share.cluster(), List.of())) {
          Resources taken = stint.workload().sizeOn(price.cluster()).footprint(share.replicas());
          bill +=
              hours * CostLimit.of(price, taken.quantity(price.resource()).units(price.resource()));
        }
      }
    }
    return Math.round(bill * 1e4) / 1e4;
  }

  static Number seconds(long millis) {
    return Json.figure(millis / 1000.0);
  }
}
