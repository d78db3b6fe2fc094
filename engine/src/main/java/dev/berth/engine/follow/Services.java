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
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.verify.Proposal;
import dev.berth.engine.verify.Verifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Places Services again once their pods are placed. A Service takes no room, so it can follow them
 * afterwards without costing any other binding its place.
 */
public final class Services {
  /**
   * A Service that changes, or that was kept from changing.
   *
   * @param pods the workloads that it selects
   */
  public record Follower(Decision decision, Reason reason, List<WorkloadId> pods) {}

  private final Fleet fleet;
  private final Rulings rulings;
  private final Map<WorkloadId, Decision> decisions = new LinkedHashMap<>();
  private final Map<WorkloadId, Follower> followers = new TreeMap<>();

  /**
   * Corrects a plan's decisions.
   *
   * @throws InvalidPlanException if the verifier refuses a new layout
   */
  public Services(Fleet fleet, Rulings rulings, List<Decision> planned) {
    this(fleet, rulings, planned, false);
  }

  /** For an operation: the objects that pods name go along as well. */
  public static Services withDependencies(Fleet fleet, Rulings rulings, List<Decision> planned) {
    return new Services(fleet, rulings, planned, true);
  }

  private Services(Fleet fleet, Rulings rulings, List<Decision> planned, boolean inOperation) {
    this.fleet = fleet;
    this.rulings = rulings;
    planned.forEach(each -> decisions.put(each.workload().id(), each));
    List<Workload> services =
        fleet.workloads().stream()
            .filter(
                each ->
                    inOperation ? each.hasPlacement() : !each.template().podSelector().isEmpty())
            .filter(each -> following(each) != null)
            .toList();
    if (!services.isEmpty()) {
      correct(services, new PodIndex(fleet.workloads(), inOperation));
    }
  }

  /** All of the plan's decisions, in their order. */
  public List<Decision> decisions() {
    return List.copyOf(decisions.values());
  }

  public Collection<Follower> followers() {
    return followers.values();
  }

  /** Null for one that no rule sends after its pods, or that is not free to go. */
  private @Nullable Reason following(Workload service) {
    List<Verdict> verdicts = rulings.binding(service);
    Verdict.FollowPods follow = Prevailing.first(verdicts, Verdict.FollowPods.class);
    return follow == null
            || verdicts.stream()
                .anyMatch(each -> each instanceof Verdict.Hold || each instanceof Verdict.Member)
        ? null
        : follow.reason();
  }

  private void correct(List<Workload> services, PodIndex index) {
    List<Workload> apart = new ArrayList<>();
    for (Workload service : services) {
      List<Workload> pods = index.selectedBy(service);
      if (decision(service).changed() && !pods.isEmpty()) {
        remember(service, pods);
      }
      if (!lacking(service, pods).isEmpty()) {
        if (decision(service).changed()
            || pods.stream().anyMatch(each -> decision(each).changed())) {
          apart.add(service);
        } else {
          report(service, pods);
        }
      }
    }
    if (!apart.isEmpty()) {
      replan(apart, index);
    }
  }

  private void replan(List<Workload> services, PodIndex index) {
    Scope.Builder scope = Scope.builder();
    for (Workload service : services) {
      Reason reason = Objects.requireNonNull(following(service));
      scope.replan(service, reason);
      clustersOf(index.selectedBy(service))
          .forEach(
              cluster ->
                  scope.add(service, new Verdict.Bound(cluster, 1, Integer.MAX_VALUE, reason)));
    }
    Problem problem =
        new Problem(
            Fleet.of(fleet.clusters(), services, List.of()),
            rulings,
            scope.build(),
            Catalogue.CONSTRAINTS);
    Ledger ledger = new Ledger(problem);
    LayoutFinder finder = new LayoutFinder(ledger);
    for (Item item : problem.movable()) {
      Layout before = ledger.lift(item);
      ledger.land(
          item, Objects.requireNonNullElse(finder.natural(item, LayoutRequest.THOROUGH), before));
    }
    List<Decision> found = new Decisions(ledger).ofPlan(item -> null);
    List<Proposal> proposals = new ArrayList<>();
    for (Item item : problem.items()) {
      Workload service = item.workload();
      List<Workload> pods = index.selectedBy(service);
      Decision own = found.get(item.index());
      boolean placed = ledger.layout(item).placed();
      proposals.add(new Proposal(service, own.clusters(), placed, List.of()));
      if (placed) {
        Reason reason = Objects.requireNonNull(following(service));
        Decision decision =
            own.toBuilder()
                .workload(decision(service).workload())
                .follows(decision(service).follows())
                .difference(
                    own.changed()
                        ? "Karmada would leave it apart from its pods (" + reason.rule() + ")"
                        : "")
                .build();
        decisions.put(service.id(), decision);
        remember(service, pods);
      } else {
        report(service, pods);
      }
    }
    List<String> violations = Verifier.violations(problem.fleet(), problem.rulings(), proposals);
    if (!violations.isEmpty()) {
      throw new InvalidPlanException(violations);
    }
  }

  private void remember(Workload service, List<Workload> pods) {
    followers.put(
        service.id(),
        new Follower(
            decision(service),
            Objects.requireNonNull(following(service)),
            pods.stream().map(Workload::id).toList()));
  }

  /** Where a settled Service is apart from its pods, or no valid layout has all of them. */
  private void report(Workload service, List<Workload> pods) {
    String rule = Objects.requireNonNull(following(service)).rule();
    List<Obstacle> drift = new ArrayList<>(decision(service).drift());
    lacking(service, pods)
        .forEach(
            cluster ->
                drift.add(
                    new Obstacle(
                        cluster.name(), rule, "its pods run here, and it does not", false)));
    decisions.put(service.id(), decision(service).toBuilder().drift(drift).build());
  }

  private List<Cluster> lacking(Workload service, List<Workload> pods) {
    Set<String> own = names(Stream.of(service));
    Set<String> theirs = names(pods.stream());
    return own.containsAll(theirs)
        ? List.of()
        : clustersOf(pods).stream().filter(cluster -> !own.contains(cluster.name())).toList();
  }

  private List<Cluster> clustersOf(List<Workload> pods) {
    Set<String> names = names(pods.stream());
    return fleet.clusters().stream().filter(cluster -> names.contains(cluster.name())).toList();
  }

  private Set<String> names(Stream<Workload> workloads) {
    return workloads
        .flatMap(each -> decision(each).clusters().stream())
        .map(Share::cluster)
        .collect(Collectors.toSet());
  }

  private Decision decision(Workload workload) {
    return Objects.requireNonNull(decisions.get(workload.id()));
  }
}
