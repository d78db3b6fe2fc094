package dev.berth.engine.search;

import dev.berth.engine.explain.Departure;
import dev.berth.engine.layout.LayoutCost;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Problem;
import java.util.function.Function;
import java.util.function.ToLongBiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The one-at-a-time plan, which a better plan departs from only where it must. Where Karmada's own
 * answer is valid, no other layout is credited for an earlier term or for fewer moves.
 */
final class OneAtATimePlan {
  private final Layout[] layouts;
  private final boolean[] karmadas;
  private final boolean keepsSoftRules;

  /** {@code keepsSoftRules} where a later term or a move may be the price of keeping them. */
  OneAtATimePlan(
      Problem problem,
      Layout[] layouts,
      Function<Item, @Nullable Departure> departures,
      boolean keepsSoftRules) {
    this.keepsSoftRules = keepsSoftRules;
    this.layouts = layouts;
    karmadas = new boolean[layouts.length];
    for (Item item : problem.movable()) {
      Departure departure = departures.apply(item);
      karmadas[item.rank()] =
          departure != null && departure.answer().layout() != null && departure.objection() == null;
    }
  }

  Layout layout(Item item) {
    return layouts[item.rank()];
  }

  long shortfall(Item item, Layout layout) {
    return beyond(item, layout, LayoutCost::shortfall, karmadas[item.rank()]);
  }

  long rank(Item item, Layout layout) {
    return beyond(item, layout, LayoutCost::rank, excused(item));
  }

  /** What is placed afresh has no replicas that are worth keeping. */
  long moved(Item item, Layout layout) {
    return item.fresh() ? 0 : beyond(item, layout, LayoutCost::moved, excused(item));
  }

  long distance(Item item, Layout layout) {
    return layout(item).placed() && layout.placed() ? LayoutCost.distance(layout(item), layout) : 0;
  }

  private boolean excused(Item item) {
    return keepsSoftRules || karmadas[item.rank()];
  }

  private long beyond(
      Item item, Layout layout, ToLongBiFunction<Item, Layout> measure, boolean excused) {
    long allowed = excused ? measure.applyAsLong(item, layout(item)) : 0;
    return Math.max(0, measure.applyAsLong(item, layout) - allowed);
  }
}
