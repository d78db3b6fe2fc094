package dev.berth.api.app;

import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.rules.DataLint;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rebalance.Cooldown;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rebalance.RebalanceOptions;
import dev.berth.engine.rebalance.Rebalancer;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.verdict.Rulings;

/**
 * A rebalance of files, or of what a service has stored.
 *
 * @param snapshot the input once its WorkloadRebalancers have had their say, to which the operation
 *     applies
 */
public record Rebalancing(Snapshot snapshot, Operation operation) {
  /**
   * Rebalances what was read, and passes on its warnings. The cooldown goes by the same clock as
   * the rules.
   */
  public static Rebalancing run(
      RebalanceOptions wanted, Snapshot input, RuleBook rules, PlanOptions options) {
    PlanOptions started = options.started();
    Snapshot asked = input.withRebalancers();
    Fleet fleet = asked.fleet();
    FleetChecks.requireCluster(fleet);
    Cooldown cooldown = new Cooldown(wanted.cooldown().length(), rules.now());
    Rulings rulings = rules.evaluate(fleet);
    Operation operation =
        Rebalancer.rebalance(
            fleet,
            rulings,
            new RebalanceOptions(wanted.goals(), wanted.budget(), cooldown),
            started);
    return new Rebalancing(
        asked,
        operation
            .warning(PriceWarnings.of(fleet, rulings))
            .warning(PriceWarnings.ofGoals(wanted.goals(), operation.plan()))
            .warning(asked.warnings())
            .warning(DataLint.warnings(rules.files(), fleet)));
  }
}
