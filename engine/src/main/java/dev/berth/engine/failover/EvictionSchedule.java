package dev.berth.engine.failover;

import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Reads the rules' verdicts against the clock: who has to leave now, and who will later. */
final class EvictionSchedule {
  private final Situation situation;
  private final List<EvictedWorkload> evictees = new ArrayList<>();
  private final List<Eviction> upcoming = new ArrayList<>();

  EvictionSchedule(FleetBeforeEviction fleetBefore, Situation situation) {
    this.situation = situation;
    for (Workload workload : fleetBefore.fleet().workloads()) {
      List<Verdict.Evict> verdicts =
          fleetBefore.rulings().binding(workload).stream()
              .filter(Verdict.Evict.class::isInstance)
              .map(Verdict.Evict.class::cast)
              .sorted(
                  Comparator.comparing((Verdict.Evict each) -> !isDue(each))
                      .thenComparing(this::deadline)
                      .thenComparing(each -> each.reason().rule())
                      .thenComparing(each -> each.reason().text()))
              .toList();
      List<Eviction> due = new ArrayList<>();
      for (Share share : workload.clusters()) {
        verdicts.stream()
            .filter(each -> each.cluster().name().equals(share.cluster()))
            .findFirst()
            .ifPresent(
                first -> (isDue(first) ? due : upcoming).add(eviction(workload, share, first)));
      }
      if (!fleetBefore.inactive(workload)
          && (!due.isEmpty() || awaitsReplacement(fleetBefore, workload))) {
        evictees.add(new EvictedWorkload(workload, due));
      }
    }
  }

  List<EvictedWorkload> evictees() {
    return evictees;
  }

  List<Eviction> upcoming() {
    return upcoming;
  }

  /** Karmada may have evicted it already, and left it for a scheduler to place. */
  private static boolean awaitsReplacement(FleetBeforeEviction fleetBefore, Workload workload) {
    return workload.hasPlacement()
        && !workload.evictedFrom().isEmpty()
        && fleetBefore.restraint(workload) == null
        && (!workload.running()
            || Prevailing.replan(fleetBefore.rulings().binding(workload)) != null);
  }

  private Eviction eviction(Workload workload, Share share, Verdict.Evict verdict) {
    Eviction.Cause cause =
        verdict.unhealthy() ? Eviction.Cause.APPLICATION : Eviction.Cause.CLUSTER;
    return Eviction.of(workload, share, cause, verdict.reason(), deadline(verdict));
  }

  private Instant deadline(Verdict.Evict verdict) {
    Instant unrecorded = verdict.unhealthy() ? situation.unhealthySince() : situation.now();
    return verdict.deadline(unrecorded);
  }

  /** With no time to wait, an unhealthy copy has been so for long enough once it is seen. */
  private boolean isDue(Verdict.Evict verdict) {
    int order = deadline(verdict).compareTo(situation.now());
    return (verdict.unhealthy() && verdict.seconds() > 0) ? order < 0 : order <= 0;
  }
}
