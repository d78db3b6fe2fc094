package dev.berth.engine.constraint;

import ai.timefold.solver.core.api.score.stream.ConstraintCollectors;
import ai.timefold.solver.core.api.score.stream.ConstraintFactory;
import ai.timefold.solver.core.api.score.stream.uni.UniConstraintStream;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Gang;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.UnenforcedRule;
import dev.berth.engine.verdict.Verdict;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A gang's members start and stop together. One binding's layout cannot show that, so the ledger
 * refuses only what could never be whole, and the search books a gang in one step.
 */
final class WholeGangs extends SharedConstraint {
  static final String UNIT = "member";

  WholeGangs() {
    super("gang", List.of(Verdict.Gang.class));
  }

  @Override
  UniConstraintStream<Breach> breaches(ConstraintFactory factory) {
    return factory
        .forEach(Assignment.class)
        .filter(each -> each.item().gang() != null)
        .groupBy(
            each -> Objects.requireNonNull(each.item().gang()),
            Assignment::residualCapacity,
            ConstraintCollectors.sumLong((Assignment each) -> added(each, Gang::starts)),
            ConstraintCollectors.sumLong((Assignment each) -> added(each, Gang::stops)))
        .map(
            (gang, residual, started, stopped) ->
                new Breach.OfGang(
                    gang,
                    gang.breach(
                        started + gang.started(residual::outside),
                        stopped + gang.stopped(residual::outside))));
  }

  /** What the entity adds to a count that was taken outside the round. */
  private static long added(Assignment each, BiPredicate<Item, Layout> counts) {
    Item item = each.item();
    return Boolean.compare(
        counts.test(item, each.layout()), counts.test(item, each.residualCapacity().outside(item)));
  }

  @Override
  @Nullable Layout admit(Ledger ledger, Item item, Layout layout) {
    Gang gang = item.gang();
    return gang != null && !gang.mayStart() && Gang.starts(item, layout) ? null : layout;
  }

  @Override
  void explain(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {
    Gang gang = item.gang();
    if (gang != null && admit(ledger, item, layout) == null) {
      found.add(firm("", gang.verdict().reason(), gang.whySplit(0)));
    }
  }

  /** The member that completes a gang ends its breach. */
  @Override
  void measure(UnenforcedRule rule, Ledger ledger, Item item, Layout layout, Excess excess) {
    Gang gang = item.gang();
    if (gang != null && rule.gave(gang.verdict().reason())) {
      Function<Item, Layout> others =
          each -> ledger.lifted(each) ? each.current() : ledger.layout(each);
      excess.add(
          (double) gang.breach(others),
          (double) gang.breach(each -> each.equals(item) ? layout : others.apply(each)),
          UNIT,
          gang.verdict().reason(),
          -1);
    }
  }

  /** Only the whole plan shows a split, so {@link Advisories} asks {@link #splitUnder}. */
  @Override
  void advise(UnenforcedRule rule, Ledger ledger, Item item, Layout layout, Excess excess) {}

  /** Why each member that the plan leaves running without its gang breaks the rule, by index. */
  static Map<Integer, String> splitUnder(UnenforcedRule rule, Ledger plan) {
    Map<Integer, String> reasons = new HashMap<>();
    for (Gang gang : rule.asEnforced().gangs()) {
      if (rule.gave(gang.verdict().reason()) && gang.breach(plan::layout) > 0) {
        String reason =
            gang.stopped(plan::layout) > 0
                ? gang.verdict().reason().text() + " is stopped in part"
                : gang.whySplit(gang.started(plan::layout));
        gang.members().forEach(member -> reasons.put(member.index(), reason));
      }
    }
    return reasons;
  }

  @Override
  @Nullable String effect(Verdict verdict, Item item) {
    return "It starts, moves and stops only with the others";
  }
}
