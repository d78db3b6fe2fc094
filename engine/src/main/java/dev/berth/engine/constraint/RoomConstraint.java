package dev.berth.engine.constraint;

import ai.timefold.solver.core.api.score.stream.ConstraintCollectors;
import ai.timefold.solver.core.api.score.stream.ConstraintFactory;
import ai.timefold.solver.core.api.score.stream.uni.UniConstraintCollector;
import ai.timefold.solver.core.api.score.stream.uni.UniConstraintStream;
import dev.berth.engine.constraint.ResidualCapacity.Charge;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Verdict;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** What bindings take of each account of one kind fits it. Counts what is over, in its units. */
abstract class RoomConstraint extends SharedConstraint {
  // Timefold shares a stream between constraints only if its collector is the same object.
  private static final UniConstraintCollector<Charge, ?, Long> COUNTED =
      ConstraintCollectors.sumLong(Charge::counted);

  private final ResidualCapacity.Kind kind;

  RoomConstraint(String name, ResidualCapacity.Kind kind, List<Class<? extends Verdict>> kinds) {
    super(name, kinds);
    this.kind = kind;
  }

  @Override
  final UniConstraintStream<Breach> breaches(ConstraintFactory factory) {
    return factory
        .forEach(Assignment.class)
        .flattenLast(each -> each.residualCapacity().charges(each.item(), each.layout()))
        .groupBy(Charge::account, COUNTED)
        .filter((account, sum) -> account.kind == kind && sum > account.room)
        .map((account, sum) -> new Breach.OfAccount(account, sum - account.room));
  }

  @Override
  void explain(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {}

  /** A change to a running binding's pods triggers no scheduling, so they may no longer fit. */
  @Override
  final void explainDrift(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {
    for (int i = 0; item.workload().runningNeeds() != null && i < layout.size(); i++) {
      explainGrowth(ledger, item, layout, layout.clusters()[i], found);
    }
  }

  abstract void explainGrowth(
      Ledger ledger, Item item, Layout layout, int cluster, List<Obstacle> found);

  /** The resources of which the item's pods on the cluster now ask for more. */
  static List<Integer> grown(Ledger ledger, Item item, int index) {
    Cluster cluster = ledger.problem().clusterIndex().cluster(index);
    Resources before = item.workload().runningSizeOn(cluster).needs().unitFootprint();
    Resources more = item.workload().sizeOn(cluster).needs().unitFootprint().above(before);
    Supply supply = ledger.problem().supply();
    return item.resources().stream()
        .filter(
            resource -> {
              String name = supply.resources().get(resource);
              return item.current().has(index)
                  && more.has(
                      supply.takesRoom(resource) ? name : name.substring(Quota.LIMITS.length()));
            })
        .toList();
  }

  /** The first of these clusters on which the layout has work that has not finished, or -1. */
  static int firstActive(Ledger ledger, Item item, Layout layout, IntPredicate among) {
    return Arrays.stream(layout.clusters())
        .filter(among)
        .filter(cluster -> !item.workload().finishedOn().contains(nameOf(ledger, cluster)))
        .findFirst()
        .orElse(-1);
  }

  /** Reports what the amount adds to a row's overdraft. {@code left} is below 0 once it has one. */
  static void overdraw(
      Ledger ledger, int row, long left, long amount, Reason reason, int cluster, Excess excess) {
    if (amount > 0 && amount > left) {
      Supply supply = ledger.problem().supply();
      int resource = supply.resourceOf(row);
      excess.add(
          supply.inPricedUnits(resource, Math.max(0, -left)),
          supply.inPricedUnits(resource, amount - left),
          supply.pricedUnit(resource),
          reason,
          cluster);
    }
  }

  /** An obstacle that more room or quota would remove. */
  static Obstacle curable(String cluster, Reason reason, String text) {
    return new Obstacle(cluster, reason.rule(), text, true);
  }
}
