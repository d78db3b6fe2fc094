package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.search.OperationConstraint;
import dev.berth.engine.waves.Change;
import dev.berth.engine.waves.WavePlanner;
import java.util.Map;

/** The changes can be put in waves, with no more forced dips than are allowed. */
final class WaveOrderConstraint implements OperationConstraint {
  private final RebalancePlan working;
  private final boolean mayForceDips;
  private final StepMemo<WavePlanner> order;
  private int dipsSoFar;
  private boolean refusedDips;

  WaveOrderConstraint(RebalancePlan working, boolean mayForceDips) {
    this.working = working;
    this.mayForceDips = mayForceDips;
    order = new StepMemo<>(working, working::sequence);
    dipsSoFar = order.get().forcedDips();
  }

  @Override
  public long breach() {
    if (comesLast()) {
      return 0;
    }
    WavePlanner waves = order.get();
    int refused = mayForceDips ? 0 : Math.max(0, waves.forcedDips() - dipsSoFar);
    if (refused > 0) {
      refusedDips = true;
      working.refuseDowntime();
    }
    return refused + (waves.sound() && !waves.dipsTheProtected() ? 0L : 1L);
  }

  int forcedDips() {
    return comesLast() ? 0 : order.get().forcedDips();
  }

  /** One item's first move can simply come after all others, which saves ordering them again. */
  private boolean comesLast() {
    Map<Item, Layout> originals = working.originals();
    return dipsSoFar == 0
        && working.budgetUse().preempted() == 0
        && originals.size() <= 1
        && originals.entrySet().stream()
            .noneMatch(each -> Change.differs(each.getKey(), each.getValue()));
  }

  @Override
  public void stepTaken() {
    // With no step at hand, the plan may have been put back to an earlier one.
    dipsSoFar = working.mark() == 0 ? order.get().forcedDips() : forcedDips();
  }

  /** Whether changes were refused because they form a ring. */
  boolean refusedDips() {
    return refusedDips;
  }
}
