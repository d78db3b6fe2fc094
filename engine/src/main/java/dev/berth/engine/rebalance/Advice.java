package dev.berth.engine.rebalance;

import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.problem.Plural;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import java.util.ArrayList;
import java.util.List;

/** What an operator should know of a rebalance besides its moves. */
public final class Advice {
  private Advice() {}

  /** {@code unbudgeted} is the working plan that the same goals reach with no budget. */
  static List<String> of(
      RebalanceOptions wanted,
      RebalancePlan working,
      List<Outcome> outcomes,
      RebalancePlan unbudgeted) {
    List<String> notes = new ArrayList<>();
    List<String> gains =
        outcomes.stream()
            .filter(outcome -> outcome.unbudgeted() < outcome.after())
            .map(
                outcome ->
                    outcome.measure()
                        + " from "
                        + outcome.text(outcome.after())
                        + " to "
                        + outcome.text(outcome.unbudgeted()))
            .toList();
    if (!gains.isEmpty()) {
      notes.add(
          "With no budget, "
              + Plural.count(unbudgeted.budgetUse().moves(), "move")
              + " in all would bring "
              + String.join(", and ", gains)
              + ".");
      if (wanted.budget().maxMoves() == null && wanted.goals().stream().anyMatch(Goal::improves)) {
        notes.add(
            "Unless a limit on moves is given, level, consolidate, cost and survive make at most "
                + Plural.count(wanted.budget().improvingMoves(working.limits().running()), "move")
                + " in this fleet.");
      }
    }
    if (working.budgetUse().refusedDowntime()
        && outcomes.stream().anyMatch(outcome -> outcome.after() > 0)) {
      notes.add("Some moves were left out because they need downtime.");
    }
    for (Outcome outcome : outcomes) {
      Goal goal = outcome.pursued();
      if (goal != null && goal.kind() == Goal.Kind.DRAIN) {
        List<WorkloadId> staying =
            outcome.staying().stream().map(Outcome.Staying::workload).toList();
        if (!staying.isEmpty()) {
          notes.add("Still on " + goal.argument() + ": " + Wording.some(staying) + ".");
        }
        notes.add(
            "Work goes back to "
                + goal.argument()
                + " unless it is cordoned or tainted. The standalone service cordons it when you approve.");
      }
    }
    return notes;
  }

  /** Names what the waves make start over, if anything. */
  public static List<String> restarts(List<Wave> waves) {
    List<WorkloadId> restarted =
        Wave.movesOf(waves).filter(Move::restarts).map(Move::workload).distinct().toList();
    return restarted.isEmpty()
        ? List.of()
        : List.of("Restarts, and loses its progress: " + Wording.some(restarted) + ".");
  }
}
