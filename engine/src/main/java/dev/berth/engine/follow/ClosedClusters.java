package dev.berth.engine.follow;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The clusters that an operation closes to pods: those that their own verdicts allow, but to which
 * their Service, or an object that they name, cannot follow.
 */
public final class ClosedClusters {
  private record Closure(String cluster, Reason reason) {}

  private final Map<WorkloadId, List<Closure>> closures = new HashMap<>();

  private ClosedClusters(
      Fleet fleet, Rulings rulings, Predicate<Workload> objects, Predicate<Workload> pods) {
    List<Workload> followers =
        fleet.workloads().stream()
            .filter(objects)
            .filter(
                each -> Prevailing.first(rulings.binding(each), Verdict.FollowPods.class) != null)
            .toList();
    if (followers.isEmpty()) {
      return;
    }
    PodIndex index = new PodIndex(fleet.workloads(), true);
    Map<WorkloadId, Item> items =
        new Problem(fleet, rulings, Catalogue.CONSTRAINTS)
            .items().stream().collect(Collectors.toMap(item -> item.workload().id(), item -> item));
    for (Workload follower : followers) {
      List<Item> served =
          index.selectedBy(follower).stream()
              .filter(pods)
              .map(each -> Objects.requireNonNull(items.get(each.id())))
              .toList();
      if (!served.isEmpty()) {
        add(Objects.requireNonNull(items.get(follower.id())), served, fleet.clusters(), rulings);
      }
    }
  }

  /** For moves that Berth chooses. What an owner's change asks for is not among them. */
  public static ClosedClusters toVoluntaryMoves(Fleet fleet, Rulings rulings) {
    return new ClosedClusters(
        fleet,
        rulings,
        any -> true,
        pods -> {
          Verdict.Replan replan = Prevailing.replan(rulings.binding(pods));
          return pods.running() && (replan == null || replan.mode() == Verdict.Mode.EXTEND);
        });
  }

  /** Where pods would not start. */
  public static ClosedClusters byNamedObjects(Fleet fleet, Rulings rulings) {
    return new ClosedClusters(
        fleet, rulings, object -> object.template().podSelector().isEmpty(), any -> true);
  }

  /** Where pods would start, but lack a Service. */
  public static ClosedClusters byServices(Fleet fleet, Rulings rulings) {
    return new ClosedClusters(
        fleet, rulings, object -> !object.template().podSelector().isEmpty(), any -> true);
  }

  private void add(Item follower, List<Item> served, List<Cluster> clusters, Rulings rulings) {
    Workload object = follower.workload();
    List<Verdict> verdicts = rulings.binding(object);
    Reason rule =
        Objects.requireNonNull(Prevailing.first(verdicts, Verdict.FollowPods.class)).reason();
    boolean held = Prevailing.first(verdicts, Verdict.Hold.class) != null;
    for (int cluster = 0; cluster < clusters.size(); cluster++) {
      if (follower.current().has(cluster) || (!held && follower.mayUse(cluster))) {
        continue;
      }
      String name = clusters.get(cluster).name();
      Reason reason =
          new Reason(
              rule.rule(),
              rule.builtIn(),
              "its %s %s may not go to %s",
              List.of(object.kind(), object.name(), name));
      for (Item pods : served) {
        if (!pods.current().has(cluster) && pods.mayUse(cluster)) {
          closures
              .computeIfAbsent(pods.workload().id(), first -> new ArrayList<>())
              .add(new Closure(name, reason));
        }
      }
    }
  }

  /** Denies the arrivals, in this or a later state of the fleet. */
  public Scope scope(Fleet fleet) {
    Scope.Builder scope = Scope.builder();
    Map<String, Cluster> clusters =
        fleet.clusters().stream().collect(Collectors.toMap(Cluster::name, each -> each));
    for (Workload pods : fleet.workloads()) {
      for (Closure closure : of(pods)) {
        Cluster cluster = clusters.get(closure.cluster());
        if (cluster != null) {
          scope.close(pods, cluster, Verdict.Closure.ARRIVAL, closure.reason());
        }
      }
    }
    return scope.build();
  }

  /** Whether one of the fleet's clusters is closed to the workload. */
  public boolean restricts(Workload pods, Fleet fleet) {
    return fleet.clusters().stream().anyMatch(each -> !reasons(pods, each.name()).isEmpty());
  }

  /** Why the cluster is closed to the workload; empty if it is not. */
  public List<Reason> reasons(Workload pods, String cluster) {
    return of(pods).stream()
        .filter(closure -> closure.cluster().equals(cluster))
        .map(Closure::reason)
        .toList();
  }

  private List<Closure> of(Workload pods) {
    return closures.getOrDefault(pods.id(), List.of());
  }
}
