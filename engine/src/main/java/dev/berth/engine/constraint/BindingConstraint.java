package dev.berth.engine.constraint;

import ai.timefold.solver.core.api.score.stream.ConstraintFactory;
import ai.timefold.solver.core.api.score.stream.uni.UniConstraintStream;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Profile;
import dev.berth.engine.problem.UnenforcedRule;
import dev.berth.engine.verdict.Verdict;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A constraint on one binding's layout. Only {@link #measure} is required: layouts are then
 * generated and tested, and a breach is explained in its rule's words.
 */
abstract class BindingConstraint extends PlanConstraint {
  BindingConstraint(String name, List<Class<? extends Verdict>> kinds) {
    super(name, kinds);
  }

  /**
   * The size of the breach; 0 if it holds, as for an item without its verdicts. {@link
   * Profile#verdicts} has those.
   *
   * @param open the clusters that the item's groups leave open. With fewer, a breach may not grow.
   */
  abstract long measure(Item item, Layout layout, IntPredicate open);

  /** The same for a layout that already runs. */
  long measureDrift(Item item, Layout layout, IntPredicate open) {
    return measure(item, layout, open);
  }

  /** The size of the breach as a penalty is charged and an advisory reports it. */
  long size(Item item, Layout layout) {
    return measureDrift(item, layout, surelyOpen(item));
  }

  /** What {@link #size} counts. */
  String unit() {
    return "replica";
  }

  /** By how much more the layout would break it if the rule were enforced. */
  final long sizeUnder(UnenforcedRule rule, Item item, Layout layout) {
    if (!rule.givesAny(kinds)) {
      return 0;
    }
    Item bound = rule.counterpart(item);
    boolean sameTerms =
        layout.placed() && bound.profile().terms().size() == item.profile().terms().size();
    long size = sameTerms ? size(bound, layout) : leastSize(bound, layout);
    return size == 0
        ? 0
        : Math.max(0, size - (sameTerms ? size(item, layout) : leastSize(item, layout)));
  }

  private long leastSize(Item item, Layout layout) {
    return size(item, layout.under(nearestTerm(item, layout)));
  }

  /** The term that leaves out the fewest of the layout's clusters. */
  static int nearestTerm(Item item, Layout layout) {
    return IntStream.range(0, item.profile().terms().size())
        .boxed()
        .min(
            Comparator.comparingLong(
                term ->
                    Arrays.stream(layout.clusters())
                        .filter(at -> !item.eligible(term, at))
                        .count()))
        .orElseThrow();
  }

  /** Narrows layout generation by a verdict that it reads. False if that is not enough. */
  boolean prune(Verdict verdict, Profile.Pruning pruning) {
    return false;
  }

  /** Timefold shares the first filter, which is all that a valid layout meets. */
  @Override
  final UniConstraintStream<Breach> breaches(ConstraintFactory factory) {
    return factory
        .forEach(Assignment.class)
        .filter(BindingConstraint::faulty)
        .map(
            each -> {
              long size = measure(each.item(), each.layout(), surelyOpen(each.item()));
              return new Breach.OfBinding(each.item(), each.layout(), size);
            });
  }

  private static boolean faulty(Assignment each) {
    return each.layout().placed() && !each.item().allows(each.layout(), surelyOpen(each.item()));
  }

  /** What is open wherever the peers are. {@link OpenClusters} measures the rest. */
  static IntPredicate surelyOpen(Item item) {
    return item.inHardGroup() ? cluster -> false : cluster -> true;
  }

  /** Names each of its verdicts that the layout would break if there were no other. */
  @Override
  void explain(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {
    IntPredicate open = ledger.groups().openTo(item);
    for (Verdict verdict : verdicts(ledger.problem(), item)) {
      if (measure(with(ledger.problem(), item, verdict::equals), layout, open) > 0) {
        found.add(obstacle(verdict));
      }
    }
  }

  Obstacle obstacle(Verdict verdict) {
    return firm("", verdict.reason(), verdict.reason().text());
  }

  final List<Verdict> verdicts(Problem problem, Item item) {
    return problem.rulings().binding(item.workload()).stream()
        .filter(this::reads)
        .distinct()
        .sorted(
            Comparator.comparing((Verdict each) -> each.reason().rule())
                .thenComparing(each -> each.reason().text()))
        .toList();
  }

  /** The item with only some of its verdicts. */
  final Item with(Problem problem, Item item, Predicate<Verdict> kept) {
    return problem.variant(
        item,
        item.workload(),
        problem.rulings().binding(item.workload()).stream()
            .filter(each -> !reads(each) || kept.test(each))
            .toList(),
        reason -> true);
  }
}
