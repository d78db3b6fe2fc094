package dev.berth.engine.explain;

import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Sends each dependency to the clusters of the bindings that require it. */
public final class Dependencies {
  private Dependencies() {}

  /** May be asked again once some parents' decisions have changed. */
  public static List<Decision> follow(List<Decision> decisions) {
    if (decisions.stream()
        .allMatch(
            each -> each.workload().hasPlacement() && each.workload().requiredBy().isEmpty())) {
      return decisions;
    }
    Map<WorkloadId, Decision> byId = new HashMap<>();
    decisions.forEach(each -> byId.put(each.workload().id(), each));
    return decisions.stream().map(each -> follow(each, byId)).toList();
  }

  private static Decision follow(Decision decision, Map<WorkloadId, Decision> byId) {
    Workload workload = decision.workload();
    List<Decision> parents =
        workload.requiredBy().stream()
            .map(byId::get)
            .filter(parent -> parent != null && parent.workload().hasPlacement())
            .toList();
    List<String> clusters =
        parents.stream()
            .flatMap(parent -> parent.clusters().stream())
            .map(Share::cluster)
            .distinct()
            .sorted()
            .toList();
    Decision.Builder builder = decision.toBuilder().follows(clusters);
    if (workload.hasPlacement()) {
      return builder.build();
    }
    if (parents.isEmpty()) {
      return workload.running()
          ? decision
          : builder
              .status(Status.PENDING)
              .cause(Cause.NO_PLACEMENT)
              .reason("it has no placement, and no binding in the input requires it")
              .build();
    }
    if (clusters.isEmpty()) {
      return builder
          .status(Status.PENDING)
          .clusters(workload.clusters())
          .cause(Cause.PARENT_UNPLACED)
          .reason("it follows " + parents.get(0).workload() + ", which has no cluster")
          .build();
    }
    return builder
        .status(parents.stream().anyMatch(Decision::changed) ? Status.PLACED : Status.KEPT)
        .cause(Cause.NONE)
        .reason("")
        .clusters(
            Stream.concat(workload.clusters().stream().map(Share::cluster), clusters.stream())
                .distinct()
                .sorted()
                .map(name -> new Share(name, 0))
                .toList())
        .build();
  }
}
