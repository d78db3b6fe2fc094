package dev.berth.engine.constraint;

import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.CostLimit;
import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.GroupOccupancy;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.MemberDomains;
import dev.berth.engine.problem.NodeAssignment;
import dev.berth.engine.problem.NodeLedger;
import dev.berth.engine.problem.PodShape;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Supply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What the bindings outside a round leave to those in it, as the facts that constraints read. */
public final class ResidualCapacity {
  /** Which verdict sets an account's size. */
  enum Kind {
    CAPACITY,
    RETAINED,
    NODE,
    LIMIT,
    COST
  }

  /** An amount that the round's bindings share. Each exists once, so it compares by identity. */
  static final class Account {
    final Kind kind;
    long room;

    Account(Kind kind, long room) {
      this.kind = kind;
      this.room = room;
    }
  }

  /**
   * What a layout takes of an account. {@code counted} is 0 for a workload that capacity does not
   * bind.
   */
  record Charge(Account account, long counted) {}

  /** A group's members outside the round. */
  record Peers(Group group, GroupOccupancy outside) {}

  /** Where one of the round's bindings puts a member of a group. */
  record Attendance(Peers peers, MemberDomains presence) {}

  private final Problem problem;
  private final Supply supply;
  private final Layout[] outside;

  /**
   * The round's bindings that start on what they run. That is taken off the accounts' room, and
   * only a change is charged, since Timefold would hold tuples for each of them otherwise.
   */
  private final BitSet unmoved = new BitSet();

  private final Account[] accounts;
  private final long[][] nodeRoom;
  private final Map<Long, Account> nodeAccounts = new HashMap<>();
  private final Map<Group, Peers> peers = new HashMap<>();
  private final Map<Class<?>, Object> derived = new HashMap<>();

  /** Stands in for the nodes of the units that a layout gives none. */
  private final Account noNode = new Account(Kind.NODE, 0);

  public ResidualCapacity(Ledger ledger, List<Item> items) {
    problem = ledger.problem();
    supply = problem.supply();
    List<Layout> layouts = items.stream().map(ledger::lift).toList();
    accounts = new Account[supply.rows()];
    Arrays.setAll(
        accounts,
        row ->
            new Account(
                row >= supply.capacityRows()
                    ? supply.holdsMoney(row) ? Kind.COST : Kind.LIMIT
                    : supply.retainReason(row) == null ? Kind.CAPACITY : Kind.RETAINED,
                ledger.left(row)));
    nodeRoom = new long[ledger.problem().clusterIndex().size()][];
    Arrays.setAll(
        nodeRoom,
        cluster -> {
          NodeLedger nodes = ledger.nodes(cluster);
          return nodes == null ? new long[0] : nodes.snapshot();
        });
    outside =
        problem.items().stream()
            .map(item -> ledger.lifted(item) ? Layout.NOWHERE : ledger.layout(item))
            .toArray(Layout[]::new);
    for (int i = 0; i < items.size(); i++) {
      Item item = items.get(i);
      ledger.land(item, layouts.get(i));
      if (layouts.get(i).size() > 0 && layouts.get(i).equals(item.current())) {
        unmoved.set(item.index());
        chargesInFull(item, item.current()).forEach(each -> each.account.room -= each.counted);
      }
    }
  }

  List<Charge> charges(Item item, Layout layout) {
    if (!unmoved.get(item.index())) {
      return chargesInFull(item, layout);
    }
    if (layout.equals(item.current())) {
      return List.of();
    }
    List<Charge> charges = chargesInFull(item, layout);
    chargesInFull(item, item.current())
        .forEach(each -> charges.add(new Charge(each.account, -each.counted)));
    return charges;
  }

  private List<Charge> chargesInFull(Item item, Layout layout) {
    List<Charge> charges = new ArrayList<>();
    for (int k = 0; k < item.resources().size() && layout.size() > 0; k++) {
      int resource = item.resources().get(k);
      for (int i = 0; i < layout.size(); i++) {
        int cluster = layout.clusters()[i];
        long amount =
            Amounts.times(
                item.demandOn(cluster).amountOf(resource),
                item.unitsBooked(cluster, layout.units()[i]));
        Account account = accounts[supply.row(cluster, resource)];
        charges.add(
            new Charge(
                account,
                item.profile().waived() || account.room == Amounts.UNLIMITED
                    ? 0
                    : supply.charged(item, cluster, resource, amount)));
      }
      for (Limit limit : item.limits().touching(layout)) {
        if (limit.row(resource) >= 0) {
          long amount =
              Amounts.times(
                  limit.demandOf(item).amountOf(resource), limit.unitsBooked(item, layout));
          charges.add(new Charge(accounts[limit.row(resource)], amount));
        }
      }
    }
    for (CostLimit limit : item.costLimits()) {
      charges.add(new Charge(accounts[limit.row()], limit.amountOf(item, layout)));
    }
    for (NodeAssignment seat : layout.seats()) {
      PodShape shape = item.demandOn(seat.cluster()).parts()[seat.part()];
      for (int k = 0; k < shape.resources().length; k++) {
        int at = seat.node() * supply.resources().size() + shape.resources()[k];
        Account account =
            nodeAccounts.computeIfAbsent(
                (long) seat.cluster() << 32 | at,
                key -> new Account(Kind.NODE, nodeRoom[seat.cluster()][at]));
        charges.add(new Charge(account, Amounts.times(shape.amounts()[k], seat.count())));
      }
    }
    long unseated = unseated(item, layout);
    if (unseated > 0) {
      charges.add(new Charge(noNode, unseated));
    }
    return charges;
  }

  /** The units that it adds on clusters whose nodes are known, and on which it names no node. */
  private long unseated(Item item, Layout layout) {
    long units = 0;
    for (int i = 0; i < layout.size() && layout.placed() && !item.profile().waived(); i++) {
      int cluster = layout.clusters()[i];
      if (supply.pool(cluster) != null
          && item.demandOn(cluster).parts().length > 0
          && layout.seats().stream().noneMatch(seat -> seat.cluster() == cluster)) {
        units +=
            Math.max(
                0,
                item.unitsRun(cluster, layout.units()[i])
                    - item.unitsRun(cluster, item.current().unitsOn(cluster)));
      }
    }
    return units;
  }

  Problem problem() {
    return problem;
  }

  /** The layout of a binding outside the round; nowhere for one in it. */
  Layout outside(Item item) {
    return outside[item.index()];
  }

  /** What a constraint works out once for the round. */
  <T> T derived(Class<T> type, Function<Problem, T> derive) {
    return type.cast(derived.computeIfAbsent(type, first -> derive.apply(problem)));
  }

  Peers peers(Group group) {
    return peers.computeIfAbsent(
        group,
        first -> {
          GroupOccupancy occupancy = new GroupOccupancy(group);
          group.members().forEach(member -> occupancy.count(member, outside(member), true));
          return new Peers(group, occupancy);
        });
  }

  List<Attendance> attendance(Item item, Layout layout) {
    List<Attendance> attendance = new ArrayList<>(item.groups().size());
    for (Group group : item.groups()) {
      MemberDomains presence = group.presence(item, layout);
      if (presence != null) {
        attendance.add(new Attendance(peers(group), presence));
      }
    }
    return attendance;
  }

  /** The friction that these members add to their group: with the others, and among themselves. */
  static long friction(Peers peers, List<Attendance> members) {
    GroupOccupancy occupancy = peers.outside.copy();
    long sum = 0;
    for (Attendance member : members) {
      sum += occupancy.friction(member.presence);
      occupancy.add(member.presence);
    }
    return sum;
  }
}
