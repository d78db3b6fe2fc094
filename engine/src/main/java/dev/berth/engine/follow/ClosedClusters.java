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
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The clusters that an operation closes to pods: those that their own verdicts allow, but to which
 * their Service, or an object that they name, cannot follow.
 */
public final class ClosedClusters {
  /** The reasons, by workload and cluster. */
  private final Map<WorkloadId, Map<String, List<Reason>>> closed = new HashMap<>();

  private ClosedClusters(
      Fleet fleet, Rulings rulings, Predicate<PodLink> chosen, Predicate<Workload> pods) {
    List<PodLink> links = PodLink.inOperation(fleet, rulings).stream().filter(chosen).toList();
    if (links.isEmpty()) {
      return;
    }
    // Where an item may go depends on its own verdicts alone.
    List<Workload> linked =
        links.stream()
            .flatMap(link -> Stream.concat(Stream.of(link.object()), link.pods().stream()))
            .distinct()
            .toList();
    Map<WorkloadId, Item> items = new HashMap<>();
    new Problem(fleet.withWorkloads(linked), rulings, Catalogue.CONSTRAINTS)
        .items()
        .forEach(item -> items.put(item.workload().id(), item));
    Function<Workload, Item> itemOf = each -> Objects.requireNonNull(items.get(each.id()));
    for (PodLink link : links) {
      add(
          link,
          itemOf.apply(link.object()),
          link.pods().stream().filter(pods).map(itemOf).toList(),
          fleet.clusters());
    }
  }

  /** For moves that Berth chooses. What an owner's change asks for is not among them. */
  public static ClosedClusters toVoluntaryMoves(Fleet fleet, Rulings rulings) {
    return new ClosedClusters(
        fleet,
        rulings,
        any -> true,
        pods -> pods.running() && Prevailing.trigger(rulings.binding(pods)) == null);
  }

  /** Where pods would not start. */
  public static ClosedClusters byNamedObjects(Fleet fleet, Rulings rulings) {
    return new ClosedClusters(fleet, rulings, link -> !link.selects(), any -> true);
  }

  /** Where pods would start, but lack a Service. */
  public static ClosedClusters byServices(Fleet fleet, Rulings rulings) {
    return new ClosedClusters(fleet, rulings, PodLink::selects, any -> true);
  }

  private void add(PodLink link, Item follower, List<Item> served, List<Cluster> clusters) {
    Workload object = link.object();
    for (int cluster = 0; cluster < clusters.size(); cluster++) {
      if (follower.current().has(cluster) || (!link.held() && follower.mayUse(cluster))) {
        continue;
      }
      String name = clusters.get(cluster).name();
      Reason reason =
          link.reason().reworded("its %s %s may not go to %s", object.kind(), object.name(), name);
      for (Item pods : served) {
        if (!pods.current().has(cluster) && pods.mayUse(cluster)) {
          closed
              .computeIfAbsent(pods.workload().id(), first -> new HashMap<>())
              .computeIfAbsent(name, first -> new ArrayList<>())
              .add(reason);
        }
      }
    }
  }

  /** Denies the arrivals, in this or a later state of the fleet. */
  public Scope scope(Fleet fleet) {
    Scope.Builder scope = Scope.builder();
    for (Workload pods : fleet.workloads()) {
      for (Cluster cluster :
          closed.containsKey(pods.id()) ? fleet.clusters() : List.<Cluster>of()) {
        reasons(pods, cluster.name())
            .forEach(reason -> scope.close(pods, cluster, Verdict.Closure.ARRIVAL, reason));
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
    return closed.getOrDefault(pods.id(), Map.of()).getOrDefault(cluster, List.of());
  }
}
