package dev.berth.engine.explain;

import dev.berth.engine.constraint.Obstacles;
import dev.berth.engine.karmada.Answer;
import dev.berth.engine.plan.Cost;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verdict.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * What Karmada made of a binding when its turn came.
 *
 * @param objection why that layout is not valid; null if it is, or if there is none
 */
public record Departure(Answer answer, @Nullable Obstacle objection) {
  /** Why the plan's layout is another; empty if it is the same. */
  String describe(Ledger ledger, Item item, Layout planned) {
    Problem problem = ledger.problem();
    Layout theirs = answer.layout();
    if (theirs == null) {
      return planned.placed() ? "Karmada would not place it: " + answer.failure() : "";
    }
    if (theirs.sameAs(planned)) {
      return "";
    }
    boolean narrowed =
        problem.rulings().binding(item.workload()).stream()
            .anyMatch(
                verdict ->
                    !verdict.reason().builtIn()
                        && (verdict instanceof Verdict.Bar || verdict instanceof Verdict.Confine));
    String choice =
        (narrowed ? "among the clusters that the rules leave, " : "")
            + "Karmada would choose "
            + (theirs.size() == 0
                ? "no cluster"
                : Obstacles.listed(problem.sharesOf(item, theirs)));
    if (objection != null) {
      String where = objection.cluster().isEmpty() ? "" : " on " + objection.cluster();
      String fault = objection.rule().isEmpty() ? "is ruled out" : "breaks " + objection.rule();
      return choice + ", which " + fault + where + ": " + objection.text();
    }
    if (!planned.placed()) {
      return choice + "; it waits so that more bindings, or more urgent or older ones, fit";
    }
    if (problem.tariff().any()) {
      return choice + saving(ledger, item, theirs, planned);
    }
    return choice
        + (problem.hasAnyPreference()
            ? "; this follows the rules' preferences, or leaves room for other bindings"
            : "; this leaves room for other bindings");
  }

  private static String saving(Ledger ledger, Item item, Layout theirs, Layout planned) {
    ledger.lift(item);
    double other = new LayoutPrices(ledger, item, theirs).total();
    double own = new LayoutPrices(ledger, item, planned).total();
    ledger.land(item, planned);
    return own < other && !Cost.text(own).equals(Cost.text(other))
        ? "; this is cheaper, at " + Cost.text(own) + " against " + Cost.text(other)
        : "; this lowers the whole bill, or leaves room for other bindings";
  }
}
