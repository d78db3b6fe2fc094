package dev.berth.adapters.loop;

import dev.berth.adapters.binding.EvictionTasks;
import dev.berth.engine.failover.Displaced;
import dev.berth.engine.failover.Failover;
import dev.berth.engine.failover.FailoverPlan;
import dev.berth.engine.failover.Situation;
import dev.berth.engine.incremental.Excerpt;
import dev.berth.engine.incremental.SetAside;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.verdict.Rulings;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Plans the evictions that are due, as {@code berth failover} does, where no Karmada evicts. */
record Failovers(LoopState loopState) {
  /**
   * @param tasks the eviction tasks that each of those that move gains
   * @param stranded the decisions on those that have nowhere to go, and stay
   */
  record DueEvictions(
      List<Decision> moves,
      Map<WorkloadId, List<Map<String, Object>>> tasks,
      Map<WorkloadId, Decision> stranded) {}

  /** Those of the batch that have to leave a cluster now. The loop is woken for the others. */
  Set<WorkloadId> due(Excerpt excerpt) {
    Instant now = loopState.now();
    Set<WorkloadId> due = new HashSet<>();
    for (Workload each : excerpt.fleet().workloads()) {
      if (excerpt.batch().contains(each.id())
          && loopState.deadlines.note(each, excerpt.rulings(), now)) {
        due.add(each.id());
      }
    }
    return due;
  }

  /**
   * @param party those that are due, and all that may have to go along
   */
  DueEvictions plan(List<Workload> party) {
    SetAside aside = loopState.starvation.setAside();
    Instant now = loopState.now();
    Excerpt excerpt = loopState.incrementalFleet.excerpt(party, aside);
    Function<Fleet, Rulings> rules = loopState.incrementalFleet.rulesAt(party, aside, now);
    FailoverPlan plan =
        Failover.planUnder(
            excerpt.fleet(),
            fleet -> loopState.deadlines.dated(fleet, rules.apply(fleet)),
            Situation.at(now),
            verified(loopState.options.forBatch(party.size())));
    List<Displaced> own =
        plan.displaced().stream()
            .filter(each -> excerpt.batch().contains(each.workload().id()))
            .toList();
    return new DueEvictions(
        own.stream().filter(each -> !each.stranded()).map(Displaced::decision).toList(),
        EvictionTasks.of(plan),
        own.stream()
            .filter(each -> each.stranded() && !each.evictions().isEmpty())
            .collect(Collectors.toMap(each -> each.workload().id(), Failovers::stranded)));
  }

  /** A replay may run the baseline, which has no failover of its own. */
  private static PlanOptions verified(PlanOptions options) {
    return options.solver().baseline() ? options.withSolver(SolverChoice.named("fast")) : options;
  }

  private static Decision stranded(Displaced displaced) {
    Decision decision = displaced.decision();
    String leaves =
        displaced.evictions().stream()
            .map(each -> each.cluster() + " (" + each.reason() + ")")
            .collect(Collectors.joining(" and "));
    return decision.toBuilder()
        .reason("it has to leave " + leaves + ", but cannot: " + decision.reason())
        .build();
  }

  /** Has a binding looked at again if what was written may bring about an eviction, or end one. */
  void written(Decision decision, Workload stored, Instant now) {
    if (!stored.evictedFrom().isEmpty()) {
      loopState.deadlines.alarms.set(stored.id(), now.plus(EvictionTasks.GRACE));
    }
    if (!stored.evictedFrom().containsAll(decision.workload().evictedFrom())
        || (decision.changed() && stored.clusters().stream().anyMatch(this::doubtful))) {
      loopState.workQueue.review(stored.id());
    }
  }

  private boolean doubtful(Share share) {
    Cluster cluster = loopState.incrementalFleet.reported(share.cluster());
    return cluster == null || !cluster.taints().isEmpty();
  }
}
