package dev.berth.engine.search;

import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.problem.Demand;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.threads.Futures;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Places as many bindings as it can, priority by priority, until it meets the bound or stops
 * gaining.
 */
final class Placer {
  /**
   * With this few pending, ejection chains usually do, and they disturb less than the price-guided
   * start.
   */
  private static final int FEW = 12;

  /** A gain restores the patience, but not without end. */
  private static final int ROUNDS_PER_PATIENCE = 3;

  /**
   * A wider gap that closes only slowly is mostly the bound's own slack, above all if room is
   * scarce.
   */
  private static final int NARROW_GAP = 4;

  /** Where room is scarce, a gap of one in this many seldom closes after a few rounds. */
  private static final long FINE_GAP = 1_000;

  /**
   * A batch this large is searched on two threads, whatever the machine, so that a seed repeats.
   */
  private static final int PAIRED_FROM = 30;

  private final Round.Setting setting;
  private final Runner runner;
  private final Ledger ledger;
  private final Problem problem;
  private final UpperBounds upperBounds;
  private final int[] candidates;
  private final PlanOptions options;
  private final Deadline deadline;
  private final double[] noPrices;
  private final Completeness completeness;
  private final int[] floor;
  private final Set<Relaxation> constructedFrom = new HashSet<>();
  private @Nullable Runner second;
  private Layout[] best;
  private TierScore score;
  private int[] most;
  private int patience = 1;

  /** No plan is kept that places fewer than {@code floor}, comparing the highest priority first. */
  Placer(
      Round.Setting setting,
      UpperBounds upperBounds,
      PlanOptions options,
      Deadline deadline,
      int[] floor) {
    this.floor = floor;
    completeness = setting.loneOptions().completeness();
    this.setting = setting;
    this.upperBounds = upperBounds;
    this.options = options;
    this.deadline = deadline;
    runner = new Runner(setting, upperBounds, options.solver(), deadline);
    ledger = setting.ledger();
    problem = ledger.problem();
    candidates = upperBounds.candidates();
    noPrices = new double[problem.supply().rows()];
    best = ledger.snapshot();
    score = completeness.score(ledger);
    most = score.placed();
  }

  /** Leaves the ledger as it was unless a plan with a better {@link TierScore} is found. */
  void run() {
    complete();
    TierScore completed = score;
    placeWhatMayAllFit();
    fillQuotas();
    for (int rounds = 0, spent = 0;
        !finished() && spent < patience && rounds < ROUNDS_PER_PATIENCE * patience;
        rounds++) {
      int[] gaps =
          IntStream.range(0, most.length)
              .filter(tier -> most[tier] < upperBounds.bound(tier, score))
              .limit(rounds < 2 ? 1 : 3)
              .toArray();
      if (gaps.length == 0) {
        break;
      }
      spent = placeMoreOf(gaps[rounds / 2 % gaps.length], rounds, spent);
    }
    ledger.restore(best);
    if (score.compareTo(completed) > 0) {
      complete();
    }
    IntStream.range(0, most.length).forEach(this::takeCounterexamples);
  }

  /** They may be far from the plan so far, so the rounds have had the first try. */
  private void takeCounterexamples(int tier) {
    for (TierScore was = null; !score.equals(was); ) {
      was = score;
      Layout[] better = upperBounds.counterexample(tier, score);
      if (better != null) {
        ledger.restore(better);
        setting.descent().placePending(upperBounds::placeable);
        keepIfBetter();
        ledger.restore(best);
      }
    }
  }

  /** Moves others out of the way of partial bindings, at whatever cost to lower priorities. */
  private void complete() {
    if (!score.complete() && !deadline.getAsBoolean()) {
      round(Round.Goal.COMPLETE, noPrices, candidates, most.length, false);
      ledger.restore(best);
    }
  }

  /**
   * Where the top tiers may fit whole there is nothing to choose between, and no bound is needed.
   */
  private void placeWhatMayAllFit() {
    int tiers = finished() ? 0 : tiersThatMayFit();
    int missing = IntStream.range(0, tiers).map(tier -> candidates[tier] - most[tier]).sum();
    if (missing > FEW || (missing > 0 && tiers < most.length)) {
      constructByPrice(
          problem.movable().stream()
              .filter(item -> item.tier() < tiers && upperBounds.placeable(item))
              .toList(),
          Arrays.mismatch(most, candidates));
    }
    if (!finished()
        && tiers == most.length
        && pending().size() <= FEW
        && problem.movable().size() > 4 * FEW) {
      round(Round.Goal.SQUEEZE, noPrices, candidates, most.length, false);
    }
  }

  /** Where quotas hold back the first tier that is short, all that they allow may well fit. */
  private void fillQuotas() {
    if (finished()) {
      return;
    }
    int tier = Arrays.mismatch(most, candidates);
    Set<Item> over = upperBounds.overQuota(tier, score);
    if (!over.isEmpty() && candidates[tier] - over.size() > most[tier] + FEW) {
      constructByPrice(
          problem.movable().stream()
              .filter(item -> item.tier() <= tier && upperBounds.placeable(item))
              .filter(item -> !over.contains(item))
              .toList(),
          tier);
    }
  }

  /** Tries once to place more of a tier, and gives how much of its patience is spent after that. */
  private int placeMoreOf(int tier, int rounds, int spent) {
    Relaxation relaxation = upperBounds.relaxation(tier, score);
    double[] prices = relaxation == null ? noPrices : relaxation.prices();
    int[] before = most;
    int[] bounds = new int[most.length];
    Arrays.setAll(bounds, each -> each <= tier ? upperBounds.bound(each, score) : candidates[each]);
    int gap = bounds[tier] - most[tier];
    if (relaxation != null && (gap > 1 || rounds > 1) && constructedFrom.add(relaxation)) {
      constructByPrice(relaxation.admitted(), tier);
      return Arrays.equals(before, most) ? spent : 0;
    }
    boolean scarce = bounds[tier] < candidates[tier];
    Round.Goal goal =
        rounds % 3 == 2
            ? Round.Goal.WANDER
            : scarce && rounds % 3 == 1 ? Round.Goal.TRADE : Round.Goal.SQUEEZE;
    // Every other round, the lower tiers step aside, so that they cannot hold this one back.
    round(
        goal,
        prices,
        bounds,
        rounds % 2 == 0 ? tier + 1 : most.length,
        problem.movable().size() >= PAIRED_FROM);
    int gained = most[tier] - before[tier];
    if (gap - gained > NARROW_GAP && gained * (scarce ? 3 : 20) < gap) {
      return spent + (!scarce ? 2 : gained > 0 ? 4 : 8);
    }
    return Arrays.equals(before, most)
        ? spent + (scarce && gap * FINE_GAP < most[tier] ? 3 : 1)
        : 0;
  }

  private boolean finished() {
    return Arrays.equals(most, candidates) || deadline.getAsBoolean();
  }

  /** How many tiers, from the top, want no more of any resource or limit than there is in all. */
  private int tiersThatMayFit() {
    Supply supply = problem.supply();
    double[] spare = new double[supply.rows()];
    int width = supply.resources().size();
    for (int row = 0; row < spare.length; row++) {
      spare[row < supply.capacityRows() ? row % width : row] +=
          (double) setting.loneOptions().room(row);
    }
    for (Item item : problem.movable()) {
      Demand demand = item.leastDemand();
      for (int k = 0;
          upperBounds.placeable(item) && !item.profile().waived() && k < demand.resources().length;
          k++) {
        double amount = (double) demand.amounts()[k] * setting.loneOptions().of(item).need();
        boolean over = (spare[demand.resources()[k]] -= amount) < 0;
        for (Limit limit : item.limits().wide()) {
          int row = limit.everywhere() ? limit.row(demand.resources()[k]) : -1;
          over |= row >= 0 && (spare[row] -= amount) < 0;
        }
        if (over) {
          return item.tier();
        }
      }
    }
    return most.length;
  }

  private List<Item> pending() {
    return problem.movable().stream()
        .filter(item -> !ledger.layout(item).placed() && upperBounds.placeable(item))
        .toList();
  }

  private void constructByPrice(List<Item> admitted, int tier) {
    Layout[] before = ledger.snapshot();
    TierScore was = completeness.score(ledger);
    new PriceGuidedConstruction(ledger, setting.loneOptions(), admitted, tier, setting.random())
        .run(deadline);
    setting.descent().placePending(upperBounds::placeable);
    if (completeness.score(ledger).compareTo(was) <= 0) {
      ledger.restore(before);
    }
    keepIfBetter();
  }

  /** Runs a round, and beside it one with another goal if it is paired. The better goes on. */
  private void round(Round.Goal goal, double[] prices, int[] bounds, int tiers, boolean paired) {
    // Both threads need the solver, and a broken configuration should fail on this one.
    patience = Math.max(1, Timefold.of(options.solver()).effort().patience());
    CompletableFuture<Ledger> beside = null;
    if (paired) {
      Runner other = Objects.requireNonNullElseGet(second, runner::fork);
      second = other;
      other.ledger().restore(ledger.snapshot());
      beside =
          Futures.inBackground(
              "second-search",
              () -> {
                other.run(
                    goal == Round.Goal.SQUEEZE ? Round.Goal.WANDER : Round.Goal.SQUEEZE,
                    prices,
                    bounds,
                    tiers);
                return other.ledger();
              });
    }
    runner.run(goal, prices, bounds, tiers);
    if (beside != null
        && completeness.score(beside.join()).compareTo(completeness.score(ledger)) > 0) {
      ledger.restore(beside.join().snapshot());
    }
    keepIfBetter();
  }

  private void keepIfBetter() {
    TierScore now = completeness.score(ledger);
    if (Arrays.compare(now.placed(), floor) < 0) {
      ledger.restore(best);
    } else if (now.compareTo(score) > 0) {
      best = ledger.snapshot();
      score = now;
      most = now.placed();
      Search.report(ledger, options.progress());
    }
  }
}
