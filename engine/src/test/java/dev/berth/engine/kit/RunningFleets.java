package dev.berth.engine.kit;

import dev.berth.engine.Planner;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Report;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Taint;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rules.RuleBook;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Seeded running fleets with stateful, finished, unready, autoscaled and suspended work. */
public final class RunningFleets {
  public static final ResourceType JOB = new ResourceType("batch/v1", "Job");
  public static final ResourceType STATEFUL_SET = new ResourceType("apps/v1", "StatefulSet");
  public static final Taint OUTAGE = new Taint("outage", "", "NoExecute");

  private RunningFleets() {}

  public static Report completed(String cluster) {
    return new Report(
        cluster,
        true,
        "",
        "Healthy",
        Map.of("conditions", List.of(Map.of("type", "Complete", "status", "True"))));
  }

  public static Report ready(String cluster, int replicas) {
    return new Report(cluster, true, "", "Unhealthy", Map.of("readyReplicas", replicas));
  }

  /** Five clusters, of which some are dead. None reports its use, so that follows the bindings. */
  public static Fleet fleet(long seed) {
    Random random = new Random(seed);
    Fleet fresh = RandomFleets.fleet(seed, 5, 14, 5);
    Fleet placed =
        Fleets.after(
            fresh,
            Planner.plan(
                fresh,
                RuleBook.builtIn().evaluate(fresh),
                PlanOptions.defaults().withTimeLimit(Duration.ZERO)));
    List<Cluster> clusters =
        placed.clusters().stream()
            .map(
                each ->
                    each.toBuilder()
                        .useKnown(false)
                        .used(Resources.NONE)
                        .terminating(false)
                        .allocatable(each.allocatable().times(1 + random.nextInt(2)))
                        .ready(random.nextInt(5) > 0)
                        .build())
            .toList();
    return Fleet.of(
        clusters,
        placed.workloads().stream().map(each -> varied(each, random)).toList(),
        placed.quotas());
  }

  private static Workload varied(Workload workload, Random random) {
    if (!workload.running() || !workload.needs().runsPods()) {
      return workload;
    }
    Workload.Builder varied = workload.toBuilder();
    List<String> names = workload.clusters().stream().map(Share::cluster).toList();
    switch (random.nextInt(9)) {
      case 0, 1 -> varied.type(STATEFUL_SET);
      case 2 -> varied.type(JOB).reports(names.stream().map(RunningFleets::completed).toList());
      case 3 ->
          varied.type(JOB).reports(names.stream().skip(1).map(RunningFleets::completed).toList());
      case 4 -> varied.reports(List.of(ready(names.get(0), random.nextInt(2))));
      case 5 -> varied.labels(Map.of("resourcetemplate.karmada.io/retain-replicas", "true"));
      case 6 -> varied.dispatchSuspendedOn(List.of("c" + random.nextInt(5)));
      default -> {}
    }
    return varied.build();
  }

  /** The same fleet once owners have scaled some of its workloads, to zero too. */
  public static Fleet scaled(Fleet fleet, long seed) {
    Random random = new Random(~seed);
    return Fleet.of(
        fleet.clusters(),
        fleet.workloads().stream()
            .map(
                each ->
                    each.replicas() == 0 || random.nextBoolean()
                        ? each
                        : each.toBuilder()
                            .needs(
                                new Needs(
                                    random.nextInt(8), each.needs().requirements(), List.of()))
                            .build())
            .toList(),
        fleet.quotas());
  }
}
