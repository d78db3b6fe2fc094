package dev.berth.engine.objective;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;

/**
 * What a layout of one binding costs. Where others matter, the binding is lifted when it is asked.
 */
@FunctionalInterface
public interface BindingCost {
  long of(Item item, Layout layout);
}
