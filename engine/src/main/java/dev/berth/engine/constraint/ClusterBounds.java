package dev.berth.engine.constraint;

import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Profile;
import dev.berth.engine.verdict.Verdict;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A binding keeps to its floors and ceilings on each cluster. Counts the units outside them. */
final class ClusterBounds extends BindingConstraint {
  ClusterBounds() {
    super("bounds", List.of(Verdict.Bound.class, Verdict.Pin.class));
  }

  @Override
  long measure(Item item, Layout layout, IntPredicate open) {
    long off = 0;
    if (item.anchored() && !item.workload().needs().scaledToZero()) {
      int clusters = item.profile().terms().get(0).tiers().length;
      for (int cluster = 0; cluster < clusters; cluster++) {
        int units = layout.unitsOn(cluster);
        // What runs no pods has no count to hold up: being there meets its floor.
        boolean there =
            layout.has(cluster) && (item.units() == 0 || item.workload().needs().wholeSet());
        off +=
            (there ? 0 : Math.max(0, item.floor(cluster) - units))
                + Math.max(0, units - item.boundCeiling(cluster));
      }
    }
    return off;
  }

  @Override
  boolean prune(Verdict verdict, Profile.Pruning pruning) {
    if (verdict instanceof Verdict.Bound bound) {
      pruning.bound(bound.cluster(), bound.floor(), bound.ceiling());
    } else {
      pruning.pin();
    }
    return true;
  }

  @Override
  void explainCluster(Ledger ledger, Item item, int cluster, int units, List<Obstacle> found) {
    String name = nameOf(ledger, cluster);
    for (Verdict.Bound bound : item.profile().verdicts(Verdict.Bound.class)) {
      if (bound.cluster().name().equals(name) && units > bound.ceiling()) {
        found.add(
            cited(name, bound.reason(), "at most " + bound.ceiling() + " here, needs " + units));
      }
    }
  }

  @Override
  void explain(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {
    for (Verdict.Bound bound : item.profile().verdicts(Verdict.Bound.class)) {
      String name = bound.cluster().name();
      int units = layout.unitsOn(ledger.problem().clusterIndex().indexOf(name));
      if (units < bound.floor()) {
        found.add(
            cited(
                name, bound.reason(), "needs at least " + bound.floor() + " here, found " + units));
      }
    }
    if (item.pinned() && !Arrays.stream(item.current().clusters()).allMatch(layout::has)) {
      blame(ledger, item, Verdict.Pin.class, "it keeps its clusters", found);
    }
  }

  @Override
  @Nullable String effect(Verdict verdict, Item item) {
    return verdict instanceof Verdict.Pin ? "Once it runs, it keeps its clusters" : null;
  }
}
