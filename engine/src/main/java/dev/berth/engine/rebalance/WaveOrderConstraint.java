package dev.berth.engine.rebalance;

import dev.berth.engine.search.OperationConstraint;
import dev.berth.engine.waves.WavePlanner;

/** The changes can be put in waves, with no more forced dips than are allowed. */
final class WaveOrderConstraint implements OperationConstraint {
  private final RebalancePlan working;
  private final boolean mayForceDips;

  private final int dipsAtStart;
  private final StepMemo<WavePlanner> order;
  private final Arrivals arrivals;
  private int dipsSoFar;
  private boolean refusedDips;

  WaveOrderConstraint(RebalancePlan working, boolean mayForceDips) {
    this.working = working;
    this.mayForceDips = mayForceDips;

    order = new StepMemo<>(working, working.order()::sequence);
    arrivals = new Arrivals(working);
    dipsAtStart = order.get().forcedDips();
    dipsSoFar = dipsAtStart;
  }

  @Override
  public long breach() {
    if (plainlyFits()) {
      return 0;
    }
    if (working.order().sparesEffort() && !arrivals.fitIntoOrder()) {
      return 1;
    }
    WavePlanner waves = order.get();
    int refused = mayForceDips ? 0 : Math.max(0, waves.forcedDips() - dipsSoFar);
    if (refused > 0) {
      refusedDips = true;
      working.budgetUse().refuseDowntime();
    }
    return refused + (waves.sound() && !waves.dipsTheProtected() ? 0L : 1L);
  }

  /** Of a plan that keeps to this constraint. */
  int forcedDips() {
    return (dipsSoFar == 0 && !mayForceDips) || plainlyFits() ? 0 : order.get().forcedDips();
  }

  private boolean plainlyFits() {
    return !working.order().plansEachStep()
        && dipsSoFar == 0
        && working.budgetUse().preempted() == 0
        && arrivals.fitIntoOrder();
  }

  @Override
  public void stepTaken() {
    dipsSoFar = forcedDips();
    arrivals.count(working.originals().keySet());
  }

  /** A round ends on its best step, which need not be its last. */
  void roundEnded() {
    dipsSoFar = order.get().forcedDips();
    arrivals.count(working.problem().movable());
  }

  /** Whether the planner, which is greedy, misses the order that the steps were known to have. */
  boolean misjudged() {
    WavePlanner waves = order.get();
    return !waves.sound()
        || waves.dipsTheProtected()
        || (!mayForceDips && waves.forcedDips() > dipsAtStart);
  }

  /** Whether changes were refused because they form a ring. */
  boolean refusedDips() {
    return refusedDips;
  }
}
