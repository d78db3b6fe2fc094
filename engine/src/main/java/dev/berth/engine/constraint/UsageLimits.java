package dev.berth.engine.constraint;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Resources;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Demand;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.problem.UnenforcedRule;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Unlisted;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Some workloads together keep within a cap on some clusters, and out of reserved room. */
public final class UsageLimits extends RoomConstraint {
  UsageLimits() {
    super("limits", ResidualCapacity.Kind.LIMIT, List.of());
  }

  @Override
  void addRows(Supply.RowBuilder rows, List<Item> items, Rulings rulings) {
    WorkloadIndex index = new WorkloadIndex(items);
    for (Verdict.Limit verdict : rulings.fleetWide(Verdict.Limit.class)) {
      List<Item> members = index.in(verdict.workloads());
      ToLongFunction<String> cap = name -> verdict.caps().quantity(name).unitsRoundedDown(name);
      ToLongFunction<String> used =
          name ->
              rows.used(members, verdict.clusters(), name)
                  + rulings.unlisted().units(verdict, name);
      rows.addLimit(
          verdict.reason(),
          verdict.clusters(),
          verdict.caps(),
          members,
          false,
          name ->
              cap.applyAsLong(name)
                  - Math.max(verdict.reported().quantity(name).units(name), used.applyAsLong(name)),
          // What a cluster reports beyond that is no binding's, so no move would mend it.
          name -> used.applyAsLong(name) - cap.applyAsLong(name));
    }
    Map<Cluster, List<Verdict.Reserve>> reserves = new LinkedHashMap<>();
    for (Verdict.Reserve verdict : rulings.fleetWide(Verdict.Reserve.class)) {
      if (rows.limited(verdict.cluster())) {
        reserves.computeIfAbsent(verdict.cluster(), key -> new ArrayList<>()).add(verdict);
      }
    }
    for (List<Verdict.Reserve> own : reserves.values()) {
      Set<List<Verdict.Reserve>> combinations = combinations(own);
      combinations.addAll(combinations(own.stream().filter(UsageLimits::isPolicy).toList()));
      combinations.forEach(kept -> addReserves(rows, kept, index, rulings.unlisted()));
    }
  }

  /** Berth's own reservations correct a cluster's capacity, which binds only what is added. */
  private static boolean isPolicy(Verdict.Reserve reserve) {
    return !reserve.reason().builtIn();
  }

  /**
   * Reservations become limits. What is kept for nobody binds everyone; what is kept for owners
   * binds all others; and where there are several, those who own none must leave the sum of them
   * all.
   */
  private static Set<List<Verdict.Reserve>> combinations(List<Verdict.Reserve> reserves) {
    List<Verdict.Reserve> unowned =
        reserves.stream().filter(each -> each.owners() == null).toList();
    Set<List<Verdict.Reserve>> combinations = new LinkedHashSet<>();
    combinations.add(unowned);
    reserves.stream()
        .filter(each -> each.owners() != null)
        .forEach(
            each ->
                combinations.add(
                    reserves.stream()
                        .filter(one -> one.owners() == null || one.equals(each))
                        .toList()));
    combinations.add(reserves);
    combinations.remove(List.<Verdict.Reserve>of());
    return combinations;
  }

  private static void addReserves(
      Supply.RowBuilder rows, List<Verdict.Reserve> kept, WorkloadIndex index, Unlisted unlisted) {
    Cluster cluster = kept.get(0).cluster();
    ToLongFunction<String> unreserved =
        name -> {
          long room = rows.room(cluster, name);
          for (Verdict.Reserve each : kept) {
            long taken =
                each.owners() == null
                    ? 0
                    : rows.used(index.in(each.owners()), cluster, name)
                        + unlisted.units(each, name);
            room =
                Amounts.plus(room, -Math.max(0, each.amounts().quantity(name).units(name) - taken));
          }
          return room;
        };
    boolean policy = kept.stream().allMatch(UsageLimits::isPolicy);
    rows.addLimit(
        kept.get(kept.size() - 1).reason(),
        cluster,
        kept.stream().map(Verdict.Reserve::amounts).reduce(Resources.NONE, Resources::plus),
        index.outside(kept.stream().map(Verdict.Reserve::owners).filter(Objects::nonNull).toList()),
        true,
        unreserved,
        name -> policy ? -unreserved.applyAsLong(name) : 0);
  }

  @Override
  @Nullable Layout admit(Ledger ledger, Item item, Layout layout) {
    return ledger.overdrawnLimit(item, layout) < 0 ? layout : null;
  }

  @Override
  void measure(UnenforcedRule rule, Ledger ledger, Item item, Layout layout, Excess excess) {
    for (int i = 0; i < layout.size(); i++) {
      measureReserves(rule, ledger, item, layout.clusters()[i], layout.units()[i], excess);
    }
    for (Limit limit : item.limits().touching(layout)) {
      Demand demand = limit.demandOf(item);
      for (int k = 0;
          !limit.reserves() && rule.gave(limit.reason()) && k < demand.resources().length;
          k++) {
        int row = limit.row(demand.resources()[k]);
        if (row >= 0) {
          long left = ledger.left(row) - ledger.problem().supply().excess(row);
          long amount = Amounts.times(demand.amounts()[k], limit.unitsBooked(item, layout));
          overdraw(ledger, row, left, amount, limit.reason(), -1, excess);
        }
      }
    }
  }

  /** A cluster's reservations have a row for each combination, and the tightest one counts. */
  private static void measureReserves(
      UnenforcedRule rule, Ledger ledger, Item item, int cluster, int units, Excess excess) {
    for (int resource : item.resources()) {
      Limit tightest = null;
      long least = Long.MAX_VALUE;
      for (Limit limit : item.limits().on(cluster)) {
        int row = limit.row(resource);
        if (limit.reserves() && row >= 0 && rule.gave(limit.reason())) {
          long left = ledger.left(row) - ledger.problem().supply().excess(row);
          tightest = left < least ? limit : tightest;
          least = Math.min(least, left);
        }
      }
      if (tightest != null) {
        long amount = tightest.amountOf(item, resource, units);
        overdraw(ledger, tightest.row(resource), least, amount, tightest.reason(), cluster, excess);
      }
    }
  }

  @Override
  void explainCluster(Ledger ledger, Item item, int cluster, int units, List<Obstacle> found) {
    for (int resource : item.resources()) {
      for (Limit limit : item.limits().on(cluster)) {
        long needed = limit.amountOf(item, resource, units);
        if (limit.row(resource) >= 0 && needed > ledger.left(limit.row(resource))) {
          found.add(over(ledger, nameOf(ledger, cluster), limit, resource, needed));
        }
      }
    }
  }

  @Override
  void explain(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {
    int row = ledger.overdrawnLimit(item, layout);
    int resource = ledger.problem().supply().resourceOf(row);
    for (Limit limit : item.limits().touching(layout)) {
      if (limit.row(resource) == row) {
        long needed = limit.amountOf(item, resource, limit.unitsOf(layout));
        found.add(over(ledger, "", limit, resource, needed));
      }
    }
  }

  /** Says that the limit does not leave that much. */
  public static Obstacle over(
      Ledger ledger, String cluster, Limit limit, int resource, long needed) {
    Supply supply = ledger.problem().supply();
    String left =
        limit.reason().text()
            + " leaves "
            + supply.quantity(resource, ledger.left(limit.row(resource)));
    return curable(
        cluster, limit.reason(), "needs " + supply.amount(resource, needed) + "; " + left);
  }

  @Override
  void explainGrowth(Ledger ledger, Item item, Layout layout, int cluster, List<Obstacle> found) {
    Supply supply = ledger.problem().supply();
    for (int resource : grown(ledger, item, cluster)) {
      for (Limit limit : item.limits().on(cluster)) {
        int row = limit.row(resource);
        long needed = limit.amountOf(item, resource, limit.unitsOf(layout));
        long over = row < 0 ? 0 : Amounts.plus(supply.excess(row) - ledger.left(row), needed);
        if (over > 0) {
          String text =
              "its new requests exceed "
                  + limit.reason().text()
                  + " by "
                  + supply.amount(resource, over);
          found.add(
              curable(limit.everywhere() ? "" : nameOf(ledger, cluster), limit.reason(), text));
        }
      }
    }
  }

  @Override
  void explainExceeded(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {
    Supply supply = ledger.problem().supply();
    for (Limit limit : supply.anyExceeded() ? item.limits().touching(layout) : new Limit[0]) {
      int cluster = firstActive(ledger, item, layout, limit::covers);
      for (int resource : cluster < 0 ? List.<Integer>of() : item.resources()) {
        int row = limit.row(resource);
        long needed = limit.amountOf(item, resource, limit.unitsOf(layout));
        long over = row < 0 || supply.exceeded(row) == 0 ? 0 : ledger.exceeded(row) + needed;
        boolean explained =
            item.workload().runningNeeds() != null
                && grown(ledger, item, cluster).contains(resource);
        if (needed > 0 && over > 0 && !explained) {
          String by = limit.reserves() ? ": short of " : ": over by ";
          Obstacle obstacle =
              curable(
                  limit.everywhere() && !limit.reserves() ? "" : nameOf(ledger, cluster),
                  limit.reason(),
                  limit.reason().text() + by + supply.amount(resource, over));
          if (!found.contains(obstacle)) {
            found.add(obstacle);
          }
        }
      }
    }
  }
}
