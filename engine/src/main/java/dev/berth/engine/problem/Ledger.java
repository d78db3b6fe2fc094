package dev.berth.engine.problem;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A plan in the making: each item's layout, and what that leaves of every row, node and group. An
 * item is lifted before it is given another layout, and the questions here are about lifted items.
 */
public final class Ledger {
  private final Problem problem;
  private final Supply supply;
  private final int width;
  private final long[] left;
  private final long[] free;
  private final long[] withheld;
  private final @Nullable NodeLedger[] nodes;
  private final boolean hasNodes;
  private final @Nullable Layout[] layouts;
  private final int[] indexByRank;
  private final GroupLedger groups;
  private final PenaltyLedger penalties;
  private final int[] placed;

  /** Starts with every item where it runs now. */
  public Ledger(Problem problem) {
    this.problem = problem;
    supply = problem.supply();
    width = supply.resources().size();
    left = new long[supply.rows()];
    Arrays.setAll(left, supply::room);
    withheld = new long[supply.rows()];
    free = new long[supply.capacityRows()];
    Arrays.setAll(free, supply::free);
    nodes = new NodeLedger[problem.clusterIndex().size()];
    for (int cluster = 0; cluster < nodes.length; cluster++) {
      NodePool pool = supply.pool(cluster);
      nodes[cluster] = pool == null ? null : new NodeLedger(cluster, pool);
    }
    hasNodes = Arrays.stream(nodes).anyMatch(Objects::nonNull);
    layouts = problem.items().stream().map(Item::current).toArray(Layout[]::new);
    indexByRank = problem.movable().stream().mapToInt(Item::index).toArray();
    groups = new GroupLedger(problem, layouts);
    penalties = new PenaltyLedger(problem);
    placed = new int[problem.priorities().size()];
  }

  public Problem problem() {
    return problem;
  }

  public GroupLedger groups() {
    return groups;
  }

  public PenaltyLedger penalties() {
    return penalties;
  }

  public Layout layout(Item item) {
    return Objects.requireNonNull(layouts[item.index()], "the item is lifted");
  }

  public boolean lifted(Item item) {
    return layouts[item.index()] == null;
  }

  /** How many of each tier's open items are placed. The array is live: do not change it. */
  public int[] placed() {
    return placed;
  }

  /** What may still be added to a row. */
  public long left(int row) {
    return left[row];
  }

  /** What a lifted item may have of a cluster's resource: that, and what it has not freed there. */
  public long leftFor(Item item, int cluster, int resource) {
    return left[cluster * width + resource] + supply.retained(item, cluster, resource);
  }

  /** What the cluster would report as free. */
  public long free(int row) {
    return free[row];
  }

  public @Nullable NodeLedger nodes(int cluster) {
    return nodes[cluster];
  }

  /** Takes the item off the books, and gives the layout that it had. */
  public Layout lift(Item item) {
    Layout layout = layout(item);
    post(item, layout, -1);
    groups.leave(item, layout);
    penalties.lift(item);
    layouts[item.index()] = null;
    return layout;
  }

  /** Books a lifted item, whether or not it fits. */
  public void land(Item item, Layout layout) {
    post(item, layout, 1);
    groups.enter(item, layout);
    penalties.land(item, layout);
    layouts[item.index()] = layout;
  }

  /**
   * Lifts a booked item, and lands it on what {@code next} makes of its layout. False if that is
   * null, and then it keeps what it had.
   */
  public boolean rebook(Item item, Function<Layout, @Nullable Layout> next) {
    Layout before = lift(item);
    Layout after = next.apply(before);
    land(item, after == null ? before : after);
    return after != null;
  }

  /** Puts a booked item back on what it ran, unless that has been given away or a peer needs it. */
  public boolean withdraw(Item item) {
    return rebook(item, was -> admit(item, item.current()) == null ? null : item.current());
  }

  /** The layouts of the movable items, by rank. */
  public Layout[] snapshot() {
    Layout[] snapshot = new Layout[indexByRank.length];
    for (int rank = 0; rank < snapshot.length; rank++) {
      snapshot[rank] = Objects.requireNonNull(layouts[indexByRank[rank]], "an item is lifted");
    }
    return snapshot;
  }

  public void restore(Layout[] snapshot) {
    for (int rank = 0; rank < indexByRank.length; rank++) {
      if (!snapshot[rank].equals(layouts[indexByRank[rank]])) {
        Item item = problem.movable().get(rank);
        if (!lifted(item)) {
          lift(item);
        }
        land(item, snapshot[rank]);
      }
    }
  }

  /** Keeps back room that the item's units gave up but never had. A negative count returns it. */
  public void withhold(Item item, int cluster, int units) {
    for (int resource : item.resources()) {
      int row = cluster * width + resource;
      if (!item.profile().waived() && left[row] != Amounts.UNLIMITED) {
        left[row] -=
            Integer.signum(units)
                * Amounts.times(item.demandOn(cluster).amountOf(resource), Math.abs(units));
      }
    }
  }

  /** Keeps that much of an exceeded row from being used again, in place of what was before. */
  public void withhold(int row, long amount) {
    left[row] -= amount - withheld[row];
    withheld[row] = amount;
  }

  /** By how much a row that was {@linkplain Supply#exceeded exceeded} is over now. */
  public long exceeded(int row) {
    return supply.exceeded(row) - left[row] - withheld[row];
  }

  private void post(Item item, Layout layout, int sign) {
    boolean counted = !item.profile().waived();
    for (int i = 0; i < layout.size(); i++) {
      int[] resources = item.demandOn(layout.clusters()[i]).resources();
      long[] amounts = item.demandOn(layout.clusters()[i]).amounts();
      int units = item.unitsBooked(layout.clusters()[i], layout.units()[i]);
      for (int k = 0; k < resources.length; k++) {
        int row = layout.clusters()[i] * width + resources[k];
        long amount = Amounts.times(amounts[k], units);
        free[row] = Amounts.plus(free[row], -sign * amount);
        if (counted && left[row] != Amounts.UNLIMITED) {
          long charged = supply.charged(item, layout.clusters()[i], resources[k], amount);
          left[row] = Amounts.plus(left[row], -sign * charged);
        }
      }
    }
    for (Limit limit : item.limits().touching(layout)) {
      int[] resources = limit.demandOf(item).resources();
      long[] amounts = limit.demandOf(item).amounts();
      long units = limit.unitsBooked(item, layout);
      for (int k = 0; units > 0 && k < resources.length; k++) {
        int row = limit.row(resources[k]);
        if (row >= 0) {
          left[row] = Amounts.plus(left[row], -sign * Amounts.times(amounts[k], units));
        }
      }
    }
    for (int c = 0; c < item.costLimits().size(); c++) {
      CostLimit limit = item.costLimits().get(c);
      left[limit.row()] = Amounts.plus(left[limit.row()], -sign * limit.amountOf(item, layout));
    }
    for (int s = 0; s < layout.seats().size(); s++) {
      NodeAssignment seat = layout.seats().get(s);
      Objects.requireNonNull(nodes[seat.cluster()])
          .book(
              seat.node(), item.demandOn(seat.cluster()).parts()[seat.part()], sign * seat.count());
    }
    if (layout.placed() && item.role() == Item.Role.OPEN) {
      placed[item.tier()] += sign;
    }
  }

  /** How many of the item's units the cluster's totals have room for. */
  public long totalsRoom(Item item, int cluster, boolean mayGrow) {
    long room = Amounts.UNLIMITED;
    int[] resources = item.demandOn(cluster).resources();
    long[] amounts = item.demandOn(cluster).amounts();
    for (int k = 0; k < resources.length && !item.profile().waived(); k++) {
      int row = cluster * width + resources[k];
      if (left[row] != Amounts.UNLIMITED) {
        long usable = leftFor(item, cluster, resources[k]) - (mayGrow ? 0 : supply.headroom(row));
        if (usable < amounts[k]) {
          return item.assignable(cluster, 0);
        }
        room = Math.min(room, usable / amounts[k]);
      }
    }
    return item.assignable(cluster, room);
  }

  /**
   * Whether the cluster's totals have room for that many of the item's units. It is quick to ask.
   */
  public boolean totalsHold(Item item, int cluster, int units) {
    int[] resources = item.demandOn(cluster).resources();
    long[] amounts = item.demandOn(cluster).amounts();
    for (int k = 0; k < resources.length; k++) {
      if (Amounts.times(amounts[k], item.unitsRun(cluster, units))
          > leftFor(item, cluster, resources[k])) {
        return item.profile().waived() || item.unitsRun(cluster, units) == 0;
      }
    }
    return true;
  }

  /**
   * How many of the item's units the cluster's nodes have room for, those it runs there included.
   */
  public long nodeRoom(Item item, int cluster, boolean mayGrow) {
    return nodeRoom(item, cluster, spareSeats(item, cluster, mayGrow));
  }

  private long nodeRoom(Item item, int cluster, long spare) {
    return spare == Amounts.UNLIMITED
        ? spare
        : item.assignable(cluster, item.unitsSeated(cluster) + spare);
  }

  /** How many more of the item's units fit the free room of the cluster's nodes. */
  public long spareSeats(Item item, int cluster, boolean mayGrow) {
    return spareSeats(item, cluster, mayGrow, Amounts.UNLIMITED);
  }

  private long spareSeats(Item item, int cluster, boolean mayGrow, long enough) {
    NodeLedger book = nodes[cluster];
    return book == null || item.profile().waived()
        ? Amounts.UNLIMITED
        : book.room(item.demandOn(cluster), mayGrow, enough);
  }

  /** How many of the item's units the limit has room for. */
  public long allowance(Item item, Limit limit) {
    long room = Amounts.UNLIMITED;
    Demand demand = limit.demandOf(item);
    for (int k = 0; k < demand.resources().length; k++) {
      int row = limit.row(demand.resources()[k]);
      room = row < 0 ? room : Math.min(room, Math.max(0, left[row]) / demand.amounts()[k]);
    }
    return limit.assignable(item, room);
  }

  /** How many of the item's units fit the cluster by its totals and by each limit taken alone. */
  public long roomIgnoringNodes(Item item, int cluster, boolean mayGrow) {
    long room = totalsRoom(item, cluster, mayGrow);
    Limit[] limits = item.limits().on(cluster);
    for (int l = 0; room > 0 && l < limits.length; l++) {
      room = Math.min(room, allowance(item, limits[l]));
    }
    for (int c = 0; c < item.costLimits().size(); c++) {
      CostLimit limit = item.costLimits().get(c);
      room = Math.min(room, limit.affordable(item, cluster, left[limit.row()]));
    }
    return room;
  }

  /** How many of the item's units fit the cluster's real, unreserved room, whatever the caps. */
  public long uncappedRoom(Item item, int cluster) {
    long room = Math.min(totalsRoom(item, cluster, false), nodeRoom(item, cluster, false));
    for (Limit limit : item.limits().on(cluster)) {
      room = limit.reserves() ? Math.min(room, allowance(item, limit)) : room;
    }
    return room;
  }

  /** What is left of each of the item's cost limits. */
  public long[] costLimitsLeft(Item item) {
    long[] funds = new long[item.costLimits().size()];
    Arrays.setAll(funds, c -> left[item.costLimits().get(c).row()]);
    return funds;
  }

  /** How many of the item's units fit the cluster. */
  public long room(Item item, int cluster, boolean mayGrow) {
    long room = roomIgnoringNodes(item, cluster, mayGrow);
    return room == 0 || !hasNodes ? room : Math.min(room, nodeRoom(item, cluster, mayGrow));
  }

  /**
   * How many of the item's units the cluster may hold. Counting may stop at all of them. Packing
   * several pod shapes is a heuristic, whose failure would prove nothing.
   */
  public long roomAtBest(Item item, int cluster) {
    long room = roomIgnoringNodes(item, cluster, true);
    if (room == 0 || !hasNodes || item.demand().parts().length != 1) {
      return room;
    }
    long spare = spareSeats(item, cluster, true, item.unitsRun(cluster, item.units()));
    return Math.min(room, nodeRoom(item, cluster, spare));
  }

  /** The first row that the layout would overdraw, or -1. */
  public int overdrawnRow(Item item, Layout layout) {
    int row = overdrawnCapacity(item, layout);
    row = row >= 0 ? row : overdrawnLimit(item, layout);
    CostLimit cost = row >= 0 ? null : overspent(item, layout);
    return cost == null ? row : cost.row();
  }

  /** The first cost limit that the layout would overdraw. */
  public @Nullable CostLimit overspent(Item item, Layout layout) {
    for (int c = 0; c < item.costLimits().size(); c++) {
      CostLimit limit = item.costLimits().get(c);
      if (limit.amountOf(item, layout) > Math.max(0, left[limit.row()])) {
        return limit;
      }
    }
    return null;
  }

  public int overdrawnCapacity(Item item, Layout layout) {
    for (int i = 0; i < layout.size() && !item.profile().waived(); i++) {
      int[] resources = item.demandOn(layout.clusters()[i]).resources();
      long[] amounts = item.demandOn(layout.clusters()[i]).amounts();
      int units = item.unitsBooked(layout.clusters()[i], layout.units()[i]);
      for (int k = 0; units > 0 && k < resources.length; k++) {
        if (Amounts.times(amounts[k], units) > leftFor(item, layout.clusters()[i], resources[k])) {
          return layout.clusters()[i] * width + resources[k];
        }
      }
    }
    return -1;
  }

  public int overdrawnLimit(Item item, Layout layout) {
    for (Limit limit : item.limits().touching(layout)) {
      int[] resources = limit.demandOf(item).resources();
      long[] amounts = limit.demandOf(item).amounts();
      long units = limit.unitsBooked(item, layout);
      for (int k = 0; units > 0 && k < resources.length; k++) {
        int row = limit.row(resources[k]);
        if (row >= 0 && Amounts.times(amounts[k], units) > left[row]) {
          return row;
        }
      }
    }
    return -1;
  }

  /** The layout with nodes for the units that it adds, or null if they do not fit. */
  public @Nullable Layout seat(Item item, Layout layout) {
    if (!hasNodes || item.profile().waived()) {
      return layout;
    }
    List<NodeAssignment> seats = new ArrayList<>();
    for (int i = 0; i < layout.size(); i++) {
      int cluster = layout.clusters()[i];
      NodeLedger book = nodes[cluster];
      int added = item.unitsRun(cluster, layout.units()[i]) - item.unitsSeated(cluster);
      if (book != null
          && added > 0
          && !book.seat(item.demandOn(cluster), added, false, seats)
          && !(book.pool().canGrow() && book.seat(item.demandOn(cluster), added, true, seats))) {
        return null;
      }
    }
    return layout.seated(seats);
  }

  /** The layout, seated, if it keeps the constraints that it shares with others; else null. */
  public @Nullable Layout admit(Item item, Layout layout) {
    return problem.constraints().admit(this, item, layout);
  }

  /** Like {@link #admit}, for a layout that is not known to keep the item's own verdicts. */
  public @Nullable Layout validate(Item item, Layout layout) {
    return !layout.placed() || item.allows(layout, groups.openTo(item))
        ? admit(item, layout)
        : null;
  }

  /** Whether the very nodes that the layout names have room for it. */
  public boolean seatsAreFree(Item item, Layout layout) {
    for (int cluster : layout.clusters()) {
      NodeLedger book = nodes[cluster];
      if (book != null && !book.holds(item.demandOn(cluster), layout.seats())) {
        return false;
      }
    }
    return true;
  }
}
