package dev.berth.engine.problem;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Further rows for the nodes of small clusters, so that a search can choose pods' nodes too. */
public final class NodeRows {
  private static final int MOST_NODES = 8;
  private static final int MOST_SEATINGS = 64;

  private final Supply supply;
  private final int width;

  /** By cluster, its first row; -1 if its nodes are many, or only modelled. */
  private final int[] firstRows;

  private final long[] room;

  /** The rows are numbered from 0. */
  public NodeRows(Problem problem) {
    supply = problem.supply();
    width = supply.resources().size();
    firstRows = new int[problem.clusterIndex().size()];
    LongStream.Builder free = LongStream.builder();
    for (int cluster = 0, rows = 0; cluster < firstRows.length; cluster++) {
      NodePool pool = supply.pool(cluster);
      firstRows[cluster] = -1;
      if (pool != null && !pool.modelled() && pool.size() <= MOST_NODES) {
        firstRows[cluster] = rows;
        LongStream.of(pool.copyOfFree()).forEach(free);
        rows += (pool.size() + 1) * width;
      }
    }
    room = free.build().toArray();
  }

  public long[] room() {
    return room;
  }

  /** What the layout's seats take. */
  public void forEach(Item item, Layout layout, LayoutRows.Visitor visitor) {
    for (NodeAssignment seat : layout.seats()) {
      PodShape shape = item.demandOn(seat.cluster()).parts()[seat.part()];
      for (int k = 0; k < shape.resources().length; k++) {
        visitor.visit(
            firstRows[seat.cluster()] + seat.node() * width + shape.resources()[k],
            Amounts.times(shape.amounts()[k], seat.count()));
      }
    }
  }

  /** The layout with each way to seat its pods; or as it is, where those cannot all be listed. */
  public List<Layout> seatings(Item item, Layout layout) {
    List<List<NodeAssignment>> ways = List.of(List.of());
    for (int i = 0; layout.placed() && !item.profile().waived() && i < layout.size(); i++) {
      int cluster = layout.clusters()[i];
      int added = item.unitsRun(cluster, layout.units()[i]) - item.unitsSeated(cluster);
      Demand demand = item.demandOn(cluster);
      for (int part = 0;
          added > 0 && supply.pool(cluster) != null && part < demand.parts().length;
          part++) {
        long pods = (long) added * demand.partCounts()[part];
        if (firstRows[cluster] < 0 || pods > MOST_SEATINGS) {
          return List.of(layout);
        }
        List<List<NodeAssignment>> longer = new ArrayList<>();
        for (List<NodeAssignment> way : ways) {
          extend(
              way, new NodeAssignment(cluster, 0, part, (int) pods), demand.parts()[part], longer);
        }
        if (longer.size() > MOST_SEATINGS) {
          return List.of(layout);
        }
        ways = longer;
      }
    }
    return ways.stream().map(layout::seated).toList();
  }

  /** Adds the ways to go on with the {@code rest} of the pods, from its node on. */
  private void extend(
      List<NodeAssignment> way,
      NodeAssignment rest,
      PodShape shape,
      List<List<NodeAssignment>> found) {
    int cluster = rest.cluster();
    int node = rest.node();
    if (rest.count() == 0) {
      found.add(way);
      return;
    }
    long later = 0;
    for (int next = node + 1; next <= pool(cluster).size(); next++) {
      later += fit(shape, cluster, next);
    }
    for (int count = (int) Math.min(rest.count(), fit(shape, cluster, node));
        count >= Math.max(0, rest.count() - later) && found.size() <= MOST_SEATINGS;
        count--) {
      NodeAssignment seat = new NodeAssignment(cluster, node, rest.part(), count);
      extend(
          count == 0 ? way : Stream.concat(way.stream(), Stream.of(seat)).toList(),
          new NodeAssignment(cluster, node + 1, rest.part(), rest.count() - count),
          shape,
          found);
    }
  }

  private long fit(PodShape shape, int cluster, int node) {
    NodePool pool = pool(cluster);
    int offset = firstRows[cluster] + node * width;
    if (node == pool.size()) {
      return pool.canGrow() ? shape.shared().fit(room, offset) : 0;
    }
    return pool.acceptedKinds(shape)[pool.kindOf(node)] ? shape.fit(room, offset) : 0;
  }

  private NodePool pool(int cluster) {
    return Objects.requireNonNull(supply.pool(cluster));
  }
}
