package dev.berth.adapters.replay;

import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.trace.Outage;
import dev.berth.adapters.trace.Trace;
import dev.berth.adapters.trace.TraceJob;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.rules.RuleBook;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What is replayed.
 *
 * @param clusters each with the use that is none of {@code standing}'s
 * @param standing the fleet's own work, which is there from the start and never ends
 * @param workloads one for each of the trace's jobs
 */
public record Scenario(
    List<Cluster> clusters,
    List<Quota> quotas,
    List<Workload> standing,
    Trace trace,
    List<Workload> workloads,
    List<Outage> outages) {

  /**
   * A job of the trace replaces the fleet's of that name, since an export has those that still run.
   *
   * @param empty whether to leave out all that runs on the fleet
   */
  public static Scenario of(
      Snapshot snapshot,
      Trace trace,
      List<Outage> outages,
      boolean empty,
      Supplier<RuleBook> rules) {
    Fleet fleet = snapshot.fleet();
    List<Workload> workloads = TraceWorkloads.of(trace, snapshot, rules);
    Set<WorkloadId> replayed = workloads.stream().map(Workload::id).collect(Collectors.toSet());
    Fleet summed =
        fleet.withClusters(
            fleet.clusters().stream().map(each -> besides(each, Resources.NONE)).toList());
    List<Cluster> clusters = new ArrayList<>();
    for (int i = 0; i < fleet.clusters().size(); i++) {
      Cluster cluster = fleet.clusters().get(i);
      clusters.add(
          besides(
              cluster,
              empty ? Resources.NONE : cluster.used().above(summed.clusters().get(i).used())));
    }
    return new Scenario(
        clusters,
        fleet.quotas(),
        fleet.workloads().stream().filter(each -> !empty && !replayed.contains(each.id())).toList(),
        trace,
        workloads,
        outages);
  }

  /**
   * Its bindings are added to this use. Its resource models describe only the moment of the export.
   */
  private static Cluster besides(Cluster cluster, Resources others) {
    return cluster.toBuilder().useKnown(false).used(others).grades(List.of()).build();
  }

  Scenario withClusters(List<Cluster> others) {
    return new Scenario(others, quotas, standing, trace, workloads, outages);
  }

  public Instant startTime() {
    return trace.origin().plusMillis(start());
  }

  /** When the first job arrives. */
  long start() {
    return trace.jobs().stream().mapToLong(TraceJob::submitted).min().orElse(0);
  }

  /** The clusters, the fleet's work and the jobs, all at once. */
  public Fleet whole() {
    return Fleet.of(
        clusters, Stream.concat(standing.stream(), workloads.stream()).toList(), quotas);
  }
}
