package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.search.MoveFactory;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The goal fix-drift where caps are exceeded too, which is no single binding's fault. */
final class DriftObjective extends GoalObjective {
  private final RepairObjective singly;
  private final ExceededCaps caps;

  private DriftObjective(Goal goal, RepairObjective singly, ExceededCaps caps) {
    super(singly.fitting, goal, singly.measure, singly.obstacle);
    this.singly = singly;
    this.caps = caps;
  }

  static GoalObjective of(Fitting fitting, Goal goal) {
    RepairObjective singly = RepairObjective.drift(fitting, goal);
    fitting.working().mendCaps();
    ExceededCaps caps = fitting.working().exceededCaps();
    return caps == null ? singly : new DriftObjective(goal, singly, caps);
  }

  @Override
  long cost() {
    return singly.cost() * ExceededCaps.WHOLE + caps.cost();
  }

  @Override
  void pursue(Rounds rounds) {
    singly.pursue(rounds);
    rounds.descend(
        this::cost,
        MoveFactory.later(new CapRepairMoves(working, fitting, caps, rounds, goal)::moves));
  }

  @Override
  List<Item> remaining(boolean limited) {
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
}
