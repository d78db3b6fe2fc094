package dev.berth.engine.constraint;

import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Plural;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Retention;
import dev.berth.engine.verdict.ScopeReason;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A new layout leaves what the verdicts keep of a running binding. Counts the copies and replicas
 * that it takes. The {@link Retention} of each item is what prunes.
 */
public final class RunningCopies extends BindingConstraint {
  RunningCopies() {
    super(
        "retention",
        List.of(
            Verdict.Stay.class,
            Verdict.Keep.class,
            Verdict.FixedCount.class,
            Verdict.GrowOnly.class,
            Verdict.ShedFirst.class));
  }

  @Override
  long measure(Item item, Layout layout, IntPredicate open) {
    Retention retention = item.retention();
    return retention == null ? 0 : retention.breach(layout);
  }

  /**
   * A drain closes a cluster only to what may leave it, so what has to stay is counted there too.
   */
  @Override
  long size(Item item, Layout layout) {
    long breach = super.size(item, layout);
    Retention retention = item.retention();
    if (retention == null || !retention.stays()) {
      return breach;
    }
    boolean drained =
        item.profile().verdicts(Verdict.Bar.class).stream()
            .anyMatch(
                bar ->
                    bar.reason().scope() == ScopeReason.CLUSTER_DRAINED
                        && item.workload().runsOn(bar.cluster()));
    long leaving = 0;
    for (int cluster : item.current().clusters()) {
      int units = item.current().unitsOn(cluster);
      leaving +=
          layout.has(cluster) ? Math.max(0, units - layout.unitsOn(cluster)) : Math.max(1, units);
    }
    return breach > 0 ? Math.max(1, leaving) : drained ? leaving : 0;
  }

  /** What the layout takes away and must not. */
  public List<Obstacle> against(Ledger ledger, Item item, Layout layout) {
    List<Obstacle> found = new ArrayList<>();
    if (measure(item, layout, cluster -> true) > 0) {
      explain(ledger, item, layout, found);
    }
    return found;
  }

  /** The first such verdict without which the item has a layout; null if they are not the cause. */
  public @Nullable Obstacle blocking(Problem problem, Item item, Predicate<Item> hasLayout) {
    if (item.retention() == null || !hasLayout.test(with(problem, item, any -> false))) {
      return null;
    }
    List<Verdict> all = verdicts(problem, item);
    return obstacle(
        all.stream()
            .filter(one -> !hasLayout.test(with(problem, item, one::equals)))
            .findFirst()
            .orElse(all.get(0)));
  }

  @Override
  Obstacle obstacle(Verdict verdict) {
    String cluster =
        verdict instanceof Verdict.Keep keep
            ? keep.cluster().name()
            : verdict instanceof Verdict.ShedFirst first ? first.cluster().name() : "";
    return firm(cluster, verdict.reason(), verdict.reason().text());
  }

  @Override
  String effect(Verdict verdict, Item item) {
    if (verdict instanceof Verdict.Keep keep) {
      return "Its copy on " + keep.cluster() + " is never removed";
    } else if (verdict instanceof Verdict.ShedFirst first) {
      return Plural.count(first.replicas(), "replica")
          + " on "
          + first.cluster()
          + (first.replicas() == 1 ? " goes" : " go")
          + " first";
    } else if (verdict instanceof Verdict.Stay) {
      return "No voluntary move takes it off its clusters";
    }
    return verdict instanceof Verdict.FixedCount
        ? "No move resizes a running copy"
        : "No cluster gets fewer replicas";
  }
}
