package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import java.util.ArrayList;
import java.util.List;

/** What an operator should know of a rebalance besides its moves. */
final class Advice {
  private Advice() {}

  /** {@code unbudgeted} is the board that the same goals reach with no budget. */
  static List<String> of(
      RebalanceOptions wanted, Board board, List<Outcome> outcomes, Board unbudgeted) {
    List<String> notes = new ArrayList<>();
    List<String> gains =
        outcomes.stream()
            .filter(outcome -> outcome.unbudgeted() < outcome.after())
            .map(
                outcome ->
                    outcome.measure()
                        + " from "
                        + Wording.figure(outcome.after())
                        + " to "
                        + Wording.figure(outcome.unbudgeted()))
            .toList();
    if (!gains.isEmpty()) {
      notes.add(
          "With no budget, "
              + Wording.count(unbudgeted.spending().moves(), "move")
              + " in all would bring "
              + String.join(", and ", gains)
              + ".");
    }
    if (board.refusedDowntime() && outcomes.stream().anyMatch(outcome -> outcome.after() > 0)) {
      notes.add("Some moves were left out because they need downtime.");
    }
    for (Goal goal : wanted.goals()) {
      if (goal.kind() == Goal.Kind.DRAIN) {
        List<Item> staying =
            board.on(board.problem().geography().indexOf(goal.argument())).stream()
                .filter(item -> item.workload().hasPlacement() && !board.mobile(item))
                .toList();
        if (!staying.isEmpty()) {
          notes.add(
              "Pinned or suspended, and so still on "
                  + goal.argument()
                  + ": "
                  + Wording.some(staying)
                  + ".");
        }
        notes.add(
            "Taint " + goal.argument() + " with NoSchedule first, or work will go back to it.");
      }
    }
    return notes;
  }
}
