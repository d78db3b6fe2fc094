package dev.berth.adapters.loop;

import dev.berth.engine.incremental.Excerpt;
import dev.berth.engine.incremental.SetAside;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import dev.berth.engine.rebalance.Preemption;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.ScopeReason;
import dev.berth.engine.verdict.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds whom to stop for the pending bindings that may preempt. Where those may not be stopped yet,
 * the free room beside them is kept, or new work would take it and have to be waited for in turn.
 */
final class Preemptions {
  /**
   * @param decisions on the victims and on what starts in their place; none if nobody is stopped
   * @param keptMore whether more room is now kept than the batch was planned with
   */
  record Attempt(List<Decision> decisions, boolean keptMore) {}

  private final LoopState loopState;
  private final Map<WorkloadId, SetAside> kept = new TreeMap<>();

  Preemptions(LoopState loopState) {
    this.loopState = loopState;
  }

  /**
   * Those for which room is kept. All claimants are tried together, lest two count on one victim.
   */
  Set<WorkloadId> waiting() {
    return kept.keySet();
  }

  /** Tries the claimants among the batch's decisions. */
  Attempt attempt(Excerpt planned, List<Decision> decisions) {
    SetAside aside = loopState.starvation.setAside();
    List<Decision> claimants =
        decisions.stream().filter(each -> Preemption.claims(each, planned.rulings())).toList();
    List<Workload> batch = decisions.stream().map(Decision::workload).toList();
    int highest = claimants.stream().mapToInt(Decision::priority).max().orElse(0);
    LingeringUse lingering = loopState.lingering;
    Excerpt trial =
        claimants.isEmpty() ? null : withVictims(batch, highest, lingering::lessCertain, aside);
    if (trial == null) {
      return new Attempt(List.of(), keep(planned, List.of()));
    }
    Preemption preemption = preemption(trial, decisions);
    List<Decision> changes = preemption.decisions(lingering.any());
    if (changes.isEmpty()) {
      return new Attempt(List.of(), keep(planned, preemption.claims(true)));
    }
    // Nobody is stopped for room that earlier victims have left, and that reports have yet to show.
    Optional<Instant> settled = lingering.doubtEnds();
    if (settled.isPresent()) {
      Excerpt hoped = withVictims(batch, highest, lingering::lessLikely, aside);
      List<Preemption.Claim> claims =
          preemption(Objects.requireNonNull(hoped), decisions).claims(false);
      if (sparesAny(claims, changes)) {
        claimants.forEach(
            each -> loopState.deadlines.alarms.set(each.workload().id(), settled.get()));
        return new Attempt(List.of(), keep(planned, claims));
      }
    }
    return new Attempt(changes, false);
  }

  /** Whether the claims would leave running something that the decisions stop. */
  private static boolean sparesAny(List<Preemption.Claim> claims, List<Decision> decisions) {
    Set<WorkloadId> victims =
        claims.stream().flatMap(each -> each.victims().stream()).collect(Collectors.toSet());
    return decisions.stream().anyMatch(each -> !victims.containsAll(each.preempts()));
  }

  private Preemption preemption(Excerpt trial, List<Decision> decisions) {
    return new Preemption(
        trial.fleet(),
        sparingRefused(trial),
        decisions,
        loopState.options.forBatch(decisions.size()));
  }

  /** The workload alone, or with the work that it may be able to preempt. */
  Excerpt toExplain(Workload workload) {
    Excerpt alone = loopState.excerpt(List.of(workload));
    List<Verdict> verdicts = alone.rulings().binding(workload);
    if (workload.running() || Prevailing.first(verdicts, Verdict.Preempt.class) == null) {
      return alone;
    }
    Excerpt trial =
        withVictims(
            List.of(workload),
            Prevailing.priority(verdicts),
            loopState.lingering::lessCertain,
            loopState.starvation.setAside());
    return Objects.requireNonNullElse(trial, alone);
  }

  /** The batch with the running work that may rank below the priority; null if there is none. */
  private @Nullable Excerpt withVictims(
      List<Workload> batch, int highest, UnaryOperator<Cluster> asIf, @Nullable SetAside aside) {
    Set<WorkloadId> lower = loopState.incrementalFleet.running();
    // A priority that comes of a team's use is out of date as soon as that changes.
    if (loopState.teamRules.isEmpty()) {
      lower.removeIf(
          id -> {
            Decision last = loopState.known(id).decision();
            return last != null && last.priority() >= highest;
          });
    }
    return lower.isEmpty() && !loopState.lingering.any()
        ? null
        : loopState.incrementalFleet.excerpt(
            batch, lower, asIf, aside != null && aside.priority() > highest ? aside : null);
  }

  /**
   * The entitled for which no room can be found, with those like them, if their team has other work
   * in the batch. Their place in the guarantee must not keep that waiting.
   */
  List<Decision> inTheWay(Excerpt planned, List<Decision> decisions) {
    if (loopState.teamRules.isEmpty()) {
      return List.of();
    }
    Set<List<Object>> shapes =
        decisions.stream()
            .filter(each -> Preemption.entitled(each, planned.rulings()))
            .filter(each -> !kept.containsKey(each.workload().id()))
            .map(Preemptions::shape)
            .collect(Collectors.toSet());
    if (shapes.isEmpty()) {
      return List.of();
    }
    Map<Boolean, List<Decision>> waiting =
        decisions.stream()
            .filter(
                each -> each.status() == Status.PENDING && !kept.containsKey(each.workload().id()))
            .collect(Collectors.partitioningBy(each -> shapes.contains(shape(each))));
    Set<String> behind =
        waiting.getOrDefault(false, List.of()).stream()
            .map(each -> each.workload().team())
            .collect(Collectors.toSet());
    return waiting.getOrDefault(true, List.of()).stream()
        .filter(each -> behind.contains(each.workload().team()))
        .toList();
  }

  private static List<Object> shape(Decision decision) {
    Workload workload = decision.workload();
    return List.of(workload.team(), workload.needs(), workload.placement(), decision.cause());
  }

  /** A victim that the store has just refused to write would be chosen again and again. */
  private Rulings sparingRefused(Excerpt trial) {
    Scope.Builder scope = Scope.builder();
    for (Workload each : trial.fleet().workloads()) {
      Decision last = loopState.known(each.id()).decision();
      if (each.running() && last != null && last.causeType() == Cause.REFUSED) {
        scope.add(
            each, new Verdict.Unpreemptible(false, ScopeReason.OFF_LIMITS.reason(last.reason())));
      }
    }
    return trial.rulings().within(scope.build());
  }

  /** Replaces what is kept for the batch, and says whether that adds any. */
  private boolean keep(Excerpt planned, List<Preemption.Claim> claims) {
    if (kept.isEmpty() && claims.isEmpty()) {
      return false;
    }
    Map<WorkloadId, SetAside> before = new HashMap<>(kept);
    kept.keySet().removeIf(id -> planned.batch().contains(id) || loopState.entry(id) == null);
    for (Preemption.Claim claim : claims) {
      Decision pending = claim.pending();
      kept.put(
          pending.workload().id(),
          SetAside.of(
              loopState.incrementalFleet,
              pending.workload(),
              pending.priority() - 1,
              claim.clusters()));
    }
    publish(before);
    return !before.entrySet().containsAll(kept.entrySet());
  }

  /** Ends what is kept for a binding that has started, or is gone. */
  void forget(WorkloadId id) {
    if (kept.containsKey(id)) {
      Map<WorkloadId, SetAside> before = new HashMap<>(kept);
      kept.remove(id);
      publish(before);
    }
  }

  private void publish(Map<WorkloadId, SetAside> before) {
    loopState.incrementalFleet.keepForClaimants(new ArrayList<>(kept.values()));
    if (!kept.entrySet().containsAll(before.entrySet())) {
      loopState.workQueue.wake();
    }
  }
}
