package dev.berth.adapters.report;

import static dev.berth.adapters.report.ListViews.mapped;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rebalance.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operation for programs to read: a plan's fields, and the goals, notes and waves. */
public record OperationDocument(
    @JsonUnwrapped PlanDocument plan,
    int moves,
    @Nullable Integer movesBound,
    int dips,
    int restarts,
    List<GoalOutcome> goals,
    List<String> notes,
    List<WaveDocument> waves) {
  record GoalOutcome(
      String goal,
      String measure,
      Number before,
      Number after,
      Number unbudgeted,
      boolean met,
      List<StayingBinding> staying) {}

  record StayingBinding(@JsonUnwrapped BindingName binding, String rule, String reason) {}

  public static OperationDocument of(Operation operation) {
    return new OperationDocument(
        PlanDocument.of(operation.plan()),
        operation.moves(),
        operation.movesBound().isPresent() ? operation.movesBound().getAsInt() : null,
        operation.dips(),
        operation.restarts(),
        mapped(operation.outcomes(), OperationDocument::goal),
        operation.notes(),
        WaveDocument.of(operation.waves()));
  }

  private static GoalOutcome goal(Outcome outcome) {
    return new GoalOutcome(
        outcome.goal(),
        outcome.measure(),
        Json.figure(outcome.before()),
        Json.figure(outcome.after()),
        Json.figure(outcome.unbudgeted()),
        outcome.met(),
        mapped(
            outcome.staying(),
            each ->
                new StayingBinding(BindingName.of(each.workload()), each.rule(), each.reason())));
  }
}
