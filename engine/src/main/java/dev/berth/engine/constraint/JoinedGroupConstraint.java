package dev.berth.engine.constraint;

import ai.timefold.solver.core.api.score.stream.ConstraintFactory;
import ai.timefold.solver.core.api.score.stream.uni.UniConstraintCollector;
import ai.timefold.solver.core.api.score.stream.uni.UniConstraintStream;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.GroupCounts;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.UnenforcedRule;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A constraint on joined groups. The ledger and the stream each keep its {@link GroupCounts}. */
abstract class JoinedGroupConstraint extends SharedConstraint {
  /** The counts of one Timefold session, made when its first binding comes. */
  private static final class Tally {
    @Nullable GroupCounts counts;
  }

  /** One match for the whole plan, since a tuple for each pair of groups would be far too many. */
  private final class BreachCollector implements UniConstraintCollector<Assignment, Tally, Long> {
    @Override
    public Supplier<Tally> supplier() {
      return Tally::new;
    }

    @Override
    public BiFunction<Tally, Assignment, Runnable> accumulator() {
      return (tally, each) -> {
        GroupCounts counts = tally.counts == null ? outside(each.residualCapacity()) : tally.counts;
        tally.counts = counts;
        Item item = each.item();
        counts.move(item, each.layout());
        return () -> counts.move(item, Layout.NOWHERE);
      };
    }

    @Override
    public Function<Tally, Long> finisher() {
      return tally -> tally.counts == null ? 0 : tally.counts.breach();
    }
  }

  JoinedGroupConstraint(String name) {
    super(name, List.of(Verdict.Join.class));
  }

  /** Fresh counts, of the fleet before the plan. */
  abstract GroupCounts counts(Problem problem);

  abstract GroupCounts counts(Ledger ledger);

  private GroupCounts outside(ResidualCapacity residual) {
    GroupCounts counts = counts(residual.problem());
    residual.problem().items().forEach(item -> counts.move(item, residual.outside(item)));
    return counts;
  }

  @Override
  final UniConstraintStream<Breach> breaches(ConstraintFactory factory) {
    return factory
        .forEach(Assignment.class)
        .filter(each -> !each.item().joined().isEmpty())
        .groupBy(new BreachCollector())
        .map(Breach.OfJoinedGroups::new);
  }

  @Override
  final @Nullable Layout admit(Ledger ledger, Item item, Layout layout) {
    return counts(ledger).allows(item, layout) ? layout : null;
  }

  /** A member may also lessen the breach, as when it is the one that others require. */
  @Override
  final void measure(UnenforcedRule rule, Ledger ledger, Item item, Layout layout, Excess excess) {
    GroupCounts counts = counts(ledger);
    if (counts.binds(item)) {
      long before = counts.supposing(item, Layout.NOWHERE, () -> counts.unmet(item, rule));
      long after = counts.supposing(item, layout, () -> counts.unmet(item, rule));
      excess.add(
          (double) before,
          (double) after,
          "domain",
          new Reason(rule.name(), false, name, List.of()),
          -1);
    }
  }

  /** A lifted member still counts where it was, so this sees the whole plan. */
  @Override
  final void advise(UnenforcedRule rule, Ledger ledger, Item item, Layout layout, Excess excess) {
    long unmet = counts(ledger).unmetBy(item, rule);
    if (unmet > 0) {
      List<Obstacle> found = new ArrayList<>();
      explainDrift(ledger, item, layout, found);
      String text =
          found.stream()
              .filter(each -> each.rule().equals(rule.name()))
              .findFirst()
              .orElse(found.get(0))
              .text();
      excess.add(0, (double) unmet, "domain", new Reason(rule.name(), false, text, List.of()), -1);
    }
  }

  @Override
  final void explainCluster(
      Ledger ledger, Item item, int cluster, int units, List<Obstacle> found) {
    if (counts(ledger).closes(item, cluster)) {
      List<Obstacle> alone = new ArrayList<>();
      explain(ledger, item, Layout.single(cluster, units, Layout.UNPLACED), alone);
      alone.stream()
          .limit(1)
          .forEach(
              each ->
                  found.add(
                      new Obstacle(nameOf(ledger, cluster), each.rule(), each.text(), false)));
    }
  }

  @Override
  final @Nullable String effect(Verdict verdict, Item item) {
    return verdict instanceof Verdict.Join join ? "It is in the group " + join.group() : null;
  }
}
