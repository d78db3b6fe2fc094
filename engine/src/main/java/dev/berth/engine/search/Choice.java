package dev.berth.engine.search;

import ai.timefold.solver.core.api.domain.entity.PlanningEntity;
import ai.timefold.solver.core.api.domain.lookup.PlanningId;
import ai.timefold.solver.core.api.domain.valuerange.CountableValueRange;
import ai.timefold.solver.core.api.domain.valuerange.ValueRangeProvider;
import ai.timefold.solver.core.api.domain.variable.PlanningVariable;
import dev.berth.engine.constraint.Assignment;
import dev.berth.engine.constraint.ResidualCapacity;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;

/**
 * Timefold's planning entity: one binding and its layout. A pending binding has what it ran before.
 */
@PlanningEntity
public final class Choice implements Assignment {
  private final Round round;
  private final Item item;
  private final int position;
  private final SeedLayouts seeds;

  @PlanningVariable(valueRangeProviderRefs = "layouts")
  private Layout layout;

  Choice(Round round, Item item, int position, Layout layout) {
    this(
        round,
        item,
        position,
        new SeedLayouts(List.of(layout, item.current(), round.setting().reference().layout(item))),
        layout);
  }

  private Choice(Round round, Item item, int position, SeedLayouts seeds, Layout layout) {
    this.round = round;
    this.item = item;
    this.position = position;
    this.seeds = seeds;
    this.layout = layout;
  }

  Choice copy() {
    return new Choice(round, item, position, seeds, layout);
  }

  @PlanningId
  public Integer getPosition() {
    return position;
  }

  @ValueRangeProvider(id = "layouts")
  public CountableValueRange<Layout> getSeeds() {
    return seeds;
  }

  Round round() {
    return round;
  }

  @Override
  public Item item() {
    return item;
  }

  @Override
  public ResidualCapacity residualCapacity() {
    return round.residualCapacity();
  }

  @Override
  public Layout layout() {
    return layout;
  }

  void layout(Layout chosen) {
    layout = chosen;
  }

  boolean pending() {
    return !layout.placed() && item.role() == Item.Role.OPEN;
  }

  /** More than that of all younger bindings together. */
  BigDecimal seniority() {
    return new BigDecimal(BigInteger.ONE.shiftLeft(round.items().size() - 1 - position));
  }
}
