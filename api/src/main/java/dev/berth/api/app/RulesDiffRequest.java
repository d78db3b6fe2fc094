package dev.berth.api.app;

import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.rules.PlanDiff;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rebalance.RebalanceOptions;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.verdict.RuleMode;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a change of rules would do to a fleet.
 *
 * @param from the folders of today
 * @param to the folders that would replace them
 * @param library the ready-made policies that are on in both
 * @param added those that the change switches on
 * @param modes those that the change gives some rules
 * @param rebalance one to try under both sets of rules, if any
 * @param time the one that both sets of rules are told
 */
public record RulesDiffRequest(
    List<Path> from,
    List<Path> to,
    List<String> library,
    List<String> added,
    Map<String, RuleMode> modes,
    @Nullable RebalanceOptions rebalance,
    Instant time) {
  public RulesDiffRequest {
    FleetChecks.refuseIf(
        from.isEmpty() && to.isEmpty() && added.isEmpty() && modes.isEmpty(),
        "nothing to compare: give --to DIR, --to-library NAME or --enforcement RULE=MODE");
  }

  /**
   * The changes, and the input's warnings.
   *
   * @param complete false if the time limit cut a search short
   */
  public record RulesDiff(
      PlanDiff diff, List<String> warnings, boolean complete, RuleBook before, RuleBook after) {}

  /** Reads the input a second time if the two books read manifests differently. */
  public RulesDiff run(Function<RuleBook, Snapshot> input, PlanOptions options) {
    FleetChecks.refuseIf(
        options.solver().baseline(),
        "--solver karmada knows no rules, so there is nothing to compare");
    RuleBook before = RuleLoader.load(from, library).at(time);
    RuleBook after =
        RuleLoader.load(
                to.isEmpty() && !(added.isEmpty() && modes.isEmpty()) ? from : to,
                Stream.concat(library.stream(), added.stream()).toList())
            .withModes(modes)
            .at(time);
    Snapshot old = input.apply(before);
    FleetChecks.requireCluster(old.fleet());
    Snapshot now =
        old.hasTemplates() && !before.readsManifestsAs(after)
            ? input.apply(after)
            : old.requireTemplates(() -> after);
    FleetChecks.refuseIf(
        !plannedIn(old.fleet()).equals(plannedIn(now.fleet())),
        "the rules read manifests differently, so the input is read twice: give -f files, not a pipe");
    PlanDiff.Side first = plan(old, before, options);
    PlanDiff.Side second = plan(now, after, options);
    PlanDiff diff = PlanDiff.between(first, second);
    List<Plan> plans = new ArrayList<>(List.of(first.plan(), second.plan()));
    if (rebalance != null) {
      Operation was = Rebalancing.run(rebalance, old, before, options).operation();
      Operation would = Rebalancing.run(rebalance, now, after, options).operation();
      diff = diff.withRebalance(was, would);
      plans.addAll(List.of(was.plan(), would.plan()));
    }
    return new RulesDiff(
        diff,
        second.plan().warnings(),
        plans.stream().allMatch(plan -> plan.ending() == Ending.COMPLETE),
        before,
        after);
  }

  private static List<Object> plannedIn(Fleet fleet) {
    return List.of(
        fleet.clusters().size(),
        fleet.quotas(),
        fleet.workloads().stream().filter(Workload::hasPlacement).map(Workload::id).toList());
  }

  private static PlanDiff.Side plan(Snapshot snapshot, RuleBook rules, PlanOptions options) {
    Planning planning = Planning.of(snapshot, rules, options.solver());
    return new PlanDiff.Side(planning.rulings(), planning.plan(options));
  }
}
