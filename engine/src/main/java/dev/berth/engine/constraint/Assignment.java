package dev.berth.engine.constraint;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;

/** One binding and a layout for it, as the constraints' streams read a planning entity. */
public interface Assignment {
  Item item();

  /** An unplaced layout is what the binding already runs, and is never at fault. */
  Layout layout();

  /** What the bindings that are not planning entities leave to those that are. */
  ResidualCapacity residualCapacity();
}
