package dev.berth.engine.objective;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import java.math.BigDecimal;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** A cost to lower, at one level of the score. */
public sealed interface Objective {
  Level level();

  /** A sum over bindings, each of which costs the same wherever the others are. */
  record OfBindings(Level level, BindingCost cost, Function<Item, BigDecimal> weight)
      implements Objective {
    public OfBindings(Level level, BindingCost cost) {
      this(level, cost, item -> BigDecimal.ONE);
    }

    public BigDecimal weighted(Item item, Layout layout) {
      long own = cost.of(item, layout);
      return own == 0 ? BigDecimal.ZERO : weight.apply(item).multiply(BigDecimal.valueOf(own));
    }
  }

  /** A cost of the working plan as a whole. Only its differences matter. */
  record OfPlan(Level level, LongSupplier total) implements Objective {}
}
