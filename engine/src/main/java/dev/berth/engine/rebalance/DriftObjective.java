package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.search.MoveFactory;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The goal fix-drift where caps are exceeded too, which is no single binding's fault. */
record DriftObjective(
    RebalancePlan working, Fitting fitting, Goal goal, RepairObjective singly, ExceededCaps caps)
    implements GoalObjective {
  static GoalObjective of(RebalancePlan working, Fitting fitting, Goal goal) {
    RepairObjective singly = RepairObjective.drift(working, fitting, goal);
    working.mendCaps();
    ExceededCaps caps = working.exceededCaps();
    return caps == null ? singly : new DriftObjective(working, fitting, goal, singly, caps);
  }

  @Override
  public String measure() {
    return singly.measure();
  }

  @Override
  public double figure() {
    return remaining(false).size();
  }

  @Override
  public long cost() {
    return singly.cost() * ExceededCaps.WHOLE + caps.cost();
  }

  @Override
  public void pursue(Rounds rounds) {
    singly.pursue(rounds);
    rounds.descend(
        this::cost,
        MoveFactory.later(
            new CapRepairMoves(working, fitting, caps, rounds, goal.toString())::moves));
  }

  @Override
  public List<Item> remaining(boolean limited) {
    Set<Item> adrift = new HashSet<>(singly.remaining(limited));
    return working.problem().items().stream()
        .filter(item -> adrift.contains(item) || exceedsACap(item))
        .toList();
  }

  private boolean exceedsACap(Item item) {
    if (!item.workload().hasPlacement() || !item.workload().running() || item.finished()) {
      return false;
    }
    Layout layout = working.layout(item);
    return caps.use(item, layout).keySet().stream()
        .anyMatch(row -> working.ledger().exceeded(row) > 0);
  }

  @Override
  public String obstacle() {
    return singly.obstacle();
  }
}
