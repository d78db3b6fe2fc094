package dev.berth.engine.search;

import ai.timefold.solver.core.impl.heuristic.move.Move;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tries changes on the ledger, which mirrors Timefold's working solution, and hands on those that
 * are valid and serve the priorities no worse. Timefold scores them and decides.
 */
final class MoveStream implements Iterator<Move<Batch>> {
  /** A small round has few different moves, so it gets fewer attempts than the effort allows. */
  private static final int ATTEMPTS_PER_BINDING = 60;

  /** Long chains and layouts that are hard to find end a round sooner, so that its cost is even. */
  private static final int TOIL_PER_ATTEMPT = 20;

  private final Round round;
  private final Ledger ledger;
  private final Choice[] choices;
  private final Layout[] mirrored;
  private final Map<Item, Choice> byItem = new HashMap<>();
  private final BindingSampler sampler;
  private final LedgerTransaction transaction;
  private final MoveGenerator generator;
  private final long mostToil;
  private List<Item> incomplete = List.of();
  private int attemptsLeft;
  private @Nullable Move<Batch> next;

  MoveStream(Round round, List<Choice> choices) {
    this.round = round;
    this.choices = choices.toArray(Choice[]::new);
    mirrored = round.items().stream().map(round.setting().ledger()::layout).toArray(Layout[]::new);
    ledger = round.setting().ledger();
    choices.forEach(choice -> byItem.put(choice.item(), choice));
    sampler = new BindingSampler(round);
    transaction = new LedgerTransaction(ledger);
    generator = new MoveGenerator(round, sampler, transaction);
    int most =
        round.goal() == Round.Goal.REFINE
            ? round.effort().refinements()
            : round.effort().attempts();
    attemptsLeft = Math.min(most, ATTEMPTS_PER_BINDING * choices.size());
    mostToil = workDone() + (long) TOIL_PER_ATTEMPT * most;
  }

  /** Brings the ledger up to the step that Timefold has taken, whichever move that was. */
  Iterator<Move<Batch>> nextStep() {
    next = null;
    for (int i = 0; i < mirrored.length; i++) {
      Choice choice = choices[i];
      if (!choice.layout().equals(mirrored[i])) {
        mirrored[i] = choice.layout();
        ledger.lift(choice.item());
        ledger.land(choice.item(), choice.layout());
        sampler.note(choice.item());
      }
    }
    if (round.goal() == Round.Goal.COMPLETE) {
      incomplete = round.completeness().incomplete(ledger).stream().filter(sampler::has).toList();
    }
    return this;
  }

  @Override
  public boolean hasNext() {

    while (next == null
        && attemptsLeft > 0
        && workDone() < mostToil
        && !round.setting().stop().getAsBoolean()
        && mayGain()) {
      attemptsLeft--;

      if (generator.attempt(incomplete)) {
        next = propose(transaction.originals());
      }
      transaction.undo(0);
    }
    return next != null;
  }

  private boolean mayGain() {
    return switch (round.goal()) {
      case REFINE -> true;
      case COMPLETE -> !incomplete.isEmpty();
      case SQUEEZE, TRADE, WANDER -> Arrays.compare(ledger.placed(), round.bounds()) < 0;
    };
  }

  private long workDone() {
    return transaction.lifts() + generator.retries();
  }

  private @Nullable Move<Batch> propose(Map<Item, Layout> originals) {
    int gain = round.completeness().gain(ledger, originals);
    if (round.goal() == Round.Goal.REFINE
        ? !round.completeness().refines(ledger, originals)
        : gain < 0) {
      return null;
    }
    List<Choice> changed = new ArrayList<>();
    List<Layout> layouts = new ArrayList<>();
    long guide = 0;
    for (Map.Entry<Item, Layout> original : originals.entrySet()) {
      Item item = original.getKey();
      Layout layout = ledger.layout(item);
      if (!layout.sameAs(original.getValue())
          || !layout.seats().equals(original.getValue().seats())) {
        changed.add(Objects.requireNonNull(byItem.get(item)));
        layouts.add(layout);
        guide += round.guide(item, layout) - round.guide(item, original.getValue());
      }
    }
    // Most moves against the guide would be refused, and scoring costs more than finding them.
    boolean promising = gain > 0 || guide <= 0 || round.setting().random().nextInt(8) == 0;
    return promising && !changed.isEmpty() ? new Relayout(changed, layouts) : null;
  }

  @Override
  public Move<Batch> next() {
    Move<Batch> move = hasNext() ? next : null;
    next = null;
    if (move == null) {
      throw new NoSuchElementException();
    }
    return move;
  }
}
