package dev.berth.api.cli;

import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.engine.Planner;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.verdict.Rulings;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A snapshot and what the rules said about it: the steps from input to plan, for every caller. */
public record Planning(Snapshot snapshot, Rulings rulings) {
  /** Reads the input while the rules load, then evaluates them while the solver is set up. */
  public static Planning prepare(InputOptions input, RuleOptions rules, SolverChoice solver) {
    Supplier<RuleBook> book = rules.loadInBackground();
    Snapshot snapshot = input.read(book);
    if (snapshot.fleet().workloads().size() > 1) {
      Planner.prepare(solver);
    }
    return of(snapshot, book.get(), rules.given(), solver);
  }

  /**
   * Evaluates the rules. The baseline gets the built-in ones, since Karmada knows no others.
   *
   * @param customised whether the book holds more than the built-in rules
   */
  public static Planning of(
      Snapshot snapshot, RuleBook book, boolean customised, SolverChoice solver) {
    RuleBook deciding =
        solver.baseline() && customised ? RuleLoader.load(List.of(), List.of()) : book;
    return new Planning(snapshot, deciding.evaluate(snapshot.fleet()));
  }

  /** The plan, with the input's warnings ahead of its own. */
  public Plan plan(PlanOptions options) {
    Plan plan = Planner.plan(snapshot.fleet(), rulings, options);
    List<String> warnings =
        Stream.concat(snapshot.warnings().stream(), plan.warnings().stream()).distinct().toList();
    return plan.toBuilder().warnings(warnings).build();
  }
}
