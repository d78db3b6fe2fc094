package dev.berth.engine.search;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** The moves of a plan's {@link Round}: those that are valid and serve the priorities no worse. */
final class PlacementMoves implements MoveFactory {
  /** A small round has few different moves, so it gets fewer attempts than the effort allows. */
  private static final int ATTEMPTS_PER_BINDING = 100;

  /** Long chains and layouts that are hard to find end a round sooner, so that its cost is even. */
  private static final int WORK_PER_ATTEMPT = 20;

  private final Round round;
  private final WorkingPlan plan;
  private final Ledger ledger;
  private final BindingSampler sampler;
  private final SplittableRandom random;
  private final Fitter fitter;
  private final EjectionChainMoves chains;
  private final RebuildMoves rebuilds;
  private final long mostWork;
  private List<Item> incomplete = List.of();
  private int attemptsLeft;

  PlacementMoves(Round round, WorkingPlan plan, Effort effort) {
    this.round = round;
    this.plan = plan;
    ledger = plan.ledger();
    random = round.setting().random();
    sampler = new BindingSampler(round, plan);
    fitter = new Fitter(round);
    chains = new EjectionChainMoves(round, sampler, fitter, plan);
    rebuilds = new RebuildMoves(round, sampler, fitter, plan);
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
        ? () -> draft() && promising(plan.originals())
        : null;
  }

  /**
   * Drafts one move, for one of the {@code incomplete} if there are any. If this is true, every
   * item is booked and the plan is valid.
   */
  private boolean draft() {
    fitter.vary();
    Item item =
        !incomplete.isEmpty()
            ? incomplete.get(random.nextInt(1 + random.nextInt(incomplete.size())))
            : round.goal() == Round.Goal.REFINE && random.nextInt(3) > 0
                ? null
                : sampler.urgentPending();
    if (item == null) {
      item = round.items().get(random.nextInt(round.items().size()));
    }
    fitter.serve(item);
    // In a small round much of the plan can be rebuilt at once, and that finds what chains do not.
    boolean valid =
        random.nextInt(round.items().size() < 50 ? 2 : 5) == 0
            ? rebuilds.draft(item)
            : chains.draft(item);
    if (valid) {
      widenTouched();
    }
    return valid;
  }

  /** A binding that was laid out frugally takes what is left, or the move would count as a loss. */
  private void widenTouched() {
    List<Item> touched =
        plan.originals().keySet().stream()
            .filter(item -> round.completeness().missing(item, ledger.layout(item)) > 0)
            .sorted(Comparator.comparingInt(Item::rank))
            .toList();
    for (Item item : touched) {
      Layout layout = plan.lift(item);
      plan.land(
          item,
          Objects.requireNonNullElse(
              round.setting().descent().completion().wider(item, layout), layout));
    }
  }

  private boolean mayGain() {
    return switch (round.goal()) {
      case REFINE -> true;
      case COMPLETE -> !incomplete.isEmpty();
      case SQUEEZE, TRADE, WANDER -> Arrays.compare(ledger.placed(), round.bounds()) < 0;
    };
  }

  private long workDone() {
    return plan.lifts() + fitter.retries();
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
    return gain > 0 || guide <= 0 || random.nextInt(8) == 0;
  }
}
