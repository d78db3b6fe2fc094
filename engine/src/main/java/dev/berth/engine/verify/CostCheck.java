package dev.berth.engine.verify;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.LocalSize;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Checks that workloads cost no more than their limits, or than they did before. */
final class CostCheck {
  /** The search rounds each unit's cost to a billionth. */
  private static final double ROUNDING = 1e-9;

  private final Rulings rulings;
  private final List<Verdict.CostLimit> limits;

  CostCheck(Rulings rulings) {

    this.rulings = rulings;
    limits = rulings.fleetWide(Verdict.CostLimit.class);
  }

  /** Whether a limit may be why the workload has no further copy. */
  boolean binds(ProposalWithVerdicts each) {
    return limits.stream().anyMatch(limit -> limit.workloads().contains(each.workload));
  }

  void check(List<ProposalWithVerdicts> plan, Consumer<String> violation) {
    if (limits.isEmpty()) {
      return;
    }
    Map<String, List<Verdict.Price>> prices =
        rulings.fleetWide(Verdict.Price.class).stream()
            .collect(Collectors.groupingBy(price -> price.cluster().name()));
    for (Verdict.CostLimit limit : limits) {
      double spent = rulings.unlisted().cost(limit);
      double added = 0;
      double units = 1;
      for (ProposalWithVerdicts each : plan) {
        for (String name :
            limit.workloads().contains(each.workload) ? each.touched() : List.<String>of()) {
          Cluster cluster = each.clusters.get(name);
          if (cluster != null && limit.clusters().matches(cluster)) {
            LocalSize size = each.workload.sizeOn(cluster);
            double price = unitCost(size, prices.getOrDefault(name, List.of()));
            int before = size.unitsRun(each.before.getOrDefault(name, 0));
            Integer assigned = each.after.get(name);
            int after =
                assigned == null ? 0 : size.unitsRun(Math.max(assigned, each.kept(cluster)));
            spent += each.workload.finishedOn().contains(name) ? 0 : price * before;
            added += price * (after - before);
            units += (double) before + after;
          }
        }
      }
      double over = added - Math.max(0, limit.most() - spent);
      if (over > ROUNDING * (units + spent + limit.most())) {
        violation.accept(limit.reason().text() + " is overspent by " + over);
      }
    }
  }

  private static double unitCost(LocalSize size, List<Verdict.Price> prices) {
    double cost = 0;
    for (Verdict.Price price : prices) {
      String name = price.resource();
      boolean bytes =
          name.equals("memory") || name.endsWith("storage") || name.startsWith("hugepages-");
      double perPricedUnit = bytes ? 1 << 30 : name.equals("cpu") ? 1000 : 1;
      cost += price.price() * ProposalWithVerdicts.request(size, name) / perPricedUnit;
    }
    return cost;
  }
}
