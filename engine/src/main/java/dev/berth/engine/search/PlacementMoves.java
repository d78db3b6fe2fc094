package dev.berth.engine.search;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The moves of a plan's {@link Round}: those that are valid and serve the priorities no worse. */
final class PlacementMoves implements MoveFactory {
  /** A small round has few different moves, so it gets fewer attempts than the effort allows. */
  private static final int ATTEMPTS_PER_BINDING = 60;

  /** Long chains and layouts that are hard to find end a round sooner, so that its cost is even. */
  private static final int WORK_PER_ATTEMPT = 20;

  private final Round round;
  private final WorkingPlan plan;
  private final Ledger ledger;
  private final BindingSampler sampler;
  private final MoveGenerator generator;
  private final long mostWork;
  private List<Item> incomplete = List.of();
  private int attemptsLeft;

  PlacementMoves(Round round, WorkingPlan plan, Effort effort) {
    this.round = round;
    this.plan = plan;
    ledger = plan.ledger();
    sampler = new BindingSampler(round);
    generator = new MoveGenerator(round, sampler, plan);
    int most = round.goal() == Round.Goal.REFINE ? effort.refinements() : effort.attempts();
    attemptsLeft = Math.min(most, ATTEMPTS_PER_BINDING * round.items().size());
    mostWork = workDone() + (long) WORK_PER_ATTEMPT * most;
    stepTaken(List.of());
  }

  @Override
  public void stepTaken(Collection<Item> moved) {
    moved.stream().sorted(Comparator.comparingInt(Item::rank)).forEach(sampler::note);
    if (round.goal() == Round.Goal.COMPLETE) {
      incomplete = round.completeness().incomplete(ledger).stream().filter(sampler::has).toList();
    }
  }

  @Override
  public @Nullable Attempt next() {
    return attemptsLeft-- > 0 && workDone() < mostWork && mayGain()
        ? () -> generator.attempt(incomplete) && promising(plan.originals())
        : null;
  }

  private boolean mayGain() {
    return switch (round.goal()) {
      case REFINE -> true;
      case COMPLETE -> !incomplete.isEmpty();
      case SQUEEZE, TRADE, WANDER -> Arrays.compare(ledger.placed(), round.bounds()) < 0;
    };
  }

  private long workDone() {
    return plan.lifts() + generator.retries();
  }

  private boolean promising(Map<Item, Layout> originals) {
    int gain = round.completeness().gain(ledger, originals);
    if (round.goal() == Round.Goal.REFINE
        ? !round.completeness().refines(ledger, originals)
        : gain < 0) {
      return false;
    }
    long guide = 0;
    for (Map.Entry<Item, Layout> original : originals.entrySet()) {
      Item item = original.getKey();
      guide += round.guide(item, ledger.layout(item)) - round.guide(item, original.getValue());
    }
    // Most moves against the guide would be refused, and scoring costs more than finding them.
    return gain > 0 || guide <= 0 || round.setting().random().nextInt(8) == 0;
  }
}
