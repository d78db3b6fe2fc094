package dev.berth.engine.constraint;

import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Profile;
import dev.berth.engine.verdict.Verdict;
import java.util.List;
import java.util.function.IntPredicate;

/** A binding does not grow on a frozen cluster. Counts the units that it gains there. */
final class FrozenClusters extends BindingConstraint {
  FrozenClusters() {
    super("frozen", List.of(Verdict.Bar.class));
  }

  @Override
  long measure(Item item, Layout layout, IntPredicate open) {
    long gained = 0;
    for (int i = 0; i < layout.size(); i++) {
      if (item.profile().frozen(layout.clusters()[i])) {
        gained += Math.max(0, layout.units()[i] - item.current().unitsOn(layout.clusters()[i]));
      }
    }
    return gained;
  }

  /** {@link Eligibility} counts those that arrive. */
  @Override
  long size(Item item, Layout layout) {
    long gained = 0;
    for (int cluster : item.current().clusters()) {
      if (item.profile().frozen(cluster)) {
        gained += Math.max(0, layout.unitsOn(cluster) - item.current().unitsOn(cluster));
      }
    }
    return gained;
  }

  @Override
  boolean prune(Verdict verdict, Profile.Pruning pruning) {
    if (verdict instanceof Verdict.Bar bar && bar.closure() == Verdict.Closure.FREEZE) {
      pruning.freeze(bar.cluster());
    }
    return true;
  }

  @Override
  void explainCluster(Ledger ledger, Item item, int cluster, int units, List<Obstacle> found) {
    String name = nameOf(ledger, cluster);
    if (item.current().has(cluster) && units > item.current().unitsOn(cluster)) {
      for (Verdict.Bar bar : item.profile().verdicts(Verdict.Bar.class)) {
        if (bar.closure() == Verdict.Closure.FREEZE && bar.cluster().name().equals(name)) {
          found.add(firm(name, bar.reason(), bar.reason().text()));
        }
      }
    }
  }

  @Override
  void explain(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {}
}
