package dev.berth.adapters.loop;

import dev.berth.engine.incremental.Excerpt;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.QueueTurn;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.verdict.Workloads;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts the waiting bindings of an excerpt into {@link Lines}, by what its rulings say of them. */
final class AlikeWaiters {
  /**
   * @param rank what the rules on teams order it by
   * @param shape what decides whether it fits
   */
  private record Likeness(List<Object> rank, List<Object> shape) {}

  private final Excerpt excerpt;
  private final Set<String> teamRules;
  private final List<Workloads> sets;

  AlikeWaiters(Excerpt excerpt, Set<String> teamRules) {
    this.excerpt = excerpt;
    this.teamRules = teamRules;
    sets = sets(excerpt.rulings());
  }

  /** Puts those that the decisions leave waiting in line with all that differ only in age. */
  void lineUp(List<Decision> decisions, Lines byAge) {
    for (Decision decision : decisions) {
      Workload workload = decision.workload();
      boolean waits =
          decision.status() == Status.PENDING && decision.causeType() != Cause.OUT_OF_TIME;
      Likeness likeness = waits ? likeness(workload) : null;
      if (!Objects.equals(likeness, byAge.keyOf(workload.id()))) {
        byAge.remove(workload.id());
        if (likeness != null) {
          byAge.add(likeness, QueueTurn.byAge(workload));
        }
      }
    }
  }

  /**
   * Lines up the firsts of those lines across teams, as the rules rank them now. A team that may
   * preempt is left out, since any of its bindings may turn out to be the one.
   */
  Lines acrossTeams(List<Workload> firsts, Lines byAge) {
    Rulings rulings = excerpt.rulings();
    Set<String> claiming =
        excerpt.fleet().workloads().stream()
            .filter(each -> Prevailing.first(rulings.on(each), Verdict.Preempt.class) != null)
            .map(Workload::team)
            .collect(Collectors.toSet());
    Verdict.Admission order = Prevailing.admission(rulings);
    Lines byRank = new Lines();
    for (Workload each : firsts) {
      Likeness likeness = claiming.contains(each.team()) ? null : likeness(each);
      if (likeness != null && likeness.equals(byAge.keyOf(each.id()))) {
        byRank.add(
            likeness.shape, QueueTurn.of(each, Prevailing.priority(rulings.binding(each)), order));
      }
    }
    return byRank;
  }

  /** The sets of workloads to which the rules give, or limit, room. */
  private static List<Workloads> sets(Rulings rulings) {
    return Stream.of(
            rulings.fleetWide(Verdict.Limit.class).stream().map(Verdict.Limit::workloads),
            rulings.fleetWide(Verdict.ShareLimit.class).stream().map(Verdict.ShareLimit::workloads),
            rulings.fleetWide(Verdict.CostLimit.class).stream().map(Verdict.CostLimit::workloads),
            rulings.fleetWide(Verdict.Reserve.class).stream()
                .filter(each -> each.reason().scope() == null)
                .flatMap(each -> Stream.ofNullable(each.owners())))
        .flatMap(some -> some)
        .toList();
  }

  private @Nullable Likeness likeness(Workload workload) {
    if (!workload.hasPlacement()
        || workload.running()
        || workload.overrides() != null
        || !workload.requiredBy().isEmpty()) {
      return null;
    }
    Set<Object> verdicts = new HashSet<>();
    for (Verdict verdict : excerpt.rulings().on(workload)) {
      if (verdict instanceof Verdict.Member
          || verdict instanceof Verdict.Join
          || verdict instanceof Verdict.Gang) {
        return null;
      }
      boolean ranks = verdict instanceof Verdict.Priority || verdict instanceof Verdict.Preempt;
      if (!(ranks && teamRules.contains(verdict.reason().rule()))) {
        verdicts.add(effect(verdict, excerpt.fleet().clusters()));
      }
    }
    return new Likeness(
        List.of(
            workload.team(),
            workload.namespace(),
            workload.priority(),
            workload.preemptionPolicy()),
        List.of(
            workload.type(),
            workload.needs(),
            workload.limits(),
            workload.placement(),
            verdicts,
            sets.stream().filter(each -> each.contains(workload)).toList()));
  }

  /** Without the reason's words and the clusters' use, which would part those that are alike. */
  private static Object effect(Verdict verdict, List<Cluster> clusters) {
    if (verdict instanceof Verdict.Bar bar) {
      return List.of(bar.closure(), bar.cluster().name());
    }
    if (verdict instanceof Verdict.Confine confine) {
      return clusters.stream().filter(confine.clusters()::matches).map(Cluster::name).toList();
    }
    if (verdict instanceof Verdict.Priority priority) {
      return List.of(priority.reason().rule(), priority.value());
    }
    return verdict instanceof Verdict.Prefer ? Verdict.Prefer.class : verdict;
  }
}
