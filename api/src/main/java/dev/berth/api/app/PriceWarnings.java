package dev.berth.api.app;

import dev.berth.adapters.report.Text;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.plan.Cost;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.rebalance.Goal;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Finds what would look free only because a price is missing or misspelt. */
final class PriceWarnings {
  private static final int MOST_NAMES = 5;

  private PriceWarnings() {}

  /** The goal cost is met at once, and means nothing, if no rule gives a cost. */
  static List<String> ofGoals(List<Goal> goals, Plan plan) {
    Cost cost = plan.cost();
    boolean free = cost == null || (cost.before() == 0 && cost.after() == 0);
    return free && goals.stream().anyMatch(goal -> goal.kind() == Goal.Kind.COST)
        ? List.of("nothing has a cost, so the goal cost moves nothing; is --library cost missing?")
        : List.of();
  }

  static List<String> of(Fleet fleet, Rulings rulings) {
    List<Verdict.Price> prices = rulings.fleetWide(Verdict.Price.class);
    if (prices.isEmpty()) {
      return rulings.fleetWide(Verdict.CostLimit.class).stream()
          .map(limit -> limit.reason().rule() + " caps a cost, but no rule sets a price")
          .distinct()
          .toList();
    }
    Set<String> priced = new HashSet<>();
    prices.forEach(price -> priced.add(price.cluster().name()));
    rulings
        .fleetWide(Verdict.PriceAbove.class)
        .forEach(price -> priced.add(price.cluster().name()));
    List<String> warnings = new ArrayList<>();
    List<String> unpriced =
        fleet.clusters().stream()
            .map(Cluster::name)
            .filter(name -> !priced.contains(name))
            .toList();
    if (!unpriced.isEmpty()) {
      warnings.add(
          "no rule sets a price on "
              + Text.some(unpriced, MOST_NAMES)
              + ", so room there counts as free");
    }
    Set<String> requested = new HashSet<>();
    fleet.workloads().forEach(workload -> requested.addAll(workload.requests().names()));
    prices.stream()
        .filter(price -> !requested.isEmpty() && !requested.contains(price.resource()))
        .collect(
            Collectors.groupingBy(
                Verdict.Price::resource,
                TreeMap::new,
                Collectors.mapping(
                    price -> price.cluster().name(), Collectors.toCollection(TreeSet::new))))
        .forEach(
            (resource, clusters) ->
                warnings.add(
                    resource
                        + " has a price on "
                        + Text.some(List.copyOf(clusters), MOST_NAMES)
                        + ", but no workload requests it; if it is misspelt, what was meant counts as free"));
    return warnings;
  }
}
