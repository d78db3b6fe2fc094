package dev.berth.adapters.replay;

import dev.berth.adapters.trace.TraceJob;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What happened in a replay. Times are milliseconds on the trace's clock.
 *
 * @param jobs one for each of the trace's, in the same order
 * @param preemptions of the jobs and of the fleet's own work
 * @param complete false if it was stopped before its end
 */
public record Timeline(
    Scenario scenario,
    List<JobResult> jobs,
    List<Stint> stints,
    int preemptions,
    long end,
    boolean complete) {
  /**
   * What became of a job.
   *
   * @param started when the run began that it finished; null if it finished none
   * @param restarts how often it lost its progress, by preemption or otherwise
   * @param cause why it never ran, without its numbers; else empty
   */
  public record JobResult(
      TraceJob job,
      @Nullable Long started,
      List<Share> clusters,
      int preemptions,
      int restarts,
      String cause,
      String reason) {
    /**
     * Until the start of the run that it finished, so a run that was cut short counts as waiting.
     */
    OptionalLong waited() {
      return started == null ? OptionalLong.empty() : OptionalLong.of(started - job.submitted());
    }
  }

  /** A time during which a workload ran on its clusters. */
  public record Stint(Workload workload, long from, long until, boolean ofTrace) {}
}
