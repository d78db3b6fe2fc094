package dev.berth.engine.migration;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.follow.ClosedClusters;
import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.GroupLedger;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.rebalance.RebalancePlan;
import dev.berth.engine.rebalance.RebalanceScope;
import dev.berth.engine.rebalance.Relocator;
import dev.berth.engine.rebalance.Shortage;
import dev.berth.engine.rebalance.Wording;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.waves.CarriedState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The fleet at one point of a migration, under the rules as they read the weights of that point.
 */
final class MigrationStep {
  private final int progress;
  private final Set<Placement> reweighted;
  private final Fleet original;
  private final Rulings rulings;
  private final ClosedClusters closed;
  private final RebalancePlan working;
  private final Relocator relocator;
  private final int from;
  private final int to;
  private @Nullable Item unseated;

  MigrationStep(
      Fleet original,
      Function<Fleet, Rulings> rules,
      Route route,
      Set<Placement> reweighted,
      int progress) {
    this.original = original;
    this.reweighted = reweighted;
    this.progress = progress;
    Map<Placement, Placement> after = new HashMap<>();
    reweighted.forEach(placement -> after.put(placement, route.reweigh(placement, progress)));
    Fleet fleet =
        Fleet.of(
            original.clusters(),
            original.workloads().stream()
                .map(
                    each ->
                        after.containsKey(each.placement())
                            ? each.toBuilder().placement(after.get(each.placement())).build()
                            : each)
                .toList(),
            original.quotas());
    rulings = rules.apply(fleet);
    closed = ClosedClusters.toVoluntaryMoves(fleet, rulings);

    working =
        new RebalancePlan(
            new Problem(
                fleet,
                rulings.within(closed.scope(fleet)),
                RebalanceScope.movable(fleet, rulings),
                Catalogue.CONSTRAINTS));
    relocator = new Relocator(working, item -> false);
    from = working.problem().clusterIndex().indexOf(route.from().name());
    to = working.problem().clusterIndex().indexOf(route.to().name());
  }

  RebalancePlan workingPlan() {
    return working;
  }

  Rulings rulings() {
    return rulings;
  }

  /** The old cluster. */
  int from() {
    return from;
  }

  int progress() {
    return progress;
  }

  /** The placement as the input has it. */
  Placement placement(Item item) {
    return original.workloads().get(item.index()).placement();
  }

  boolean weighted(Item item) {
    return item.rigid() && reweighted.contains(placement(item));
  }

  /** The running items that the migration would change, by component. */
  List<List<Item>> travellers() {
    return working.byComponent(
        working.problem().movable().stream()
            .filter(
                item -> item.current().has(from) || (item.workload().running() && weighted(item))));
  }

  /** Why the item may not leave the old cluster; null if it may. */
  @Nullable Reason restraint(Item item) {
    return working.limits().restraint(item, working.problem().clusterIndex().cluster(from)::equals);
  }

  /** Why the component cannot make the whole journey however much room there is; null if it can. */
  @Nullable Reason hindrance(List<Item> component) {
    for (Item item : component) {

      Reason restraint = restraint(item);
      if (restraint != null) {
        return restraint;
      } else if (Prevailing.trigger(rulings.binding(item.workload())) != null) {
        return because("it is waiting to be scheduled");
      } else if (item.fanOut()) {
        return because("it goes to every eligible cluster");
      } else if (!item.mayUse(to)) {
        String name = working.problem().clusterIndex().cluster(to).name();
        return closed.reasons(item.workload(), name).stream()
            .findFirst()
            .orElseGet(() -> because("its policy or a rule keeps it off " + name));
      } else if (weighted(item) && CarriedState.preserves(item.workload())) {
        return because("its weights would split it, and only a lone cluster is given its state");
      }
    }
    return advance(component, 0)
            && component.stream().noneMatch(item -> working.layout(item).has(from))
        ? null
        : component.stream()
            .flatMap(item -> retained(item).stream())
            .findFirst()
            .map(obstacle -> new Reason(obstacle.rule(), true, obstacle.text(), List.of()))
            .orElseGet(() -> because("its spread, weights or group forbid it"));
  }

  /** The verdicts on its running copies that the whole journey would break. */
  private List<Obstacle> retained(Item item) {
    Layout current = item.current();
    Layout arrived = Relocator.shifted(current, from, to, current.unitsOn(from));
    return current.has(from)
        ? Catalogue.RETENTION.against(working.ledger(), item, arrived.under(item.termOf(current)))
        : List.of();
  }

  /** A reason that no one rule gives. */
  static Reason because(String text) {
    return new Reason("", true, text, List.of());
  }

  /** Whether a share of its replicas can go ahead of the rest. */
  boolean gradual(List<Item> component) {
    Item item = component.get(0);
    return component.stream().anyMatch(this::weighted)
        || (component.size() == 1
            && item.divided()
            && item.profile().strategy() == Strategy.DYNAMIC
            && !working.limits().stopsFirst(item)
            && !item.restarts()
            && (item.current().has(to) || item.current().size() < item.maxClusters()));
  }

  /**
   * Gives the component this point's layouts, whether or not there is room.
   *
   * @param departure the progress after which one that is not gradual moves, all at once
   * @return false if there are no valid layouts, and the component stays as it was
   */
  boolean advance(List<Item> component, int departure) {
    int share = gradual(component) ? progress : progress > departure ? Route.WHOLE : 0;
    return share == 0
        || working.attempt(
            () ->
                working.relocate(component, item -> "", (item, was) -> layout(item, share))
                    && working.permitted()
                    && working.staysTogether(component));
  }

  private @Nullable Layout layout(Item item, int share) {
    LayoutRequest roomy =
        new LayoutRequest(
            cluster -> Integer.MAX_VALUE,
            cluster -> 0,
            true,
            LayoutRequest.Check.GROUPS,
            LayoutRequest.QUICK);
    Layout layout =
        weighted(item)
            ? relocator.find(item, item.current(), Relocator.Latitude.ANY, roomy)
            : shifted(item, share);
    Layout seated = layout == null ? null : working.ledger().seat(item, layout);
    if (layout != null && seated == null && unseated == null) {
      unseated = item;
    }
    return seated == null ? layout : seated;
  }

  private @Nullable Layout shifted(Item item, int share) {
    int units = item.current().unitsOn(from);
    int amount = item.divided() ? (int) Math.round((double) units * share / Route.WHOLE) : units;
    if (amount == 0 && item.divided()) {
      return item.current();
    }
    Layout layout = Relocator.shifted(item.current(), from, to, amount);
    GroupLedger groups = working.ledger().groups();
    return IntStream.range(0, item.profile().terms().size())
        .mapToObj(layout::under)
        .filter(each -> item.allows(each, groups.openTo(item)) && groups.accepts(item, each))
        .findFirst()
        .orElse(null);
  }

  /** What the layouts lack, in words; empty if they fit. */
  String lack() {
    Supply supply = working.supply();
    List<Item> changed = working.changed();
    Shortage shortage = Shortage.of(working, changed);
    List<String> lacks = new ArrayList<>();
    for (int i = 0; i < shortage.rows().length && shortage.rows()[i] < supply.capacityRows(); i++) {
      int row = shortage.rows()[i];
      String resource = supply.resources().get(row % supply.resources().size());
      Cluster cluster = working.problem().clusterIndex().cluster(row / supply.resources().size());
      Quantity amount = Quantity.ofUnits(resource, shortage.amounts()[i]).roundedUp();
      lacks.add(cluster.name() + " is short of " + amount + " " + resource);
    }
    if (!shortage.none()) {
      shortage
          .limits(changed)
          .forEach(limit -> lacks.add("it would exceed " + limit.reason().text()));
    }
    if (lacks.isEmpty() && unseated != null) {
      lacks.add("no node has room for a pod of " + unseated);
    }
    return Wording.some(lacks);
  }
}
