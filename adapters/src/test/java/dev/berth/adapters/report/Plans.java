package dev.berth.adapters.report;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.ClusterUse;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.Status;
import dev.berth.engine.plan.Tier;
import java.util.List;

/** Plans put together by hand, for the reports to show. */
final class Plans {
  private Plans() {}

  static Workload.Builder workload(String name) {
    return Workload.builder(
        new WorkloadId("shop", name), new ResourceType("apps/v1", "Deployment"));
  }

  static Decision placed(String name, Share... shares) {
    return Decision.builder(workload(name).build(), Status.PLACED)
        .clusters(List.of(shares))
        .build();
  }

  static Decision pending(String name, String rule, String resource, String reason) {
    return Decision.builder(workload(name).build(), Status.PENDING)
        .rule(rule)
        .cause(Cause.OVER_CAPACITY, resource)
        .reason(reason)
        .build();
  }

  static ClusterUse use(
      String name, String allocatable, String before, String after, String growth) {
    Cluster cluster =
        Cluster.builder(name)
            .capacityKnown(!allocatable.isEmpty())
            .allocatable(Resources.parse(allocatable))
            .used(Resources.parse(before))
            .build();
    return new ClusterUse(cluster, Resources.parse(after), Resources.parse(growth));
  }

  static Plan.Builder plan(List<Decision> decisions) {
    return Plan.builder()
        .decisions(decisions)
        .clusters(List.of())
        .tiers(List.of())
        .warnings(List.of())
        .solver("default")
        .seed(0)
        .ending(Ending.COMPLETE)
        .verified(true);
  }

  /** One of each thing that a report can show. */
  static Plan varied() {
    Workload scaled =
        workload("api").clusters(List.of(new Share("paris", 1))).dispatchSuspended(true).build();
    Workload stray = workload("old").clusters(List.of(new Share("dublin", 2))).build();
    return plan(List.of(
            Decision.builder(scaled, Status.PLACED)
                .clusters(List.of(new Share("dublin", 1), new Share("paris", 3)))
                .priority(10)
                .difference("paris is full")
                .build(),
            Decision.builder(stray, Status.KEPT)
                .drift(List.of(new Obstacle("dublin", "taints", "has taint gpu", false)))
                .build(),
            pending("train", "capacity", "cpu", "needs 8 cpu; 6 is free")))
        .clusters(
            List.of(
                use("dublin", "cpu=10, memory=7322118Mi", "cpu=2", "cpu=4, memory=1Gi", ""),
                use("paris", "cpu=4", "cpu=1", "cpu=5", "cpu=1")))
        .tiers(List.of(new Tier(10, 1, 1, 0, 1), new Tier(0, 1, 0, 0, 1)))
        .warnings(List.of("no policy selects shop/cache"))
        .build();
  }
}
