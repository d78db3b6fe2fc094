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

/**
 * Timefold's planning entity: one binding and its layout. A pending binding has what it ran before.
 */
@PlanningEntity
public final class Choice implements Assignment {
  private final Batch batch;
  private final int position;

  Choice(Batch batch, int position) {
    this.batch = batch;
    this.position = position;
  }

  @PlanningId
  public Integer getPosition() {
    return position;
  }

  @ValueRangeProvider(id = "bookings")
  public CountableValueRange<Booking> getStockValues() {
    return run().stockValues(item());
  }

  @PlanningVariable(valueRangeProviderRefs = "bookings")
  public Booking getBooking() {
    return batch.booking(position);
  }

  public void setBooking(Booking chosen) {
    batch.book(position, chosen);
  }

  Batch batch() {
    return batch;
  }

  SolverRun run() {
    return batch.run();
  }

  @Override
  public Item item() {
    return getBooking().item();
  }

  @Override
  public Layout layout() {
    return getBooking().layout();
  }

  @Override
  public ResidualCapacity residualCapacity() {
    return run().residualCapacity();
  }
}
