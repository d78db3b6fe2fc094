package dev.berth.engine.failover;

import dev.berth.engine.Planner;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Status;
import dev.berth.engine.rebalance.BadOperationException;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rebalance.Rebalancer;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.ScopeReason;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans what lands on new clusters, in the order that the workloads declare. */
public final class Onboarding {
  private final FleetBeforeEviction fleetBefore;
  private final List<String> clusters;
  private final List<Cluster> joining;
  private final RolloutOrder order;
  private final Set<WorkloadId> held = new HashSet<>();
  private final NavigableMap<WorkloadId, String> leftOut = new TreeMap<>();

  private Onboarding(FleetBeforeEviction fleetBefore, List<String> clusters) {
    this.fleetBefore = fleetBefore;
    this.clusters = clusters;
    joining =
        fleetBefore.fleet().clusters().stream()
            .filter(each -> clusters.contains(each.name()))
            .toList();
    order = new RolloutOrder(fleetBefore.fleet(), fleetBefore.rulings());
  }

  /**
   * Plans a fleet that has the new clusters in it. Whatever would not land on one stays as it is.
   *
   * @throws BadOperationException if the fleet lacks one of them, or if the order has a cycle
   */
  public static OnboardingPlan plan(
      Fleet fleet, RuleBook book, List<String> clusters, PlanOptions options) {
    Failover.requireVerified(options);
    for (String name : clusters) {
      if (fleet.clusters().stream().noneMatch(cluster -> cluster.name().equals(name))) {
        throw new BadOperationException("the fleet has no cluster \"" + name + "\"");
      }
    }
    PlanOptions started = options.started();
    return new Onboarding(new FleetBeforeEviction(fleet, book), clusters).run(started);
  }

  private OnboardingPlan run(PlanOptions options) {
    OnboardingApis apis = new OnboardingApis(fleetBefore.fleet(), clusters, order);
    while (true) {
      Fleet fleet = apis.fleet();
      Scope scope =
          Scope.holding(fleet, each -> held.contains(each.id()), ScopeReason.OUTSIDE_OPERATION)
              .build();
      Rulings rulings = fleetBefore.evaluate(fleet).within(scope);
      Plan plan = Planner.plan(fleet, rulings, options);
      if (apis.retract(plan)) {
        continue;
      }
      int before = held.size();
      plan.decisions().forEach(decision -> review(decision, rulings));
      leaveOutBlockedSuccessors();
      if (held.size() > before) {
        continue;
      }
      Operation operation = Rebalancer.inWaves(fleet, rulings, plan);
      if (operation.waves().size() <= 1 && operation.dips() == 0) {
        return result(operation);
      }
      // The declared order cannot also follow who makes room for whom.
      plan.decisions().stream()
          .filter(Onboarding::shrinksSomewhere)
          .forEach(
              each ->
                  leaveOut(
                      each.workload().id(),
                      "it also leaves other clusters, in an order of its own; `berth plan` shows its move"));
      if (held.size() == before) {
        return result(operation);
      }
    }
  }

  private void review(Decision decision, Rulings rulings) {
    Workload workload = decision.workload();
    if (!workload.hasPlacement() || !landing(decision).isEmpty()) {
      return;
    }
    if (!Collections.disjoint(decision.skipped(), clusters)
        || (decision.status() == Status.PENDING
            && !held.contains(workload.id())
            && meantForNew(workload))) {
      leaveOut(workload.id(), decision.reason());
      return;
    }
    Optional<String> obstacle = obstacle(decision, rulings.binding(workload));
    if (obstacle.isPresent()) {
      leaveOut(workload.id(), obstacle.get());
    } else if (decision.changed()) {
      held.add(workload.id());
    }
  }

  /**
   * Why a duplicate that its policy sends to a new cluster does not go there, if a rule says why.
   */
  private Optional<String> obstacle(Decision decision, List<Verdict> verdicts) {
    Workload workload = decision.workload();
    if (!FleetBeforeEviction.fansOut(workload, verdicts)) {
      return Optional.empty();
    }
    List<Verdict> ofItsTerm =
        verdicts.stream()
            .filter(
                each ->
                    !(each instanceof Verdict.Alternative term)
                        || decision.term().isEmpty()
                        || term.name().equals(decision.term()))
            .toList();
    Reason restraint = fleetBefore.restraint(workload);
    return joining.stream()
        .filter(cluster -> !workload.runsOn(cluster) && Selection.selects(ofItsTerm, cluster))
        .flatMap(
            cluster ->
                Stream.concat(
                    verdicts.stream()
                        .flatMap(each -> denial(each, cluster))
                        .map(reason -> cluster + ": " + reason.text()),
                    Stream.ofNullable(restraint).map(Reason::text)))
        .findFirst();
  }

  private static Stream<Reason> denial(Verdict verdict, Cluster cluster) {
    return verdict instanceof Verdict.Bar bar && bar.cluster().matches(cluster)
        ? Stream.of(bar.reason())
        : Stream.empty();
  }

  private boolean meantForNew(Workload workload) {
    List<Verdict> verdicts = fleetBefore.rulings().binding(workload);
    return joining.stream().anyMatch(cluster -> Selection.selects(verdicts, cluster));
  }

  private void leaveOutBlockedSuccessors() {
    Set<WorkloadId> meant =
        fleetBefore.fleet().workloads().stream()
            .filter(each -> !order.after(each.id()).isEmpty() && meantForNew(each))
            .map(Workload::id)
            .collect(Collectors.toSet());
    for (WorkloadId id : order.inOrder()) {
      if (meant.contains(id)) {
        order.after(id).stream()
            .filter(leftOut::containsKey)
            .findFirst()
            .ifPresent(first -> leaveOut(id, "it comes after " + first + ", which does not land"));
      }
    }
  }

  private void leaveOut(WorkloadId id, String reason) {
    leftOut.putIfAbsent(id, reason);
    held.add(id);
  }

  private static boolean shrinksSomewhere(Decision decision) {
    Map<String, Integer> after = new HashMap<>();
    decision.clusters().forEach(share -> after.put(share.cluster(), share.replicas()));
    return decision.changed()
        && decision.workload().clusters().stream()
            .anyMatch(was -> after.getOrDefault(was.cluster(), -1) < was.replicas());
  }

  private List<Share> landing(Decision decision) {
    Set<String> had =
        decision.workload().clusters().stream().map(Share::cluster).collect(Collectors.toSet());
    return decision.clusters().stream()
        .filter(share -> clusters.contains(share.cluster()) && !had.contains(share.cluster()))
        .toList();
  }

  private OnboardingPlan result(Operation operation) {
    Plan plan = operation.plan();
    List<String> warnings = new ArrayList<>(order.warnings());
    Map<WorkloadId, Integer> depths = depths(plan, warnings);
    NavigableMap<Integer, List<OnboardingPlan.Arrival>> arrivals = new TreeMap<>();
    // Within a wave, dependencies come ahead of what needs them.
    for (Decision decision :
        plan.decisions().stream()
            .sorted(Comparator.comparing(each -> each.workload().requiredBy().isEmpty()))
            .toList()) {
      Workload workload = decision.workload();
      List<WorkloadId> parents =
          workload.requiredBy().stream().filter(depths::containsKey).toList();
      boolean own = depths.containsKey(workload.id());
      List<Share> shares =
          own
              ? landing(decision)
              : decision.follows().stream()
                  .filter(clusters::contains)
                  .map(name -> new Share(name, 0))
                  .toList();
      // A dependency lands with the first that needs it.
      Integer depth =
          own
              ? depths.get(workload.id())
              : parents.stream().map(depths::get).min(Comparator.naturalOrder()).orElse(null);
      if (depth != null) {
        arrivals
            .computeIfAbsent(depth, first -> new ArrayList<>())
            .add(new OnboardingPlan.Arrival(workload, shares, order.after(workload.id()), parents));
      }
    }
    Map<WorkloadId, Move> moves = Wave.byWorkload(operation.waves());
    List<Wave> waves = new ArrayList<>();
    for (List<OnboardingPlan.Arrival> wave : arrivals.values()) {
      Stream<Move> own = wave.stream().map(arrival -> moves.get(arrival.workload().id()));
      waves.add(new Wave(own.filter(Objects::nonNull).toList()));
    }
    return new OnboardingPlan(
        clusters,
        arrivals.values().stream().map(List::copyOf).toList(),
        leftOut.entrySet().stream()
            .map(each -> new OnboardingPlan.LeftOut(each.getKey(), each.getValue()))
            .toList(),
        new Operation(plan.toBuilder().warnings(warnings).build(), waves, List.of()));
  }

  /** An affinity group is only valid whole, so it lands with its last member in the order. */
  private Map<WorkloadId, Integer> depths(Plan plan, List<String> warnings) {
    Map<WorkloadId, Integer> depths = new TreeMap<>();
    List<Workload> landing =
        plan.decisions().stream().filter(Decision::changed).map(Decision::workload).toList();
    for (List<Workload> component : fleetBefore.components(landing)) {
      int depth =
          component.stream()
              .mapToInt(each -> order.depth(each.id()))
              .filter(each -> each < Integer.MAX_VALUE)
              .max()
              .orElse(Integer.MAX_VALUE);
      component.forEach(member -> depths.put(member.id(), depth));
    }
    depths.forEach(
        (id, depth) -> {
          for (WorkloadId first : order.after(id)) {
            if (depths.getOrDefault(first, -1) >= depth) {
              warnings.add(
                  "%s cannot wait for %s, whose affinity group lands as one".formatted(id, first));
            }
          }
        });
    return depths;
  }
}
