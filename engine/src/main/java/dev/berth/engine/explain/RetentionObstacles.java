package dev.berth.engine.explain;

import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Breaches;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Retention;
import dev.berth.engine.verdict.Verdict;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Words for the verdicts that keep a workload's running copies where they are. */
public final class RetentionObstacles {
  private RetentionObstacles() {}

  /** What the layout takes away and must not. Each verdict is tried alone. */
  public static List<Obstacle> against(Problem problem, Item item, Layout layout) {
    return Breaches.retention(item, layout) == 0
        ? List.of()
        : verdicts(problem, item).stream()
            .filter(one -> Breaches.retention(with(problem, item, one::equals), layout) > 0)
            .map(RetentionObstacles::obstacle)
            .toList();
  }

  /** The first such verdict without which the item has a layout; null if they are not the cause. */
  static @Nullable Obstacle blocking(Problem problem, Item item, Predicate<Item> hasLayout) {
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

  private static List<Verdict> verdicts(Problem problem, Item item) {
    return problem.rulings().binding(item.workload()).stream()
        .filter(Retention::reads)
        .distinct()
        .sorted(
            Comparator.comparing((Verdict each) -> each.reason().rule())
                .thenComparing(each -> each.reason().text()))
        .toList();
  }

  /** The item with only some of these verdicts. */
  private static Item with(Problem problem, Item item, Predicate<Verdict> kept) {
    return problem.variant(
        item,
        item.workload(),
        problem.rulings().binding(item.workload()).stream()
            .filter(each -> !Retention.reads(each) || kept.test(each))
            .toList(),
        reason -> true);
  }

  private static Obstacle obstacle(Verdict verdict) {
    String cluster =
        verdict instanceof Verdict.Keep keep
            ? keep.cluster().name()
            : verdict instanceof Verdict.ShedFirst first ? first.cluster().name() : "";
    return new Obstacle(cluster, verdict.reason().rule(), verdict.reason().text(), false);
  }
}
