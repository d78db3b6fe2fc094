package dev.berth.engine.failover;

import dev.berth.engine.Planner;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Status;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.Verdict;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** One plan for a set of evictees. */
final class EvacuationAttempt {
  /** Up to this many, a plan is too quick to be worth cutting short. */
  private static final int MANY_EVICTED = 1_000;

  private final FailoverScope scope;
  private final Plan plan;
  private final List<List<Workload>> components;
  private final Map<WorkloadId, Decision> decisions = new HashMap<>();

  private EvacuationAttempt(FailoverScope scope, Plan plan, List<List<Workload>> components) {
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
   */
  static EvacuationAttempt of(
      FleetBeforeEviction fleetBefore,
      Collection<EvictedWorkload> evictees,
      Set<String> lost,
      PlanOptions options) {
    FailoverScope scoped = FailoverScope.of(fleetBefore, evictees, lost);
    Scope closed = fleetBefore.withoutServices().scope(scoped.fleet());
    List<List<Workload>> components =
        fleetBefore.components(evictees.stream().map(EvictedWorkload::workload).toList());
    boolean late = evictees.size() > MANY_EVICTED && options.spent();
    // Each plan would have a grace of its own.
    boolean overdue = late && options.left().plus(PlanOptions.GRACE).isNegative();
    Rulings whole =
        options.timeLimit().isZero() || late
            ? scoped.rulings().within(asGangs(fleetBefore, components))
            : scoped.rulings();
    Set<WorkloadId> reopened = new HashSet<>();
    while (true) {
      Rulings rulings = whole.within(closed.except(reopened));
      Plan plan =
          fleetBefore.variant() || overdue
              ? Planner.planWithoutCauses(scoped.fleet(), rulings, options)
              : Planner.plan(scoped.fleet(), rulings, options);
      EvacuationAttempt attempt = new EvacuationAttempt(scoped, plan, components);
      List<WorkloadId> restricted =
          components.stream()
              .filter(component -> component.stream().anyMatch(attempt::lacksReplicas))
              .flatMap(List::stream)
              .filter(member -> fleetBefore.withoutServices().restricts(member, scoped.fleet()))
              .map(Workload::id)
              .toList();
      if (!reopened.addAll(restricted)) {
        return attempt;
      }
    }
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
