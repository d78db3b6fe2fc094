package dev.berth.engine.constraint;

import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Plural;
import dev.berth.engine.problem.Profile;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Verdict;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** A binding has the replicas that it wants. Counts the units missing or in excess. */
final class ReplicaCount extends BindingConstraint {
  ReplicaCount() {
    super("replicas", List.of(Verdict.Partial.class));
  }

  @Override
  long measure(Item item, Layout layout, IntPredicate open) {
    if (item.propagatesEmpty()) {
      return layout.size() == 0 ? 1 : layout.total();
    }
    if (item.workload().needs().scaledToZero()) {
      Layout kept = item.atZero(layout.term());
      return layout.total()
          + Arrays.stream(layout.clusters()).filter(cluster -> !kept.has(cluster)).count();
    }
    if (item.divided()) {
      long total = layout.total();
      return Math.max(0, item.minUnits() - total) + Math.max(0, total - item.units());
    }
    long off = layout.size() == 0 ? 1 : 0;
    for (int units : layout.units()) {
      off += Math.abs((long) units - item.units());
    }
    return off;
  }

  @Override
  boolean prune(Verdict verdict, Profile.Pruning pruning) {
    pruning.allowPartial(((Verdict.Partial) verdict).minReplicas());
    return true;
  }

  /** A count that is yet to be met is no obstacle, unless a rule lays replicas out another way. */
  @Override
  void explain(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {
    Verdict.Divide division = Prevailing.division(item.profile().verdicts(Verdict.class));
    boolean ownerIsServed =
        item.workload().divided()
            ? layout.total() == item.units()
            : Arrays.stream(layout.units()).allMatch(units -> units == item.units());
    if (division != null && item.divided() != item.workload().divided() && ownerIsServed) {
      String wanted = item.divided() ? " replicas in all" : " replicas on each cluster";
      found.add(cited("", division.reason(), "needs " + item.units() + wanted));
    }
  }

  @Override
  String effect(Verdict verdict, Item item) {
    return "It may run with as few as "
        + Plural.count(((Verdict.Partial) verdict).minReplicas(), "replica");
  }
}
