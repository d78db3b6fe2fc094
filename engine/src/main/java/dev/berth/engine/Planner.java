package dev.berth.engine;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.cost.Bill;
import dev.berth.engine.explain.Decisions;
import dev.berth.engine.explain.Explainer;
import dev.berth.engine.follow.Followers;
import dev.berth.engine.karmada.Baseline;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Parallel;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.Explanation;
import dev.berth.engine.plan.InvalidPlanException;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.KeptSoftVerdicts;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.rebalance.Preemption;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.search.Search;
import dev.berth.engine.search.Timefold;
import dev.berth.engine.search.WithinShares;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.ShareCaps;
import dev.berth.engine.verify.Proposal;
import dev.berth.engine.verify.Verifier;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Turns a fleet, and what the rules said about it, into a verified plan. */
public final class Planner {
  private Planner() {}

  /** Plans under the built-in rules and the default options. */
  public static Plan plan(Fleet fleet) {
    return plan(fleet, RuleBook.builtIn().evaluate(fleet), PlanOptions.defaults());
  }

  /**
   * Plans every binding of the fleet that needs a decision.
   *
   * @throws SolverConfigException if the options name a configuration that Timefold cannot use
   * @throws InvalidPlanException if the verifier refuses the result
   */
  public static Plan plan(Fleet fleet, Rulings rulings, PlanOptions options) {
    return plan(fleet, rulings, options, () -> false);
  }

  /** The same. Once {@code hurried}, it no longer finds out why bindings are pending. */
  public static Plan plan(
      Fleet fleet, Rulings rulings, PlanOptions given, BooleanSupplier hurried) {
    PlanOptions options = given.started();
    return WithinShares.search(
        fleet,
        rulings,
        capped -> search(fleet, capped, options, hurried),
        plan -> plan,
        (old, plan) -> plan);
  }

  private static Plan search(
      Fleet fleet, Rulings rulings, PlanOptions options, BooleanSupplier hurried) {
    Problem problem = new Problem(fleet, rulings, Catalogue.CONSTRAINTS);
    Plan.Builder plan =
        Plan.builder().solver(options.solver().name()).seed(options.seed()).warnings(List.of());
    if (options.solver().baseline()) {
      Baseline baseline = Baseline.run(problem);
      Decisions decisions = new Decisions(baseline.ledger());
      int[] placed = baseline.ledger().placed();
      return plan.decisions(decisions.ofBaseline(baseline))
          .clusters(decisions.clusterUse())
          .tiers(Search.tiers(problem, placed, placed, null))
          .cost(problem.tariff().any() ? Bill.of(baseline.ledger(), 0, List.of()) : null)
          .ending(Ending.COMPLETE)
          .verified(false)
          .build();
    }
    Timefold.check(options.solver());
    Search search = Search.run(problem, options);
    Decisions reader =
        new Decisions(search.ledger(), () -> hurried.getAsBoolean() || search.overdue());
    List<Decision> decisions = reader.ofPlan(search::departure);
    List<String> violations =
        Verifier.ofBatch(
            fleet,
            search.ledger().problem().rulings(),
            Parallel.stream(search.ledger().problem().items())
                .map(item -> proposal(search.ledger(), item, decisions.get(item.index())))
                .toList());
    if (!violations.isEmpty()) {
      throw new InvalidPlanException(violations);
    }
    return plan.decisions(Followers.inPlan(fleet, rulings, decisions).decisions())
        .clusters(reader.clusterUse())
        .tiers(search.tiers())
        .cost(search.cost())
        .ending(search.ending())
        .verified(true)
        .build();
  }

  /**
   * Explains one decision of a plan that was made from this fleet and these rulings.
   *
   * @throws IllegalArgumentException if the fleet has no such workload
   */
  public static Explanation explain(Fleet fleet, Rulings rulings, Plan plan, WorkloadId workload) {
    Rulings capped = new ShareCaps(fleet, rulings).fitting(WithinShares.clustersIn(plan)).rulings();
    Problem problem = new Problem(fleet, capped, Catalogue.CONSTRAINTS);
    Explanation explanation =
        Explainer.explain(
            KeptSoftVerdicts.under(problem, item -> Explainer.planned(problem, item, plan)),
            plan,
            workload);
    return Preemption.claims(explanation.decision(), capped)
        ? explanation.withFirstRemedies(
            Preemption.remedies(fleet, capped, plan, explanation.decision()))
        : explanation;
  }

  private static Proposal proposal(Ledger ledger, Item item, Decision decision) {
    Layout layout = ledger.layout(item);

    // A dependency's clusters are its parents', and are checked there.
    List<Share> clusters =
        item.workload().hasPlacement() ? decision.clusters() : item.workload().clusters();
    return new Proposal(
        item.workload(), clusters, layout.placed(), ledger.problem().seatingsOf(layout));
  }
}
