package dev.berth.engine.failover;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.verdict.Verdicts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Plans some of a fleet's workloads, and leaves all others exactly as they are. */
final class Scope {
  private static final String RULE = "failover";

  private Scope() {}

  /** Adds to the rulings that only the chosen may change. */
  static void holdOthers(Fleet fleet, Rulings rulings, Predicate<Workload> chosen) {
    rulings.firing(RULE, true);
    Verdicts verdicts = new Verdicts(rulings);
    for (Workload workload : fleet.workloads()) {
      if (workload.hasPlacement() && !chosen.test(workload)) {
        verdicts.hold(workload, "it has no part in this operation");
      }
    }
  }

  /** Adds to the rulings that the workloads are planned again, settled or not. */
  static void replan(Collection<Workload> workloads, Rulings rulings) {
    rulings.firing(RULE, true);
    Verdicts verdicts = new Verdicts(rulings);
    workloads.forEach(workload -> verdicts.replan(workload, "it is being evicted"));
  }

  /** The decision as it reads for a workload that {@link #holdOthers} may have held. */
  static Decision released(Decision decision) {
    if (decision.status() != Status.SUSPENDED || !decision.rule().equals(RULE)) {
      return decision;
    }
    return decision.workload().running()
        ? decision.toBuilder().status(Status.KEPT).reason("").rule("").cause("").build()
        : decision.toBuilder().status(Status.PENDING).rule("").cause("not planned").build();
  }

  /**
   * The part of a fleet that a plan for the chosen depends on. The others are in their clusters'
   * use already, and matter only to a group, to a limit, or where their needs have changed.
   */
  static Fleet narrowed(
      Fleet fleet, Rulings rulings, Set<WorkloadId> chosen, Set<WorkloadId> peers) {
    boolean counted =
        !rulings.fleetWide(Verdict.Limit.class).isEmpty()
            || !rulings.fleetWide(Verdict.Reserve.class).isEmpty();
    List<Workload> kept = new ArrayList<>();
    for (Workload workload : fleet.workloads()) {
      if (chosen.contains(workload.id()) || peers.contains(workload.id())) {
        kept.add(workload);
      } else if (workload.running() && (counted || workload.runningNeeds() != null)) {
        kept.add(workload.toBuilder().hasPlacement(false).requiredBy(List.of()).build());
      }
    }
    return Fleet.of(fleet.clusters(), kept, fleet.quotas());
  }
}
