package dev.berth.engine.search;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cost;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.InvalidPlanException;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.Tier;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.ShareCaps;
import dev.berth.engine.verify.Proposal;
import dev.berth.engine.verify.Verifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Runs a search again under lower caps for as long as its plan breaks a share of use. */
public final class WithinShares {
  private WithinShares() {}

  /** {@code planOf} and {@code withPlan} read and replace the plan in what the search gives. */
  public static <T> T search(
      Fleet fleet,
      Rulings rulings,
      Function<Rulings, T> search,
      Function<T, Plan> planOf,
      BiFunction<T, Plan, T> withPlan) {
    ShareCaps caps = new ShareCaps(fleet, rulings);
    T result = search.apply(caps.rulings());
    Plan first = planOf.apply(result);
    if (!caps.any() || !first.verified()) {
      return result;
    }
    while (caps.lowerFor(clustersIn(planOf.apply(result)))) {
      T next = search.apply(caps.rulings());
      result = withPlan.apply(next, withBoundsOf(first, planOf.apply(next)));
    }
    Function<Workload, List<Share>> after = clustersIn(planOf.apply(result));
    List<String> violations =
        Verifier.ofShares(
            fleet,
            rulings,
            fleet.workloads().stream()
                .map(each -> new Proposal(each, after.apply(each), false, List.of()))
                .toList());
    if (!violations.isEmpty()) {
      throw new InvalidPlanException(violations);
    }
    return result;
  }

  /** Each workload's clusters after the plan. One with no placement counts where it runs. */
  public static Function<Workload, List<Share>> clustersIn(Plan plan) {
    Map<WorkloadId, List<Share>> clusters =
        plan.decisions().stream()
            .filter(each -> each.workload().hasPlacement())
            .collect(Collectors.toMap(each -> each.workload().id(), Decision::clusters));
    return each -> clusters.getOrDefault(each.id(), each.clusters());
  }

  /** A lowered cap rules out some valid plans, so what was proved under it does not hold. */
  private static Plan withBoundsOf(Plan first, Plan plan) {
    List<Tier> tiers = new ArrayList<>();
    boolean asGood = true;
    for (int at = 0; at < plan.tiers().size(); at++) {
      Tier tier = plan.tiers().get(at);
      Tier open = first.tiers().get(at);
      int bound = asGood ? Math.max(open.bound(), tier.placed()) : tier.bindings();
      tiers.add(
          new Tier(tier.priority(), tier.bindings(), tier.placed(), tier.oneAtATime(), bound));
      asGood &= tier.placed() >= open.placed();
    }
    Cost cost = plan.cost();
    return plan.toBuilder()
        .tiers(tiers)
        .cost(
            cost == null
                ? null
                : new Cost(
                    cost.before(),
                    cost.after(),
                    Math.min(0, cost.bound()),
                    cost.byRule(),
                    cost.byCluster(),
                    cost.byNamespace(),
                    cost.curve()))
        .build();
  }
}
