package dev.berth.engine.constraint;

import dev.berth.engine.problem.Amounts;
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
import dev.berth.engine.problem.Supply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What the bindings outside a round leave to those in it, as the facts that constraints read. */
public final class ResidualCapacity {
  /** Which verdict sets an account's size. */
  enum Kind {
    CAPACITY,
    NODE,
    LIMIT
  }

  /** An amount that the round's bindings share. Each exists once, so it compares by identity. */
  public static final class Account {
    final Kind kind;
    public final long room;
    public final long headroom;
    public final double balance;
    public final double used;

    Account(Kind kind, long room, long headroom, double balance, double used) {
      this.kind = kind;
      this.room = room;
      this.headroom = headroom;
      this.balance = balance;
      this.used = used;
    }
  }

  /**
   * What a layout takes of an account. {@code counted} is 0 for a workload that capacity does not
   * bind.
   */
  public record Charge(Account account, long counted, long taken) {}

  /** A group's members outside the round. */
  public record Peers(Group group, GroupOccupancy outside) {}

  /** Where one of the round's bindings puts a member of a group. */
  public record Attendance(Peers peers, MemberDomains presence) {}

  private final Supply supply;
  private final Account[] accounts;
  private final long[][] nodeRoom;
  private final Map<Long, Account> nodeAccounts = new HashMap<>();
  private final Map<Group, Peers> peers = new HashMap<>();

  public ResidualCapacity(Ledger ledger, List<Item> items) {
    supply = ledger.problem().supply();
    List<Layout> layouts = items.stream().map(ledger::lift).toList();
    accounts = new Account[supply.rows()];
    Arrays.setAll(
        accounts,
        row ->
            row < supply.capacityRows()
                ? new Account(
                    Kind.CAPACITY,
                    ledger.left(row),
                    supply.headroom(row),
                    supply.balance(row),
                    (double) (supply.allocatable(row) - ledger.free(row)))
                : new Account(Kind.LIMIT, ledger.left(row), 0, 0, 0));
    nodeRoom = new long[ledger.problem().clusterIndex().size()][];
    Arrays.setAll(
        nodeRoom,
        cluster -> {
          NodeLedger nodes = ledger.nodes(cluster);
          return nodes == null ? new long[0] : nodes.snapshot();
        });
    items.forEach(
        item ->
            item.groups()
                .forEach(
                    group ->
                        peers.computeIfAbsent(
                            group, key -> new Peers(key, ledger.groups().occupancy(key).copy()))));
    for (int i = 0; i < items.size(); i++) {
      ledger.land(items.get(i), layouts.get(i));
    }
  }

  public List<Charge> charges(Item item, Layout layout) {
    List<Charge> charges = new ArrayList<>();
    for (int k = 0; k < item.resources().size() && layout.size() > 0; k++) {
      int resource = item.resources().get(k);
      for (int i = 0; i < layout.size(); i++) {
        long amount = item.amountOn(layout.clusters()[i], resource, layout.units()[i]);
        Account account = accounts[supply.row(layout.clusters()[i], resource)];
        charges.add(
            new Charge(
                account,
                item.profile().waived() || account.room == Amounts.UNLIMITED ? 0 : amount,
                amount));
      }
      for (Limit limit : item.limits().touching(layout)) {
        if (limit.row(resource) >= 0) {
          charges.add(
              new Charge(
                  accounts[limit.row(resource)],
                  limit.amountOf(item, resource, limit.unitsOf(layout)),
                  0));
        }
      }
    }
    for (NodeAssignment seat : layout.seats()) {
      PodShape shape = item.demandOn(seat.cluster()).parts()[seat.part()];
      for (int k = 0; k < shape.resources().length; k++) {
        int at = seat.node() * supply.resources().size() + shape.resources()[k];
        Account account =
            nodeAccounts.computeIfAbsent(
                (long) seat.cluster() << 32 | at,
                key -> new Account(Kind.NODE, nodeRoom[seat.cluster()][at], 0, 0, 0));
        charges.add(new Charge(account, Amounts.times(shape.amounts()[k], seat.count()), 0));
      }
    }
    return charges;
  }

  public List<Attendance> attendance(Item item, Layout layout) {
    List<Attendance> attendance = new ArrayList<>(item.groups().size());
    for (Group group : item.groups()) {
      MemberDomains presence = group.presence(item, layout);
      if (presence != null) {
        attendance.add(new Attendance(Objects.requireNonNull(peers.get(group)), presence));
      }
    }
    return attendance;
  }

  /** The friction that these members add to their group: with the others, and among themselves. */
  public static long friction(Peers peers, List<Attendance> members) {
    GroupOccupancy occupancy = peers.outside.copy();
    long sum = 0;
    for (Attendance member : members) {
      sum += occupancy.friction(member.presence);
      occupancy.add(member.presence);
    }
    return sum;
  }
}
