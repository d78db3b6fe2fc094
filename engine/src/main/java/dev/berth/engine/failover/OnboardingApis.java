package dev.berth.engine.failover;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The APIs that new clusters will serve once the definitions that others wait for have landed. */
final class OnboardingApis {
  private record Expected(String cluster, WorkloadId definition, ResourceType type) {}

  private final Fleet fleet;
  private final Set<Expected> expected = new HashSet<>();

  OnboardingApis(Fleet fleet, List<String> clusters, RolloutOrder order) {
    this.fleet = fleet;
    Map<WorkloadId, Workload> definitions = new HashMap<>();
    fleet.workloads().stream()
        .filter(each -> !each.defines().isEmpty())
        .forEach(each -> definitions.put(each.id(), each));
    List<Cluster> joining =
        fleet.clusters().stream().filter(each -> clusters.contains(each.name())).toList();
    for (Workload workload : fleet.workloads()) {
      for (WorkloadId first : order.after(workload.id())) {
        Workload definition = definitions.get(first);
        if (definition != null && definition.defines().contains(workload.type())) {
          joining.stream()
              .filter(each -> !each.serves(workload.type()) && !definition.runsOn(each))
              .forEach(each -> expected.add(new Expected(each.name(), first, workload.type())));
        }
      }
    }
  }

  /** The fleet, with clusters that serve what is still expected of them. */
  Fleet fleet() {
    return expected.isEmpty()
        ? fleet
        : fleet.withClusters(fleet.clusters().stream().map(this::serving).toList());
  }

  private Cluster serving(Cluster cluster) {
    Set<ResourceType> apis = new HashSet<>(cluster.apis());
    expected.stream()
        .filter(each -> each.cluster().equals(cluster.name()))
        .forEach(each -> apis.add(each.type()));
    return cluster.toBuilder().apis(apis).build();
  }

  /**
   * Stops expecting the APIs whose definitions the plan does not land, and says if there were any.
   */
  boolean retract(Plan plan) {
    Map<WorkloadId, Decision> decisions =
        plan.decisions().stream()
            .collect(Collectors.toMap(each -> each.workload().id(), each -> each));
    return expected.removeIf(
        each -> {
          Decision decision = decisions.get(each.definition());
          return decision == null
              || decision.clusters().stream()
                  .noneMatch(share -> share.cluster().equals(each.cluster()));
        });
  }
}
