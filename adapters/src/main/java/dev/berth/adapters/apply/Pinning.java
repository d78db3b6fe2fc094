package dev.berth.adapters.apply;

import dev.berth.engine.follow.ReferenceIndex;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.waves.Move;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where a plan's workloads need their dependencies pinned, and when a pin may go. */
final class Pinning {
  /** A workload, and an object that follows it or that its pods name. */
  record Use(WorkloadId user, WorkloadId dependency) {
    @Override
    public String toString() {
      return Review.name(dependency) + ", which " + user + " needs";
    }
  }

  private final Map<WorkloadId, BindingMoves> movesByBinding;
  private final List<Use> uses = new ArrayList<>();
  private final Map<WorkloadId, List<Use>> byUser = new HashMap<>();
  private final Map<WorkloadId, List<Use>> byDependency = new HashMap<>();
  private final Set<String> reachable;

  Pinning(
      Fleet fleet,
      Map<WorkloadId, BindingMoves> movesByBinding,
      Function<WorkloadId, Optional<LiveBinding>> bindings) {
    this.movesByBinding = movesByBinding;
    reachable =
        fleet.clusters().stream()
            .filter(Cluster::healthy)
            .map(Cluster::name)
            .collect(Collectors.toSet());
    Set<String> namespaces =
        movesByBinding.keySet().stream().map(WorkloadId::namespace).collect(Collectors.toSet());
    ReferenceIndex references = new ReferenceIndex(fleet.workloads());
    for (Workload each : fleet.workloads()) {
      LiveDependency stored = bindings.apply(each.id()).map(LiveDependency::new).orElse(null);
      if (stored == null) {
        continue;
      }
      Set<WorkloadId> users = new TreeSet<>(stored.pins().keySet());
      if (namespaces.contains(each.namespace())) {
        users.addAll(stored.parents());
        references.referringTo(each).forEach(user -> users.add(user.id()));
      }
      for (WorkloadId user : users) {
        // What was pinned for a workload that is gone is any run's to release.
        if (movesByBinding.containsKey(user)
            || movesByBinding.containsKey(each.id())
            || (bindings.apply(user).isEmpty() && !stored.pinnedFor(user).isEmpty())) {
          add(new Use(user, each.id()));
        }
      }
    }
  }

  private void add(Use use) {
    uses.add(use);
    byUser.computeIfAbsent(use.user, first -> new ArrayList<>()).add(use);
    byDependency.computeIfAbsent(use.dependency, first -> new ArrayList<>()).add(use);
  }

  /** Those whose pins are this plan's to release, if their workload exists at all. */
  List<Use> all() {
    return uses;
  }

  boolean moves(WorkloadId id) {
    return movesByBinding.containsKey(id);
  }

  /** What the moved binding needs. */
  List<Use> by(Move move) {
    return byUser.getOrDefault(move.workload(), List.of());
  }

  /** What needs the moved binding. */
  List<Use> of(Move move) {
    return byDependency.getOrDefault(move.workload(), List.of());
  }

  /** Those that a move can harm, whichever side of them it moves. */
  List<Use> around(Move move) {
    return Stream.concat(by(move).stream(), of(move).stream().filter(use -> moves(use.user)))
        .toList();
  }

  /** The pins that have to be there before the move is begun. */
  Set<String> wanted(Move move, Use use, LiveBinding user, LiveDependency dependency) {
    boolean follows = dependency.parents().contains(use.user);
    Set<String> wanted = new TreeSet<>(user.copies());
    wanted.retainAll(dependency.clusters());
    if (follows && !move.workload().equals(use.user)) {
      wanted.clear();
    } else if (!follows) {
      // Its own policy decides: a pin only lets it come early, or leave late.
      Set<String> end = end(use.dependency).orElse(dependency.clustersFor(use.user));
      wanted.removeAll(end(use.user).orElse(Set.of()));
      wanted.removeAll(end);
      arrivals(move, use).stream()
          .filter(end::contains)
          .filter(cluster -> !dependency.clustersFor(use.user).contains(cluster))
          .forEach(wanted::add);
    } else if (changesClusters(move)) {
      wanted.addAll(arrivals(move, use));
    } else {
      wanted.clear();
    }
    wanted.addAll(dependency.pinnedFor(use.user));
    return wanted;
  }

  private static boolean changesClusters(Move move) {
    return !LayoutDifference.names(move.from()).equals(LayoutDifference.names(move.to()));
  }

  /** The clusters on which the move starts a copy of the use's workload. */
  static List<String> arrivals(Move move, Use use) {
    return move.workload().equals(use.user)
        ? LayoutDifference.of(move).reversed().left()
        : List.of();
  }

  /** Where the plan leaves a binding; empty if it does not move it. */
  private Optional<Set<String>> end(WorkloadId id) {
    return Optional.ofNullable(movesByBinding.get(id))
        .map(bindingMoves -> LayoutDifference.names(bindingMoves.whole().to()));
  }

  /** The pins without which a copy of the workload would lose the dependency. */
  Set<String> needed(Use use, Optional<LiveBinding> user, LiveDependency dependency) {
    Set<String> needed = new TreeSet<>(dependency.pinnedFor(use.user));
    needed.removeIf(
        cluster ->
            user.isEmpty()
                || (user.get().scheduledOn(cluster)
                    ? dependency.clustersFor(use.user).contains(cluster)
                    : !user.get().copies().contains(cluster) && !stopping(user.get(), cluster)));
    return needed;
  }

  /** A cluster that is out of reach may keep its last report for good. */
  private boolean stopping(LiveBinding user, String cluster) {
    return user.report(cluster).isPresent() && reachable.contains(cluster);
  }

  /** Why a pin is still needed, where Karmada's controllers will soon end that. */
  Optional<String> awaited(Use use, Optional<LiveBinding> user, LiveDependency dependency) {
    for (String cluster : needed(use, user, dependency)) {
      LiveBinding live = user.orElseThrow();
      if (!live.scheduledOn(cluster) && !live.keptByPolicyOn(cluster)) {
        return Optional.of("the old copy is not gone from " + cluster);
      }
      if (live.scheduledOn(cluster) && dependency.parents().contains(use.user)) {
        return Optional.of("Karmada has not made it follow to " + cluster);
      }
    }
    return Optional.empty();
  }

  /** Why the plan would leave a workload without an object that has a policy of its own. */
  Optional<String> whyUnsafe(Use use, LiveBinding user, LiveDependency dependency) {
    if (dependency.parents().contains(use.user)) {
      return Optional.empty();
    }
    Set<String> now = dependency.clusters();
    Set<String> lacking =
        new TreeSet<>(end(use.user).orElse(LayoutDifference.names(user.clusters())));
    lacking.removeAll(end(use.dependency).orElse(dependency.clustersFor(use.user)));
    // Where it has done without, a member has its own.
    lacking.removeIf(cluster -> user.scheduledOn(cluster) && !now.contains(cluster));
    return user.copies().stream().noneMatch(now::contains)
        ? Optional.empty()
        : lacking.stream().findFirst().map(cluster -> use + ", would not be on " + cluster);
  }
}
