package dev.berth.engine.failover;

import static dev.berth.engine.kit.Fleets.shares;

import dev.berth.engine.kit.Fleets;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.FailoverPolicy;
import dev.berth.engine.model.PurgeMode;
import dev.berth.engine.model.Report;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Taint;
import dev.berth.engine.model.Workload;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Running workloads and failing clusters, for this package's tests. */
final class Stage {
  static final Instant NOW = Instant.parse("2026-03-01T10:00:00Z");
  static final Taint OUTAGE = new Taint("outage", "", "NoExecute", NOW.minusSeconds(100));

  private Stage() {}

  /** A cluster whose use is that of the bindings on it. */
  static Cluster.Builder site(String name, int cpu) {
    return Cluster.builder(name)
        .capacityKnown(true)
        .allocatable(Resources.parse("pods=1000, cpu=" + cpu));
  }

  static Cluster.Builder down(String name, int cpu) {
    return site(name, cpu).taints(List.of(OUTAGE));
  }

  /** One settled replica that needs one cluster. */
  static Workload.Builder job(String name, int cpu, String cluster) {
    return settled(Fleets.workload(name, 1, "cpu=" + cpu, Fleets.oneCluster()), cluster + ":1");
  }

  static Workload.Builder settled(Workload.Builder workload, String shares) {
    return workload.clusters(shares(shares)).placementChanged(false);
  }

  static FailoverPolicy saving(PurgeMode mode, String jsonPath) {
    return new FailoverPolicy(
        null,
        new FailoverPolicy.Handling(
            mode, 0, 0, List.of(new FailoverPolicy.StateRule("job-id", jsonPath))),
        false);
  }

  static List<Report> reporting(String cluster, String health, String jobId) {
    return List.of(new Report(cluster, true, "", health, Map.of("id", jobId)));
  }

  /** Such as {@code web [paris:2]} or {@code web stranded}. */
  static List<String> outcomes(List<Displaced> displaced) {
    return displaced.stream()
        .map(
            each ->
                each.workload().id().name()
                    + " "
                    + (each.stranded() ? "stranded" : each.decision().clusters()))
        .toList();
  }
}
