package dev.berth.engine.constraint;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Resources;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.Supply;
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
      rows.addLimit(
          verdict.reason(),
          verdict.clusters(),
          verdict.caps(),
          members,
          name -> {
            long used =
                rows.used(members, verdict.clusters(), name)
                    + rulings.unlisted().units(verdict, name);
            return verdict.caps().quantity(name).unitsRoundedDown(name)
                - Math.max(verdict.reported().quantity(name).units(name), used);
          });
    }
    Map<Cluster, List<Verdict.Reserve>> reserves = new LinkedHashMap<>();
    for (Verdict.Reserve verdict : rulings.fleetWide(Verdict.Reserve.class)) {
      if (rows.limited(verdict.cluster())) {
        reserves.computeIfAbsent(verdict.cluster(), key -> new ArrayList<>()).add(verdict);
      }
    }
    reserves.values().forEach(own -> addReserves(rows, own, index, rulings.unlisted()));
  }

  /**
   * Reservations become limits. What is kept for nobody binds everyone; what is kept for owners
   * binds all others; and where there are several, those who own none must leave the sum of them
   * all.
   */
  private static void addReserves(
      Supply.RowBuilder rows,
      List<Verdict.Reserve> reserves,
      WorkloadIndex index,
      Unlisted unlisted) {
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
    Cluster cluster = reserves.get(0).cluster();
    for (List<Verdict.Reserve> kept : combinations) {
      List<Item> outsiders =
          index.outside(
              kept.stream().map(Verdict.Reserve::owners).filter(Objects::nonNull).toList());
      Resources named =
          kept.stream().map(Verdict.Reserve::amounts).reduce(Resources.NONE, Resources::plus);
      rows.addLimit(
          kept.get(kept.size() - 1).reason(),
          cluster,
          named,
          outsiders,
          name -> {
            long room = rows.room(cluster, name);
            for (Verdict.Reserve each : kept) {
              long taken =
                  each.owners() == null
                      ? 0
                      : rows.used(index.in(each.owners()), cluster, name)
                          + unlisted.units(each, name);
              room =
                  Amounts.plus(
                      room, -Math.max(0, each.amounts().quantity(name).units(name) - taken));
            }
            return room;
          });
    }
  }

  @Override
  @Nullable Layout admit(Ledger ledger, Item item, Layout layout) {
    return ledger.overdrawnLimit(item, layout) < 0 ? layout : null;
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
}
