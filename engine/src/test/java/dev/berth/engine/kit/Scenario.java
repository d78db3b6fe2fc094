package dev.berth.engine.kit;

import dev.berth.engine.Planner;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Explanation;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.verdict.RuleMode;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdicts;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A fleet under the built-in rules, and further verdicts given as a user's rules would give them.
 */
public final class Scenario {
  private final Fleet fleet;
  private final Rulings.Builder rulings;
  private final Map<String, RuleMode> modes = new HashMap<>();

  public Scenario(Fleet fleet) {
    this(fleet, RuleBook.builtIn());
  }

  public Scenario(Fleet fleet, RuleBook rules) {
    this.fleet = fleet;
    rulings = rules.evaluate(fleet).toBuilder();
  }

  public static Scenario of(Object... objects) {
    return new Scenario(Fleets.fleet(objects));
  }

  /** The verdicts of a user's rule of this name. */
  public Verdicts rule(String name) {
    rulings.firing(name, false);
    return new Verdicts(rulings);
  }

  /** The same for a rule that is not enforced. */
  public Verdicts rule(String name, RuleMode mode) {
    modes.put(name, mode);
    rulings.withModes(modes);
    return rule(name);
  }

  public Fleet fleet() {
    return fleet;
  }

  public Rulings rulings() {
    return rulings.build();
  }

  public Cluster cluster(String name) {
    return fleet.clusters().stream()
        .filter(each -> each.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  public Workload workload(String name) {
    return fleet.workloads().stream()
        .filter(each -> each.id().name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  public Plan plan() {
    return plan(PlanOptions.defaults());
  }

  public Plan plan(PlanOptions options) {
    return Planner.plan(fleet, rulings(), options);
  }

  public Decision decision(String name) {
    return plan().decisions().get(fleet.workloads().indexOf(workload(name)));
  }

  public Explanation explain(String name) {
    return Planner.explain(fleet, rulings(), plan(), workload(name).id());
  }

  /** The planned layouts, as in {@code "web=a:2 b:1, job="}. */
  public String layouts() {
    return layouts(plan());
  }

  public static String layouts(Plan plan) {
    return plan.decisions().stream()
        .map(
            each ->
                each.workload().id().name()
                    + "="
                    + each.clusters().stream()
                        .map(Share::toString)
                        .collect(Collectors.joining(" ")))
        .collect(Collectors.joining(", "));
  }
}
