package dev.berth.api.app;

import dev.berth.adapters.input.Snapshot;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rebalance.Cooldown;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rebalance.RebalanceOptions;
import dev.berth.engine.rebalance.Rebalancer;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.verdict.Rulings;

/**
 * A rebalance of files.
 *
 * @param snapshot the input once its WorkloadRebalancers have had their say, to which the operation
 *     applies
 */
public record Rebalancing(Snapshot snapshot, Operation operation) {
  /** Rebalances what was read, and passes on its warnings. */
  public static Rebalancing run(
      RebalanceOptions wanted, Snapshot input, RuleBook rules, PlanOptions options) {
    Snapshot asked = input.withRebalancers();
    return new Rebalancing(
        asked, run(wanted, asked.fleet(), rules, options).warning(asked.warnings()));
  }

  /** Rebalances a fleet. The cooldown goes by the same clock as the rules. */
  public static Operation run(
      RebalanceOptions wanted, Fleet fleet, RuleBook rules, PlanOptions options) {
    FleetChecks.requireCluster(fleet);
    Cooldown cooldown = new Cooldown(wanted.cooldown().length(), rules.now());
    Rulings rulings = rules.evaluate(fleet);
    return Rebalancer.rebalance(
            fleet,
            rulings,
            new RebalanceOptions(wanted.goals(), wanted.budget(), cooldown),
            options)
        .warning(PriceWarnings.of(fleet, rulings));
  }
}
