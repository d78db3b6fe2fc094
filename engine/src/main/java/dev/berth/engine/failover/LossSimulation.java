package dev.berth.engine.failover;

import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.verdict.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Plays one loss through. */
final class LossSimulation {
  /** A loss that displaces no more than this is always searched in full. */
  private static final int FEW_DISPLACED = 24;

  /** A quick plan that strands no more than this is worth a search. */
  private static final int FEW_STRANDED = 3;

  private final FleetBeforeEviction baseline;
  private final Loss loss;
  private final PlanOptions options;
  private final Set<String> lost;
  private final List<EvictedWorkload> leavers = new ArrayList<>();

  /** Everything on a lost cluster has to go, whatever it tolerates. */
  LossSimulation(FleetBeforeEviction baseline, Loss loss, PlanOptions options) {
    this.baseline = baseline;
    this.loss = loss;
    this.options = options;
    lost = Set.copyOf(loss.clusters());
    for (Workload workload : baseline.fleet().workloads()) {
      List<Eviction> evictions = new ArrayList<>(0);
      for (Share share : baseline.dormant(workload) ? List.<Share>of() : workload.clusters()) {
        Verdict.Evict orphaned = baseline.orphaned(workload, share.cluster());
        if (orphaned != null) {
          evictions.add(
              new Eviction(
                  workload,
                  share,
                  Eviction.Cause.CLUSTER,
                  orphaned.reason().rule(),
                  orphaned.reason().text(),
                  null,
                  Map.of()));
        } else if (lost.contains(share.cluster())
            && !workload.finishedOn().contains(share.cluster())) {
          evictions.add(lost(workload, share));
        }
      }
      if (!evictions.isEmpty() && workload.hasPlacement() && !carriesOn(workload, evictions)) {
        leavers.add(new EvictedWorkload(workload, evictions));
      }
    }
  }

  private static Eviction lost(Workload workload, Share share) {
    return new Eviction(
        workload, share, Eviction.Cause.CLUSTER, "", share.cluster() + " is lost", null, Map.of());
  }

  /** A fan-out that is held in place needs no move while it has another copy. */
  private boolean carriesOn(Workload workload, List<Eviction> evictions) {
    return evictions.size() < workload.clusters().size()
        && baseline.anchor(workload, evictions) != null
        && FleetBeforeEviction.fansOut(workload, baseline.rulings().binding(workload));
  }

  /** Whether it is proved that no plan survives the loss. */
  boolean overloads() {
    return OverloadProof.certain(baseline, leavers, lost);
  }

  /**
   * What the loss does.
   *
   * @param hasty whether to skip the joint search for a large loss that is far from survivable
   */
  LossOutcome lossOutcome(boolean hasty) {
    if (hasty && leavers.size() > FEW_DISPLACED) {
      Evacuation.Result quick = oneAtATime();
      Set<WorkloadId> stranded = stranded(quick);
      if (stranded.size() > FEW_STRANDED || overloads()) {
        return new LossOutcome(
            loss,
            quick.displaced(),
            beyondRoom(stranded),
            additions(quick),
            false,
            Ending.COMPLETE);
      }
    }
    Evacuation.Result result = Evacuation.run(baseline, leavers, lost, options);
    return new LossOutcome(
        loss,
        result.displaced(),
        beyondRoom(stranded(result)),
        additions(result),
        true,
        result.ending());
  }

  private Map<String, Resources> additions(Evacuation.Result result) {
    boolean small = leavers.size() <= FEW_DISPLACED;
    return new Shortfall(
            baseline, leavers, lost, small ? options : options.withTimeLimit(Duration.ZERO))
        .additions(result, small);
  }

  /** Who is stranded by a quick plan. It is verified like any other, but a search may do better. */
  Set<WorkloadId> strandedAtMost() {
    return stranded(
        leavers.size() <= FEW_DISPLACED
            ? Evacuation.run(baseline, leavers, lost, options)
            : oneAtATime());
  }

  /** With no time to search, the planner gives the valid plan that it starts from. */
  private Evacuation.Result oneAtATime() {
    return Evacuation.run(baseline, leavers, lost, options.withTimeLimit(Duration.ZERO));
  }

  /** Stops all other work, then whatever survives the loss, until nothing more does. */
  private Set<WorkloadId> beyondRoom(Set<WorkloadId> stranded) {
    boolean fewer = true;
    while (fewer && !stranded.isEmpty()) {
      Set<WorkloadId> kept = new HashSet<>(stranded);
      kept.addAll(baseline.peers(stranded));
      FleetBeforeEviction emptied =
          baseline.without(workload -> !kept.contains(workload.id()), List.of());
      fewer = stranded.retainAll(new LossSimulation(emptied, loss, options).strandedAtMost());
    }
    return stranded;
  }

  private static Set<WorkloadId> stranded(Evacuation.Result result) {
    return result.displaced().stream()
        .filter(Displaced::stranded)
        .map(each -> each.workload().id())
        .collect(Collectors.toCollection(HashSet::new));
  }
}
