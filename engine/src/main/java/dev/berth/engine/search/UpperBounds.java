package dev.berth.engine.search;

import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Supply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Keeps a proved bound on the bindings that each tier can have placed. */
final class UpperBounds {
  /** About how many operations all of a plan's relaxations may take together, and one alone. */
  private static final long TOTAL_BUDGET = 500_000_000L;

  private static final long BUDGET = 150_000_000L;

  private static final int FEW_TIERS = 8;

  private final Problem problem;
  private final LoneOptions loneOptions;
  private final Deadline stop;
  private final BitSet placeable = new BitSet();
  private final int[] candidates;
  private final int[] crowdedOut;
  private final Map<List<Long>, Relaxation> solved = new HashMap<>();
  private final Map<List<Long>, Set<Item>> overQuota = new HashMap<>();
  private final BitSet tiersSolved = new BitSet();
  private final List<KnapsackBound> knapsacks = new ArrayList<>();
  private final ExhaustiveSearch exhaustive;
  private long budget = TOTAL_BUDGET;

  UpperBounds(Ledger ledger, LoneOptions loneOptions, Deadline stop) {
    this.loneOptions = loneOptions;
    this.stop = stop;
    problem = ledger.problem();
    candidates = new int[problem.priorities().size()];
    for (Item item : problem.movable()) {
      if (item.role() == Item.Role.OPEN
          && (ledger.layout(item).placed()
              || stop.hurries(problem)
              || loneOptions.possible(item))) {
        placeable.set(item.rank());
        candidates[item.tier()]++;
      }
    }
    crowdedOut = crowdedOut();
    exhaustive = new ExhaustiveSearch(problem, loneOptions, this::placeable, stop);
    Supply supply = problem.supply();
    // A resource that has run out everywhere needs no search for prices.
    for (int resource = 0;
        candidates.length > FEW_TIERS && resource < supply.resources().size();
        resource++) {
      double[] prices = new double[supply.rows()];
      for (int cluster = 0; cluster < problem.clusterIndex().size(); cluster++) {
        int row = supply.row(cluster, resource);
        prices[row] = loneOptions.room(row) == Amounts.UNLIMITED ? 0 : 1;
      }
      if (!stop.hurries(problem)) {
        knapsacks.add(new KnapsackBound(problem, loneOptions, this::placeable, prices));
      }
    }
  }

  /**
   * By tier, the new members of apart groups for which no domain is left even if each takes just
   * one.
   */
  private int[] crowdedOut() {
    int[] excess = new int[candidates.length];
    BitSet counted = new BitSet();
    for (Group group : problem.groups()) {
      if (!group.hard() || group.together()) {
        continue;
      }
      Map<Integer, List<Item>> byTier =
          group.members().stream()
              .filter(
                  member ->
                      member.rank() >= 0
                          && placeable(member)
                          && !counted.get(member.rank())
                          && !member.workload().running()
                          && !member.workload().needs().scaledToZero())
              .collect(Collectors.groupingBy(Item::tier));
      byTier.forEach(
          (tier, members) -> {
            BitSet domains = new BitSet();
            for (int i = 0; i < members.size() && domains.cardinality() < members.size(); i++) {
              domains.or(group.domains().covering(loneOptions.of(members.get(i)).reachable()));
            }
            if (members.size() > domains.cardinality()) {
              excess[tier] += members.size() - domains.cardinality();
              members.forEach(member -> counted.set(member.rank()));
            }
          });
    }
    return excess;
  }

  boolean placeable(Item item) {
    return placeable.get(item.rank());
  }

  /** By tier, the bindings that are not impossible on their own. */
  int[] candidates() {
    return candidates;
  }

  /** Each tier's bound, given that the higher ones are served at least as well as in the score. */
  int[] bounds(TierScore score) {
    int[] bounds = new int[candidates.length];
    Arrays.setAll(bounds, tier -> bound(tier, score));
    return bounds;
  }

  int bound(int tier, TierScore score) {
    int most = candidates[tier] - crowdedOut[tier];
    if (score.placed()[tier] < most) {
      most = Math.min(most, candidates[tier] - overQuota(tier, score).size());
    }
    for (int k = knapsacks.size() - 1; k >= 0 && score.placed()[tier] < most; k--) {

      most = knapsacks.get(k).full(tier, score) ? score.placed()[tier] : most;
    }
    Relaxation relaxation = score.placed()[tier] < most ? relaxation(tier, score) : null;
    most = relaxation == null ? most : Math.min(most, relaxation.bound());
    return score.placed()[tier] < most && exhaustive.oneMore(tier, score).impossible()
        ? score.placed()[tier]
        : most;
  }

  /** See {@link QuotaBound}. It takes a pass over the batch, so only the first tiers get it. */
  Set<Item> overQuota(int tier, TierScore score) {
    if (tier >= FEW_TIERS || stop.hurries(problem)) {
      return Set.of();
    }
    int[] spare =
        IntStream.range(0, tier).map(each -> candidates[each] - score.placed()[each]).toArray();
    return overQuota.computeIfAbsent(
        score.above(tier),
        key -> QuotaBound.leftOver(problem, loneOptions, this::placeable, tier, spare));
  }

  /** A plan that serves the tier better, if the attempt to prove that none does meets one. */
  Layout @Nullable [] counterexample(int tier, TierScore score) {
    if (!exhaustive.affordable()) {
      return null;
    }
    Layout[] more =
        score.placed()[tier] < bound(tier, score) ? exhaustive.oneMore(tier, score).better() : null;
    return more != null || score.missing(tier) == 0
        ? more
        : exhaustive.lessMissing(tier, score).better();
  }

  /** How many have been solved: a repeatable measure of the work. */
  int relaxations() {
    return solved.size();
  }

  /** Null once the budget is spent. */
  @Nullable Relaxation relaxation(int tier, TierScore score) {
    if ((budget <= 0 || stop.getAsBoolean()) && !tiersSolved.get(tier)) {
      return null;
    }
    tiersSolved.set(tier);
    List<Long> key = score.above(tier);
    if (!solved.containsKey(key) && budget > 0 && !stop.getAsBoolean()) {
      Relaxation relaxation = new Relaxation(problem, loneOptions, tier, score, this::placeable);
      budget -=
          relaxation.solve(score.placed()[tier], Math.min(BUDGET, budget), stop)
              + 200L * problem.movable().size()
              + 100L * tier;
      solved.put(key, relaxation);
      if (tier < candidates.length - 1 && relaxation.bound() <= score.placed()[tier]) {
        knapsacks.add(
            new KnapsackBound(problem, loneOptions, this::placeable, relaxation.bestPrices()));
      }
    }
    return solved.get(key);
  }
}
