package dev.berth.engine.rebalance;

import dev.berth.engine.layout.LayoutCost;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.search.Booking;
import dev.berth.engine.waves.Change;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How much of a budget a set of layouts uses, and what the budget has refused. */
final class BudgetUse {
  private final MoveLimits limits;
  private final ServiceLinks services;

  /** For each Service, how many changes make it move, and how many of those only improve. */
  private final Map<Item, int[]> causes = new HashMap<>();

  private final int[] movesOn;
  private int moves;
  private int improving;
  private int restarts;
  private int dips;
  private int preempted;
  private long displaced;
  private int oversteps;
  private Budget budget;
  private boolean heldBack;
  private Runnable onHeldBack = () -> {};
  private boolean refusedDowntime;

  BudgetUse(Problem problem, MoveLimits limits, ServiceLinks services, Budget budget) {
    this.services = services;
    this.limits = limits;
    this.budget = budget;
    movesOn = new int[problem.clusterIndex().size()];
  }

  /** Counts a changed item's layout in or, with a negative sign, out. */
  void count(Booking booking, int sign) {
    Item item = booking.item();
    Layout layout = booking.layout();
    for (Item service : services.servicesOf(item)) {
      if (Arrays.stream(layout.clusters()).anyMatch(cluster -> !service.current().has(cluster))) {
        countService(service, booking.improving(), sign);
        touchDiffering(service.current(), layout, false, sign);
      }
    }
    if (!item.workload().running()) {
      return;
    }
    long leaving = LayoutCost.moved(item, layout);
    if (services.podsOf(item).isEmpty()) {
      moves += sign;
      improving += booking.improving() ? sign : 0;
    } else {
      countService(item, booking.improving(), sign);
    }
    restarts += Change.restarts(item, item.current(), layout) ? sign : 0;
    displaced += sign * leaving;
    preempted += layout.placed() ? 0 : sign;
    dips += Change.dips(item, layout, limits.stopsFirst(item)) ? sign : 0;
    oversteps += leaving > budget.replicasPerWorkload() ? sign : 0;
    touchDiffering(item.current(), layout, true, sign);
  }

  /** A Service that has to follow its pods is one move, however many of them go. */
  private void countService(Item service, boolean onlyImproves, int sign) {
    int[] own = causes.computeIfAbsent(service, first -> new int[2]);
    moves -= Integer.signum(own[0]);
    improving -= Integer.signum(own[1]);
    own[0] += sign;
    own[1] += onlyImproves ? sign : 0;
    moves += Integer.signum(own[0]);
    improving += Integer.signum(own[1]);
  }

  private void touchDiffering(Layout current, Layout layout, boolean byCount, int sign) {
    for (int i = 0; i < current.size(); i++) {
      int cluster = current.clusters()[i];
      if (!layout.has(cluster) || (byCount && layout.unitsOn(cluster) != current.units()[i])) {
        touch(cluster, sign);
      }
    }
    for (int cluster : layout.clusters()) {
      if (!current.has(cluster)) {
        touch(cluster, sign);
      }
    }
  }

  private void touch(int cluster, int sign) {
    oversteps -= movesOn[cluster] > budget.movesPerCluster() ? 1 : 0;
    movesOn[cluster] += sign;
    oversteps += movesOn[cluster] > budget.movesPerCluster() ? 1 : 0;
  }

  /** By how many moves the budget's counts are exceeded. */
  private long excess() {
    return Math.max(0, moves - budget.moves())
        + (long) Math.max(0, improving - budget.improvingMoves(limits.running()))
        + oversteps;
  }

  /** The same, with the dips that it forbids. That it held something back is remembered. */
  long overBudget() {
    long downtime = budget.noDowntime() ? dips : 0;
    allows(excess() == 0);
    refusedDowntime |= downtime > 0;
    return excess() + downtime;
  }

  /** Whether that many more moves are within the budget, for a goal that only improves or not. */
  boolean allowsMore(long more, boolean onlyImproving) {
    return allows(
        moves + more <= budget.moves()
            && improving + (onlyImproving ? more : 0) <= budget.improvingMoves(limits.running()));
  }

  /** Whether one more running binding may start or stop on the cluster. */
  boolean takesAMove(int cluster) {
    return allows(movesOn[cluster] < budget.movesPerCluster());
  }

  private boolean allows(boolean within) {
    if (!within && !heldBack) {
      heldBack = true;
      onHeldBack.run();
    }
    return within;
  }

  /** Whether the budget has refused anything. */
  boolean heldBack() {
    return heldBack;
  }

  /** Runs the action when the budget first refuses something. */
  void onHeldBack(Runnable action) {
    onHeldBack = action;
  }

  /** Notes that a change was refused because some workload would have had to stop first. */
  void refuseDowntime() {
    refusedDowntime |= budget.noDowntime();
  }

  boolean refusedDowntime() {
    return refusedDowntime;
  }

  /** Keeps to that budget from now on, if the changes that it has counted do. */
  boolean limitTo(Budget other, List<Booking> changes) {
    Budget was = budget;
    recount(other, changes);
    boolean kept = excess() == 0;
    recount(kept ? other : was, changes);
    return kept;
  }

  private void recount(Budget other, List<Booking> changes) {
    changes.forEach(booking -> count(booking, -1));
    budget = other;
    changes.forEach(booking -> count(booking, 1));
  }

  Budget budget() {
    return budget;
  }

  /** How many more moves it has for a goal that only improves. */
  long improvingLeft() {
    return Math.max(
        0, Math.min(budget.moves() - moves, budget.improvingMoves(limits.running()) - improving));
  }

  int restarts() {
    return restarts;
  }

  int moves() {
    return moves;
  }

  int dips() {
    return dips;
  }

  int preempted() {
    return preempted;
  }

  /** The running replicas that leave their cluster. */
  long displaced() {
    return displaced;
  }
}
