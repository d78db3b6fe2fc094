package dev.berth.engine.search;

import ai.timefold.solver.core.impl.heuristic.move.Move;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Drafts a subproblem's moves on its working plan, and hands them to Timefold. */
final class MoveStream implements Iterator<Move<Batch>> {
  private final Subproblem subproblem;
  private final WorkingPlan plan;
  private final BooleanSupplier stop;
  private final @Nullable Choice[] choices;
  private MoveFactory factory;
  private boolean begun;
  private List<Booking> drafted = List.of();

  /** It can be asked for a first move before Timefold starts, under that effort. */
  MoveStream(Subproblem subproblem, Effort effort, BooleanSupplier stop) {
    this.subproblem = subproblem;
    this.stop = stop;
    plan = subproblem.plan();
    plan.commit();
    choices = new Choice[plan.problem().items().size()];
    factory = subproblem.moves().apply(effort);
  }

  void phaseStarted(Batch working, Effort effort) {
    working.getChoices().forEach(choice -> choices[choice.item().index()] = choice);
    factory = begun ? subproblem.moves().apply(effort) : factory;
    begun = true;
  }

  /** A move that was drafted before the step no longer holds. */
  void stepTaken() {
    factory.stepTaken(plan.originals().keySet());
    drafted = List.of();
  }

  /** Offers no more moves. */
  void end() {
    factory = MoveFactory.NONE;
  }

  @Override
  public boolean hasNext() {
    while (drafted.isEmpty() && !stop.getAsBoolean()) {
      MoveFactory.Attempt attempt = factory.next();
      if (attempt == null) {
        return false;
      }
      drafted = attempt.draft() ? changes() : drafted;
      plan.undo(0);
    }
    return !drafted.isEmpty();
  }

  private List<Booking> changes() {
    List<Booking> changes = new ArrayList<>();
    plan.originals()
        .forEach(
            (item, was) -> {
              if (!plan.layout(item).sameAs(was)
                  || !plan.layout(item).seats().equals(was.seats())) {
                changes.add(plan.booking(item));
              }
            });
    return changes;
  }

  @Override
  public Move<Batch> next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    List<Booking> bookings = drafted;
    drafted = List.of();
    return new Relayout(
        bookings.stream()
            .map(each -> Objects.requireNonNull(choices[each.item().index()]))
            .toList(),
        bookings);
  }
}
