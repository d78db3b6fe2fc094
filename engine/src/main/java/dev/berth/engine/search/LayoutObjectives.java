package dev.berth.engine.search;

import dev.berth.engine.layout.PreferenceCost;
import dev.berth.engine.objective.BindingCost;
import dev.berth.engine.objective.Level;
import dev.berth.engine.objective.Objective;
import dev.berth.engine.objective.PriorityWeights;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** What makes one layout of a placed binding better than another in a plan. */
final class LayoutObjectives {
  /** {@code shared} tells whether the cost depends on where the other bindings are. */
  private record Measure(Level level, BindingCost cost, boolean shared) {}

  private final List<Measure> measures = new ArrayList<>();

  LayoutObjectives(Ledger ledger, OneAtATimePlan reference) {
    measures.add(new Measure(Level.COMPLETENESS, reference::shortfall, false));
    measures.add(new Measure(Level.ALTERNATIVE, reference::rank, false));
    measures.add(new Measure(Level.DISPLACED, reference::moved, false));
    measures.add(new Measure(Level.NEARNESS, reference::distance, false));
    if (ledger.problem().hasAnyPreference()) {
      PreferenceCost preferences = new PreferenceCost(ledger);
      measures.add(new Measure(Level.GROWTH, preferences::growth, true));
      measures.add(new Measure(Level.PREFERENCE, preferences::total, true));
    }
    measures.sort(Comparator.comparing(Measure::level));
  }

  /** Below 0 if the first of two layouts is the better for a lifted item. */
  int compare(Item item, Layout one, Layout other) {
    int order = 0;
    for (int i = 0; order == 0 && i < measures.size(); i++) {
      BindingCost cost = measures.get(i).cost;
      order = Long.compare(cost.of(item, one), cost.of(item, other));
    }
    return order;
  }

  /** The same measures, summed over a working plan. */
  List<Objective> on(WorkingPlan plan, PriorityWeights weights) {
    return measures.stream()
        .<Objective>map(
            each ->
                each.shared
                    ? new Objective.OfPlan(each.level, plan.track(each.cost))
                    : new Objective.OfBindings(
                        each.level,
                        each.cost,
                        item ->
                            each.level == Level.COMPLETENESS
                                ? weights.ofBinding(item)
                                : BigDecimal.ONE))
        .toList();
  }
}
