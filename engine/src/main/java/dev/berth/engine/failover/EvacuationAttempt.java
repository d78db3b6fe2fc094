package dev.berth.engine.failover;

import dev.berth.engine.Planner;
import dev.berth.engine.explain.Decisions;
import dev.berth.engine.explain.Dependencies;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Status;
import dev.berth.engine.plan.Tier;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.verify.Verifier;
import dev.berth.engine.waves.BookedDecisions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One plan for a set of evictees. */
final class EvacuationAttempt {
  private final FailoverScope scope;

  /** Keeps pods off the clusters to which their Services cannot follow. */
  private final Scope closed;

  private final Plan plan;
  private final List<List<Workload>> components;
  private final Map<WorkloadId, Decision> decisions = new HashMap<>();

  private EvacuationAttempt(
      FailoverScope scope, Scope closed, Plan plan, List<List<Workload>> components) {
    this.closed = closed;
    this.scope = scope;
    this.plan = plan;
    this.components = components;
    plan.decisions().forEach(decision -> decisions.put(decision.workload().id(), decision));
  }

  /**
   * Plans the evictees. The room that they leave stays taken, since the old copies may linger. Pods
   * go where their Service can follow, and those that find no place so go without it.
   *
   * @param lost clusters that are gone. With any, the plan covers only what it depends on
   * @param hurried whether there is no time left for causes, or for a second plan
   */
  static EvacuationAttempt of(
      FleetBeforeEviction fleetBefore,
      Collection<EvictedWorkload> evictees,
      Set<String> lost,
      PlanOptions options,
      BooleanSupplier hurried) {
    FailoverScope scoped = FailoverScope.of(fleetBefore, evictees, lost, lost.isEmpty());
    Scope closed = fleetBefore.withoutServices().scope(scoped.fleet());
    List<List<Workload>> components =
        fleetBefore.components(evictees.stream().map(EvictedWorkload::workload).toList());
    Rulings whole =
        options.timeLimit().isZero() || hurried.getAsBoolean()
            ? scoped.rulings().within(asGangs(fleetBefore, components))
            : scoped.rulings();
    Set<WorkloadId> reopened = new HashSet<>();
    while (true) {
      Scope stillClosed = closed.except(reopened);
      Plan plan =
          Planner.plan(
              scoped.fleet(),
              whole.within(stillClosed),
              options,
              () -> fleetBefore.variant() || hurried.getAsBoolean());
      EvacuationAttempt attempt = new EvacuationAttempt(scoped, stillClosed, plan, components);
      List<WorkloadId> restricted =
          components.stream()
              .filter(component -> component.stream().anyMatch(attempt::lacksReplicas))
              .flatMap(List::stream)
              .filter(member -> fleetBefore.withoutServices().restricts(member, scoped.fleet()))
              .map(Workload::id)
              .toList();
      if (!reopened.addAll(restricted) || hurried.getAsBoolean()) {
        return attempt;
      }
    }
  }

  /**
   * This plan for fewer evictees, with no new search. Null if the verifier refuses their layouts
   * now that the others stay, and keep what the plan took for free.
   */
  @Nullable EvacuationAttempt narrowedTo(
      FleetBeforeEviction fleetBefore, Collection<EvictedWorkload> going, Set<String> lost) {
    Map<WorkloadId, Decision> kept =
        going.stream()
            .collect(Collectors.toMap(EvictedWorkload::id, each -> decision(each.workload())));
    FailoverScope rest = FailoverScope.of(fleetBefore, going, lost, false);
    Problem problem = rest.within(closed).problem();
    BookedDecisions booked = BookedDecisions.of(problem, kept);
    if (!Verifier.afterLastWave(rest.fleet(), problem.rulings(), booked.proposals()).isEmpty()
        || !Verifier.ofShares(rest.fleet(), rest.rulings(), booked.proposals()).isEmpty()) {
      return null;
    }
    Map<WorkloadId, Decision> staying =
        components.stream()
            .flatMap(List::stream)
            .filter(each -> !kept.containsKey(each.id()))
            .collect(
                Collectors.toMap(
                    Workload::id,
                    each ->
                        Decision.builder(each, Status.KEPT)
                            .priority(decision(each).priority())
                            .build()));
    Plan narrowed =
        plan.toBuilder()
            .decisions(
                Dependencies.follow(
                    plan.decisions().stream()
                        .map(each -> staying.getOrDefault(each.workload().id(), each))
                        .toList()))
            .clusters(new Decisions(booked.ledger()).clusterUse())
            .tiers(tiersOf(kept.values()))
            .build();
    return new EvacuationAttempt(
        rest,
        closed,
        narrowed,
        fleetBefore.components(going.stream().map(EvictedWorkload::workload).toList()));
  }

  private List<Tier> tiersOf(Collection<Decision> placed) {
    List<Tier> tiers = new ArrayList<>();
    for (Tier tier : plan.tiers()) {
      int count = (int) placed.stream().filter(each -> each.priority() == tier.priority()).count();
      if (count > 0) {
        tiers.add(
            new Tier(tier.priority(), count, count, Math.min(count, tier.oneAtATime()), count));
      }
    }
    return tiers;
  }

  /**
   * One at a time, many groups would be half placed, and each that is given up would cost another
   * plan. A gang is placed whole, in one turn.
   */
  private static Scope asGangs(FleetBeforeEviction fleetBefore, List<List<Workload>> components) {
    Scope.Builder scope = Scope.builder();
    for (List<Workload> component : components) {
      Workload first = component.get(0);
      if (component.size() > 1 && component.stream().noneMatch(fleetBefore::inGang)) {
        Verdict.Member group = fleetBefore.affinityGroups(first).get(0);
        Verdict gang = new Verdict.Gang("the group of " + first.id(), 0, group.reason());
        component.forEach(member -> scope.add(member, gang));
      }
    }
    return scope.build();
  }

  FailoverScope scope() {
    return scope;
  }

  /** The components of which some member has no place, in queue order. */
  List<List<Workload>> failed() {
    return components.stream().filter(each -> each.stream().anyMatch(this::failed)).toList();
  }

  Plan plan() {
    return plan;
  }

  Decision decision(Workload workload) {
    return Objects.requireNonNull(decisions.get(workload.id()));
  }

  private boolean lacksReplicas(Workload workload) {
    return failed(workload)
        || (workload.divided() && decision(workload).status() == Status.PARTIAL);
  }

  boolean failed(Workload workload) {
    return decision(workload).status() == Status.PENDING
        || decision(workload).status() == Status.SUSPENDED;
  }
}
