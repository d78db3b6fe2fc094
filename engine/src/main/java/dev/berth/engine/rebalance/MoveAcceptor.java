package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.waves.WavePlanner;
import java.util.List;

/** Decides whether a goal's changes stand: within the budget, orderable, and no harm done. */
final class MoveAcceptor {
  private static final double ROUNDING = 1e-9;

  /** The working plan before some changes. */
  record Trial(int mark, double[] costs) {}

  private final WorkingPlan working;
  private final List<Objective> earlier;
  private final boolean mayForceDips;
  private final RebalanceDeadline clock;
  private int forcedDips;
  private boolean refusedDips;

  MoveAcceptor(
      WorkingPlan working, List<Objective> earlier, boolean mayForceDips, RebalanceDeadline clock) {
    this.working = working;
    this.earlier = earlier;
    this.mayForceDips = mayForceDips;
    this.clock = clock;
    resume();
  }

  /** Takes the working plan as it is, after changes that no trial was held for. */
  void resume() {
    working.forget();
    forcedDips = working.sequence().forcedDips();
  }

  boolean stop() {
    return clock.expired();
  }

  /** Whether changes were refused only because they form a ring. */
  boolean refusedDips() {
    return refusedDips;
  }

  int forcedDips() {
    return forcedDips;
  }

  Trial begin() {
    return new Trial(working.mark(), earlier.stream().mapToDouble(Objective::cost).toArray());
  }

  /** A trial that earlier goals have no say in, for what the scheduler would do anyway. */
  Trial beginRoutine() {
    return new Trial(working.mark(), new double[0]);
  }

  /** Whether the changes since the trial began could stand. */
  boolean allows(Trial trial) {
    return dipsIfAllowed(trial) >= 0;
  }

  /** Keeps the changes if they are wanted and allowed, and otherwise takes them back. */
  boolean settle(Trial trial, boolean wanted) {
    int dips = wanted ? dipsIfAllowed(trial) : -1;
    if (dips < 0) {
      working.undo(trial.mark);
      return false;
    }
    forcedDips = dips;
    working.forget();
    return true;
  }

  private int dipsIfAllowed(Trial trial) {
    if (!working.affordable()) {
      return -1;
    }
    for (int i = 0; i < trial.costs.length; i++) {
      if (earlier.get(i).cost() > trial.costs[i] + ROUNDING) {
        return -1;
      }
    }
    List<WorkingPlan.Spot> touched = working.since(trial.mark);
    if (!touched.stream()
        .allMatch(
            spot -> keepsPeersSplit(spot.item()) && !working.partsServiceAndPods(spot.item()))) {
      return -1;
    }
    if (forcedDips == 0 && working.budgetUse().preempted() == 0 && working.appendable(trial.mark)) {
      return 0;
    }
    WavePlanner order = working.sequence();
    boolean dipsMore = order.forcedDips() > forcedDips && !mayForceDips;
    if (dipsMore) {
      refusedDips = true;
      working.refuseDowntime();
    }
    return order.sound() && !dipsMore && !order.dipsTheProtected() ? order.forcedDips() : -1;
  }

  /** Fixed weights split over the clusters that a group leaves open, which a move can change. */
  private boolean keepsPeersSplit(Item item) {
    Ledger ledger = working.ledger();
    boolean kept = true;
    for (Group group : item.groups()) {
      for (Item peer : group.hard() ? group.members() : List.<Item>of()) {
        if (kept && peer.followsOpenClusters() && ledger.layout(peer).placed()) {
          Layout layout = ledger.lift(peer);
          kept = peer.allows(layout, ledger.groups().openTo(peer));
          ledger.land(peer, layout);
        }
      }
    }
    return kept;
  }
}
