package dev.berth.engine.constraint;

import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Profile;
import dev.berth.engine.problem.Spread;
import dev.berth.engine.verdict.Verdict;
import java.util.List;
import java.util.function.IntPredicate;

/** A binding reaches as many domains as its spreads ask. Counts those too few or too many. */
final class DomainSpread extends BindingConstraint {
  DomainSpread() {
    super("spread", List.of(Verdict.Spread.class));
  }

  @Override
  long measure(Item item, Layout layout, IntPredicate open) {
    if (item.workload().needs().scaledToZero()) {
      return 0;
    }
    long off = 0;
    for (Spread spread : item.profile().spreads()) {
      off += spread.missedBy(item, layout);
    }
    return off;
  }

  @Override
  String unit() {
    return "domain";
  }

  @Override
  boolean prune(Verdict verdict, Profile.Pruning pruning) {
    pruning.spread((Verdict.Spread) verdict);
    return true;
  }

  @Override
  void explain(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {
    for (Spread spread : item.profile().spreads()) {
      if (spread.missedBy(item, layout) > 0) {
        int reached = spread.domains().reachedBy(layout.clusters());
        found.add(cited("", spread.reason(), "needs " + spread.range() + ", found " + reached));
      }
    }
  }
}
