package dev.berth.engine.failover;

import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.ScopeReason;
import dev.berth.engine.verdict.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Plays one loss through. */
final class LossSimulation {
  /** A loss that displaces no more than this is always searched in full. */
  private static final int FEW_DISPLACED = 24;

  /** A quick plan that strands no more than this is worth a search. */
  private static final int FEW_STRANDED = 3;

  private final FleetBeforeEviction fleetBefore;
  private final Loss loss;
  private final PlanOptions options;
  private final Set<String> lost;
  private final List<EvictedWorkload> evictees = new ArrayList<>();

  /** Everything on a lost cluster has to go, whatever it tolerates. */
  LossSimulation(FleetBeforeEviction fleetBefore, Loss loss, PlanOptions options) {
    this.fleetBefore = fleetBefore;
    this.loss = loss;
    this.options = options;
    lost = Set.copyOf(loss.clusters());
    for (Workload workload : fleetBefore.fleet().workloads()) {
      List<Eviction> evictions = new ArrayList<>(0);
      for (Share share : fleetBefore.inactive(workload) ? List.<Share>of() : workload.clusters()) {
        Verdict.Evict fromMissingCluster =
            fleetBefore.fromMissingCluster(workload, share.cluster());
        if (fromMissingCluster != null) {
          evictions.add(
              Eviction.of(
                  workload, share, Eviction.Cause.CLUSTER, fromMissingCluster.reason(), null));
        } else if (lost.contains(share.cluster())
            && !workload.finishedOn().contains(share.cluster())) {
          Reason reason = ScopeReason.CLUSTER_LOST.reason(share.cluster());
          evictions.add(Eviction.of(workload, share, Eviction.Cause.CLUSTER, reason, null));
        }
      }
      if (!evictions.isEmpty() && workload.hasPlacement() && !needsNoMove(workload, evictions)) {
        evictees.add(new EvictedWorkload(workload, evictions));
      }
    }
  }

  /** A fan-out that is held in place needs no move while it has another copy. */
  private boolean needsNoMove(Workload workload, List<Eviction> evictions) {
    return evictions.size() < workload.clusters().size()
        && fleetBefore.restraint(workload, evictions) != null
        && FleetBeforeEviction.fansOut(workload, fleetBefore.rulings().binding(workload));
  }

  /** Whether it is proved that no plan survives the loss. */
  boolean overloads() {
    return OverloadProof.certain(fleetBefore, evictees, lost);
  }

  /**
   * What the loss does.
   *
   * @param skipHopeless whether to skip the joint search for a large loss that is far from
   *     survivable
   */
  LossOutcome lossOutcome(boolean skipHopeless) {
    Evacuation.Solution quick = skipHopeless && !small() ? quickly(fleetBefore) : null;
    return quick != null && (quick.stranded().size() > FEW_STRANDED || late() || overloads())
        ? outcome(quick, false)
        : outcome(Evacuation.run(fleetBefore, evictees, lost, options), true);
  }

  private LossOutcome outcome(Evacuation.Solution result, boolean joint) {
    Ending ending = joint ? result.ending() : late() ? Ending.TIME_LIMIT : Ending.COMPLETE;
    if (result.stranded().isEmpty()) {
      return new LossOutcome(loss, result.displaced(), Set.of(), Map.of(), joint, false, ending);
    }
    boolean undecided = ending != Ending.COMPLETE && !provedToStrand(result);
    Set<WorkloadId> beyondRoom = beyondRoom(result.stranded());
    Map<String, Resources> additions =
        late()
            ? Map.of()
            : Shortfall.additions(fleetBefore, result, this::quickly, small(), options);
    return late()
        ? new LossOutcome(
            loss, result.displaced(), beyondRoom, Map.of(), joint, undecided, Ending.TIME_LIMIT)
        : new LossOutcome(
            loss, result.displaced(), beyondRoom, additions, joint, undecided, ending);
  }

  /** Whether a longer search would strand some too. */
  private boolean provedToStrand(Evacuation.Solution result) {
    return result.displaced().stream()
            .map(each -> each.decision().causeType())
            .anyMatch(cause -> cause == Cause.MAY_NOT_MOVE || cause == Cause.STATE_UNREADABLE)
        || overloads();
  }

  private boolean late() {
    return options.progress().stopRequested();
  }

  private boolean small() {
    return evictees.size() <= FEW_DISPLACED;
  }

  /** Who is stranded by a quick plan. It is verified like any other, but a search may do better. */
  Set<WorkloadId> strandedAtMost() {
    return quickly(fleetBefore).stranded();
  }

  /** With no time to search, the planner gives the valid plan that it starts from. */
  private Evacuation.Solution quickly(FleetBeforeEviction fleet) {
    return Evacuation.run(
        fleet, evictees, lost, small() ? options : options.withTimeLimit(Duration.ZERO));
  }

  /**
   * Stops all other work, then whatever survives the loss, until nothing more does. None if time
   * runs out, since a hurried plan strands too many.
   */
  private Set<WorkloadId> beyondRoom(Set<WorkloadId> stranded) {
    boolean fewer = true;
    while (fewer && !stranded.isEmpty() && !late()) {
      Set<WorkloadId> kept = new HashSet<>(stranded);
      kept.addAll(fleetBefore.peers(stranded));
      FleetBeforeEviction emptied =
          fleetBefore.without(workload -> !kept.contains(workload.id()), List.of());
      fewer = stranded.retainAll(new LossSimulation(emptied, loss, options).strandedAtMost());
    }
    return late() ? Set.of() : stranded;
  }
}
