package dev.berth.adapters.rules;

import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.input.Source;
import dev.berth.engine.Planner;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.MissingCluster;
import dev.berth.engine.plan.Cost;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rebalance.Budget;
import dev.berth.engine.rebalance.Goal;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rebalance.RebalanceOptions;
import dev.berth.engine.rebalance.Rebalancer;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.waves.Wave;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Plans a case's fleet, as {@code berth plan} or {@code rebalance} would, and holds the plan to
 * what is expected.
 *
 * @param cost what the plan must come to
 */
record FleetCheck(
    List<Source> sources, List<Goal> goals, List<Expectation> expected, OptionalDouble cost)
    implements TestCase.Check {
  /** A plan and all that it was made from. */
  record PlannedCase(
      Fleet fleet, Rulings rulings, Plan plan, List<Wave> waves, List<String> ruleNames) {}

  /** The warnings that mean a slip in the case itself. */
  private static final Pattern SLIP = Pattern.compile("did you mean|does not exist");

  @Override
  public List<String> failures(RuleBook book) {
    Snapshot snapshot = SnapshotReader.read(sources, () -> book);
    List<String> failures = new ArrayList<>();
    // A case may run work on a cluster that it does not have, to see it evicted from there.
    List<String> retired =
        snapshot.fleet().missingClusters().stream()
            .map(MissingCluster::name)
            .filter(name -> expected.stream().anyMatch(each -> each.evictsFrom(name)))
            .toList();
    snapshot.warnings().stream()
        .filter(warning -> SLIP.matcher(warning).find())
        .filter(
            warning ->
                retired.stream().noneMatch(name -> warning.contains("the cluster " + name + ",")))
        .forEach(failures::add);
    PlannedCase outcome = outcome(snapshot.fleet(), book);
    expected.forEach(each -> failures.addAll(each.failures(outcome)));
    cost.ifPresent(wanted -> failures.addAll(costFailures(wanted, outcome.plan().cost())));
    return failures;
  }

  /** An amount is met if it reads the same as in a plan's table. */
  private static List<String> costFailures(double wanted, @Nullable Cost bill) {
    String found = bill == null ? "no rule sets a price" : Cost.text(bill.after());
    return found.equals(Cost.text(wanted))
        ? List.of()
        : Mismatch.lines("the plan's cost", Cost.text(wanted), found);
  }

  PlannedCase outcome(Fleet fleet, RuleBook book) {
    Rulings rulings = book.evaluate(fleet);
    Operation operation =
        goals.isEmpty()
            ? Rebalancer.inWaves(
                fleet, rulings, Planner.plan(fleet, rulings, PlanOptions.defaults()))
            : Rebalancer.rebalance(
                fleet,
                rulings,
                new RebalanceOptions(goals, Budget.UNLIMITED),
                PlanOptions.defaults());
    return new PlannedCase(fleet, rulings, operation.plan(), operation.waves(), book.ruleNames());
  }
}
