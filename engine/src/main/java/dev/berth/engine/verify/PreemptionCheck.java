package dev.berth.engine.verify;

import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.verdict.Workloads;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks that a workload loses all its clusters only to one that may take its place, and does. */
final class PreemptionCheck {
  private final List<ProposalWithVerdicts> plan;
  private final List<Workloads> limits;
  private @Nullable List<ProposalWithVerdicts> preemptors;

  PreemptionCheck(List<ProposalWithVerdicts> plan, Rulings rulings) {
    this.plan = plan;
    limits =
        Stream.concat(
                rulings.fleetWide(Verdict.Limit.class).stream().map(Verdict.Limit::workloads),
                rulings.fleetWide(Verdict.CostLimit.class).stream()
                    .map(Verdict.CostLimit::workloads))
            .toList();
  }

  static boolean stopped(ProposalWithVerdicts each) {
    return each.after.isEmpty() && !each.before.isEmpty() && !each.workload.needs().scaledToZero();
  }

  void check(ProposalWithVerdicts victim, Consumer<String> violation) {
    if (victim.pinned()) {
      violation.accept("is pinned, but has no cluster");
    } else if (!displaced(victim, victim)
        && plan.stream()
            .noneMatch(
                peer -> stopped(peer) && together(victim, peer) && displaced(victim, peer))) {
      violation.accept("has no cluster, and nothing preempts it");
    }
  }

  /** Whether something that outranks the victim takes room or quota that {@code freeing} had. */
  private synchronized boolean displaced(
      ProposalWithVerdicts victim, ProposalWithVerdicts freeing) {
    if (preemptors == null) {
      preemptors =
          plan.stream()
              .filter(each -> each.has(Verdict.Preempt.class) && each.changed && !stopped(each))
              .toList();
    }
    return preemptors.stream()
        .filter(each -> Prevailing.priority(each.verdicts) > Prevailing.priority(victim.verdicts))
        .anyMatch(
            each ->
                freeing.before.keySet().stream().anyMatch(cluster -> each.added(cluster) > 0)
                    || limits.stream()
                        .anyMatch(
                            under ->
                                under.contains(each.workload) && under.contains(freeing.workload)));
  }

  private static boolean together(ProposalWithVerdicts one, ProposalWithVerdicts other) {
    return GangCheck.together(one, other)
        || !Collections.disjoint(affinities(one), affinities(other));
  }

  private static List<String> affinities(ProposalWithVerdicts each) {
    return each.all(Verdict.Member.class).stream()
        .filter(Verdict.Member::together)
        .map(Verdict.Member::group)
        .toList();
  }
}
