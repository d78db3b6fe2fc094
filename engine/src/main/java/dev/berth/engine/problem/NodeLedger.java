package dev.berth.engine.problem;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is left on one cluster's nodes. The number of pods of a shape that still fit is kept up from
 * a journal of changes, so asking does not cost a pass over the nodes.
 */
public final class NodeLedger {
  private static final int JOURNAL = 512;
  private static final int LARGEST = 16;

  /** Shapes that differ by a multiple of this share a place, so many shapes cost no memory. */
  private static final int TALLIES = 1024;

  /** What is known about one pod shape, as of a journal position. */
  private static final class Tally {
    final int shape;
    final boolean[] accepted;
    final long ceiling;
    long fits;

    /** Whether counting stopped early, so that more than {@code fits} may fit. */
    boolean partial;

    long seen = -JOURNAL - 1L;
    int firstFit;

    Tally(int shape, boolean[] accepted, long ceiling) {
      this.shape = shape;
      this.ceiling = ceiling;
      this.accepted = accepted;
    }
  }

  private final int cluster;
  private final NodePool pool;
  private final int width;
  private final long[] free;
  private final @Nullable Tally[] tallies = new Tally[TALLIES];
  private final FitCounter counter;
  private final int[] changedNode = new int[JOURNAL];
  private final long[] before;
  private final long[] after;
  private long changes;

  NodeLedger(int cluster, NodePool pool) {
    this.cluster = cluster;
    this.pool = pool;
    width = pool.resources();
    free = pool.copyOfFree();
    counter = new FitCounter(pool, free);
    before = new long[JOURNAL * width];
    after = new long[JOURNAL * width];
  }

  public NodePool pool() {
    return pool;
  }

  /** What each node has left, by node and then resource. */
  public long[] snapshot() {
    return free.clone();
  }

  /** How much of the resource the pods on nodes that are yet to be added take. */
  public long grown(int resource) {
    return pool.headroom(resource) - free[pool.size() * width + resource];
  }

  /**
   * How many more pods of the shape fit the real nodes, or a lower number that is still {@code
   * enough}, which is much quicker to find.
   */
  public long fits(PodShape shape, long enough) {
    Tally tally = tally(shape, enough);
    return Math.min(tally.fits, tally.ceiling);
  }

  /**
   * Whether the few largest nodes hold that many pods. They fill last, so it spares most counts.
   */
  public boolean largestHold(PodShape shape, long pods) {
    boolean[] accepted = pool.acceptedKinds(shape);
    long wanted = pods;
    for (int node = pool.size() - 1;
        wanted > 0 && node >= Math.max(0, pool.size() - LARGEST);
        node--) {
      wanted -= accepted[pool.kindOf(node)] ? fit(shape, node) : 0;
    }
    return wanted <= 0;
  }

  /** How many more pods Karmada would find room for in the minimums of the resource models. */
  public long fitsFloors(PodShape shape) {
    Tally tally = tally(shape, Amounts.UNLIMITED);
    long left = tally.fits;
    if (shape.insistent() && pool.models().open()) {
      left -= fit(shape, pool.size() - 1);
    }
    long taken = pool.models().fitEstimates(shape) - left;
    return Math.max(0, pool.models().fitFloors(shape) - taken);
  }

  /** How many more units fit. For a set of components the answer is 0 or 1. */
  long room(Demand demand, boolean mayGrow, long enough) {
    if (demand.parts().length == 1 && demand.partCounts()[0] == 1) {
      PodShape shape = demand.parts()[0];
      return fits(shape, enough) + (mayGrow && pool.canGrow() ? fit(shape, pool.size()) : 0);
    }
    return seat(demand, 1, mayGrow, new ArrayList<>()) ? 1 : 0;
  }

  /**
   * How many sets fit one after another, each component in turn on the first nodes, up to a limit.
   *
   * @param onFloors whether a modelled node has only its grade's minimum
   */
  public long sets(Demand demand, long limit, boolean onFloors) {
    long[] left = free.clone();
    List<long[]> floors = onFloors ? pool.models().floors() : List.of();
    long[] initial = pool.copyOfFree();
    for (int at = 0; at < pool.size() * width; at++) {
      int node = at / width;
      if (pool.collective(node)) {
        left[at] = 0;
      } else if (onFloors) {
        left[at] =
            Math.max(0, floors.get(pool.original(node))[at % width] - (initial[at] - free[at]));
      }
    }
    int[] cursors = new int[demand.parts().length];
    for (long sets = 0; sets < limit; sets++) {
      for (int part = 0; part < cursors.length; part++) {
        PodShape shape = demand.parts()[part];
        for (long wanted = demand.partCounts()[part]; wanted > 0; ) {
          if (cursors[part] == pool.size()) {
            return sets;
          }
          long taken = Math.min(wanted, shape.shared().fit(left, cursors[part] * width));
          take(left, cursors[part], shape, taken);
          wanted -= taken;
          cursors[part] += wanted > 0 ? 1 : 0;
        }
      }
    }
    return limit;
  }

  /** Adds seats for that many units to the list if they all fit. Nothing is booked. */
  boolean seat(Demand demand, int units, boolean mayGrow, List<NodeAssignment> seats) {
    Tally[] known = new Tally[demand.parts().length];
    long enough = known.length == 1 ? (long) units * demand.partCounts()[0] : Amounts.UNLIMITED;
    Arrays.setAll(known, part -> tally(demand.parts()[part], enough));
    // The part with the fewest places to go chooses first.
    Integer[] order = new Integer[known.length];
    Arrays.setAll(order, part -> part);
    Arrays.sort(order, Comparator.comparingLong(part -> known[part].fits));
    int first = seats.size();
    boolean all = true;
    for (int i = 0; all && i < order.length; i++) {
      int part = order[i];
      all =
          seatPart(
              demand, part, (long) units * demand.partCounts()[part], known[part], mayGrow, seats);
    }
    List<NodeAssignment> made = seats.subList(first, seats.size());
    made.forEach(seat -> take(free, seat.node(), demand.parts()[seat.part()], -seat.count()));
    if (!all) {
      made.clear();
    }
    return all;
  }

  private boolean seatPart(
      Demand demand,
      int part,
      long count,
      Tally tally,
      boolean mayGrow,
      List<NodeAssignment> seats) {
    PodShape shape = demand.parts()[part];
    boolean grows = mayGrow && pool.canGrow();
    if (Math.min(tally.fits, tally.ceiling) < count && !grows) {
      return false;
    }
    long wanted = count;
    for (int node = tally.firstFit; wanted > 0 && node < pool.size() + (grows ? 1 : 0); node++) {
      if (node == pool.size() || tally.accepted[pool.kindOf(node)]) {
        long allowed = node == pool.size() ? wanted : tally.ceiling - (count - wanted);
        int taken = (int) Math.min(Math.min(wanted, allowed), fit(shape, node));
        if (taken > 0) {
          take(free, node, shape, taken);
          seats.add(new NodeAssignment(cluster, node, part, taken));
          wanted -= taken;
        }
      }
    }
    return wanted == 0;
  }

  /** Whether those of the seats that are on this cluster are all free. */
  boolean holds(Demand demand, List<NodeAssignment> seats) {
    boolean all = true;
    for (NodeAssignment seat : seats) {
      if (seat.cluster() == cluster) {
        all &= fit(demand.parts()[seat.part()], seat.node()) >= seat.count();
        take(free, seat.node(), demand.parts()[seat.part()], seat.count());
      }
    }
    for (NodeAssignment seat : seats) {
      if (seat.cluster() == cluster) {
        take(free, seat.node(), demand.parts()[seat.part()], -seat.count());
      }
    }
    return all;
  }

  /** Books pods on a node or, with a negative count, frees them. */
  void book(int node, PodShape shape, int count) {
    int slot = (int) (changes++ % JOURNAL);
    changedNode[slot] = node;
    counter.changed(node);
    System.arraycopy(free, node * width, before, slot * width, width);
    take(free, node, shape, count);
    System.arraycopy(free, node * width, after, slot * width, width);
  }

  private void take(long[] from, int node, PodShape shape, long count) {
    for (int k = 0; k < shape.resources().length; k++) {
      int at = node * width + shape.resources()[k];
      if (from[at] != Amounts.UNLIMITED) {
        from[at] -= shape.amounts()[k] * count;
      }
    }
  }

  private Tally tally(PodShape shape, long enough) {
    Tally tally = tallies[shape.id() % TALLIES];
    if (tally == null || tally.shape != shape.id()) {
      tally = new Tally(shape.id(), pool.acceptedKinds(shape), pool.models().ceiling(shape));
      tallies[shape.id() % TALLIES] = tally;
    }
    boolean stale = changes - tally.seen > Math.min(JOURNAL, pool.size());
    for (long change = tally.seen; !stale && change < changes; change++) {
      int slot = (int) (change % JOURNAL);
      int node = changedNode[slot];
      if (node < pool.size() && tally.accepted[pool.kindOf(node)]) {
        long gained =
            fit(shape, node, after, slot * width) - fit(shape, node, before, slot * width);
        tally.fits += gained;
        tally.firstFit = gained > 0 ? Math.min(tally.firstFit, node) : tally.firstFit;
      }
    }
    if (stale || (tally.partial && tally.fits < enough)) {
      tally.fits = counter.count(shape, tally.accepted, enough);
      tally.partial = tally.fits >= enough;
      tally.firstFit = counter.firstFit();
      tally.fits += shape.insistent() && pool.models().open() ? fit(shape, pool.size() - 1) : 0;
    }
    tally.seen = changes;
    while (tally.firstFit < pool.size()
        && (!tally.accepted[pool.kindOf(tally.firstFit)] || fit(shape, tally.firstFit) == 0)) {
      tally.firstFit++;
    }
    return tally;
  }

  private long fit(PodShape shape, int node, long[] offers, int offset) {
    return (pool.collective(node) ? shape.shared() : shape).fit(offers, offset);
  }

  private long fit(PodShape shape, int node) {
    return fit(shape, node, free, node * width);
  }
}
