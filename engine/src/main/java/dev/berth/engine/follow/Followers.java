package dev.berth.engine.follow;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.explain.Decisions;
import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.InvalidPlanException;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.verify.Proposal;
import dev.berth.engine.verify.Verifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Places Services, and the objects that pods name, again once their pods are placed. They take no
 * room, so they can follow afterwards without costing any other binding its place.
 */
public final class Followers {
  /** One that changes, or that was kept from changing. */
  public record Follower(Decision decision, PodLink link) {}

  private final Fleet fleet;
  private final List<Decision> planned;
  private final Map<WorkloadId, Decision> decisions = new LinkedHashMap<>();
  private final Map<WorkloadId, Follower> followers = new TreeMap<>();

  /**
   * Corrects a plan's decisions, in which only Services follow.
   *
   * @throws InvalidPlanException if the verifier refuses a new layout
   */
  public static Followers inPlan(Fleet fleet, Rulings rulings, List<Decision> planned) {
    return new Followers(fleet, rulings, planned, PodLink.inPlan(fleet, rulings));
  }

  /** The same for an operation: the objects that pods name go along as well. */
  public static Followers inOperation(Fleet fleet, Rulings rulings, List<Decision> planned) {
    return new Followers(fleet, rulings, planned, PodLink.inOperation(fleet, rulings));
  }

  private Followers(Fleet fleet, Rulings rulings, List<Decision> planned, List<PodLink> links) {
    this.fleet = fleet;
    this.planned = planned;
    if (links.isEmpty()) {
      return;
    }
    planned.forEach(each -> decisions.put(each.workload().id(), each));
    List<PodLink> apart = new ArrayList<>();
    for (PodLink link : links.stream().filter(PodLink::free).toList()) {
      boolean changes = decision(link.object()).changed();
      if (changes) {
        remember(link);
      }
      if (lacking(link).isEmpty()) {
        continue;
      }
      if (changes || link.pods().stream().anyMatch(each -> decision(each).changed())) {
        apart.add(link);
      } else {
        report(link);
      }
    }
    if (!apart.isEmpty()) {
      replan(apart, rulings);
    }
  }

  /** All of the plan's decisions, in their order. */
  public List<Decision> decisions() {
    return decisions.isEmpty() ? planned : List.copyOf(decisions.values());
  }

  public Collection<Follower> followers() {
    return followers.values();
  }

  /** The links are in name order, as a fleet's workloads are. */
  private void replan(List<PodLink> links, Rulings rulings) {
    Scope.Builder scope = Scope.builder();
    for (PodLink link : links) {
      scope.replan(link.object(), link.reason());
      for (Cluster cluster : clusters(names(link.pods()))) {
        scope.add(link.object(), new Verdict.Bound(cluster, 1, Integer.MAX_VALUE, link.reason()));
      }
    }
    Problem problem =
        new Problem(
            fleet.withWorkloads(links.stream().map(PodLink::object).toList()),
            rulings,
            scope.build(),
            Catalogue.CONSTRAINTS);
    Ledger ledger = new Ledger(problem);
    LayoutFinder finder = new LayoutFinder(ledger);
    for (Item item : problem.movable()) {
      ledger.rebook(item, before -> finder.natural(item, LayoutRequest.THOROUGH));
    }
    List<Decision> found = new Decisions(ledger).ofPlan(item -> null);
    List<Proposal> proposals = new ArrayList<>();
    for (Item item : problem.items()) {
      PodLink link = links.get(item.index());
      Decision own = found.get(item.index());
      boolean placed = ledger.layout(item).placed();
      proposals.add(new Proposal(link.object(), own.clusters(), placed, List.of()));
      if (placed) {
        Decision first = decision(link.object());
        String difference =
            "Karmada would leave it apart from its pods (" + link.reason().rule() + ")";
        decisions.put(
            link.object().id(),
            own.toBuilder()
                .workload(first.workload())
                .follows(first.follows())
                .difference(own.changed() ? difference : "")
                .build());
        remember(link);
      } else {
        report(link);
      }
    }
    List<String> violations = Verifier.violations(problem.fleet(), problem.rulings(), proposals);
    if (!violations.isEmpty()) {
      throw new InvalidPlanException(violations);
    }
  }

  private void remember(PodLink link) {
    followers.put(link.object().id(), new Follower(decision(link.object()), link));
  }

  /** Where a settled one is apart from its pods, or no valid layout has all of them. */
  private void report(PodLink link) {
    Decision decision = decision(link.object());
    List<Obstacle> drift = new ArrayList<>(decision.drift());
    for (Cluster cluster : lacking(link)) {
      drift.add(
          new Obstacle(
              cluster.name(), link.reason().rule(), "its pods run here, and it does not", false));
    }
    decisions.put(link.object().id(), decision.toBuilder().drift(drift).build());
  }

  private List<Cluster> lacking(PodLink link) {
    Set<String> names = names(link.pods());
    names.removeAll(names(List.of(link.object())));
    return names.isEmpty() ? List.of() : clusters(names);
  }

  private List<Cluster> clusters(Set<String> names) {
    return fleet.clusters().stream().filter(cluster -> names.contains(cluster.name())).toList();
  }

  private Set<String> names(List<Workload> workloads) {
    return workloads.stream()
        .flatMap(each -> decision(each).clusters().stream())
        .map(Share::cluster)
        .collect(Collectors.toCollection(HashSet::new));
  }

  private Decision decision(Workload workload) {
    return Objects.requireNonNull(decisions.get(workload.id()));
  }
}
