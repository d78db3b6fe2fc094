package dev.berth.engine.rebalance;

import dev.berth.engine.plan.Plan;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A plan and the way there.
 *
 * @param plan the fleet after the last wave
 * @param outcomes one for each goal that was pursued
 * @param notes what else an operator should know, a sentence each
 * @param movesBound under the goal place-pending: no valid plan places as many with fewer moves,
 *     unless it stops other work
 */
public record Operation(
    Plan plan,
    List<Wave> waves,
    List<Outcome> outcomes,
    List<String> notes,
    OptionalInt movesBound) {
  public Operation {
    waves = List.copyOf(waves);
    outcomes = List.copyOf(outcomes);
    notes = List.copyOf(notes);
  }

  public Operation(Plan plan, List<Wave> waves, List<Outcome> outcomes, List<String> notes) {
    this(plan, waves, outcomes, notes, OptionalInt.empty());
  }

  public Operation(Plan plan, List<Wave> waves, List<String> notes) {
    this(plan, waves, List.of(), notes);
  }

  /** How many running bindings it changes. */
  public int moves() {
    return count(Move::disturbs);
  }

  /** How many bindings run short at some point. */
  public int dips() {
    return count(Move::dip);
  }

  /** How many bindings lose their progress. */
  public int restarts() {
    return count(Move::restarts);
  }

  /** The outcomes of the goals that were not met. */
  public List<Outcome> unmet() {
    return outcomes.stream().filter(outcome -> !outcome.met()).toList();
  }

  /** The same, with these warnings ahead of the plan's own. */
  public Operation warning(List<String> earlier) {
    List<String> warnings =
        Stream.concat(earlier.stream(), plan.warnings().stream()).distinct().toList();
    return new Operation(
        plan.toBuilder().warnings(warnings).build(), waves, outcomes, notes, movesBound);
  }

  private int count(Predicate<Move> counts) {
    return (int) Wave.movesOf(waves).filter(counts).map(Move::workload).distinct().count();
  }
}
