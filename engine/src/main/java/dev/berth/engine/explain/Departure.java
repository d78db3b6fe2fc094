package dev.berth.engine.explain;

import dev.berth.engine.constraint.Obstacles;
import dev.berth.engine.karmada.Answer;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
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
  String describe(Problem problem, Item item, Layout planned) {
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
    return choice
        + (problem.hasAnyPreference()
            ? "; this follows the rules' preferences, or leaves room for other bindings"
            : "; this leaves room for other bindings");
  }
}
