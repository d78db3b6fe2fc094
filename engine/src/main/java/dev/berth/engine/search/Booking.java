package dev.berth.engine.search;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;

/**
 * Where an item is on a working plan, and why if that is not where it ran. It is the value that
 * Timefold gives a {@link Choice}.
 *
 * @param improving whether it first moved for a goal that only improves
 * @param turn when it moved there, among the steps of a search
 */
public record Booking(Item item, Layout layout, String reason, boolean improving, long turn) {
  public Booking(Item item, Layout layout) {
    this(item, layout, "", false, 0);
  }
}
