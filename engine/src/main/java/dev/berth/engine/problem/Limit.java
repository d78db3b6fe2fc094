package dev.berth.engine.problem;

import dev.berth.engine.verdict.Reason;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** A cap over some workloads and clusters. It has one ledger row for each resource that it caps. */
public final class Limit {
  private final Reason reason;
  private final BitSet clusters;
  private final boolean everywhere;
  private final boolean wide;
  private final boolean reserves;
  private final int[] rows;

  /** The one cluster that it covers, or -1. Only such a limit counts overrides. */
  private final int sole;

  Limit(Reason reason, BitSet clusters, boolean everywhere, boolean reserves, int[] rows) {
    this.reserves = reserves;
    this.everywhere = everywhere;
    this.reason = reason;
    this.clusters = clusters;
    this.rows = rows;
    sole = clusters.cardinality() == 1 ? clusters.nextSetBit(0) : -1;
    wide = everywhere || clusters.cardinality() > 1;
  }

  public Reason reason() {
    return reason;
  }

  public boolean covers(int cluster) {
    return everywhere || clusters.get(cluster);
  }

  public boolean everywhere() {
    return everywhere;
  }

  /** Whether it keeps room back, and is no cap on use. */
  public boolean reserves() {
    return reserves;
  }

  /** The resource's row, or -1 if it is not capped. */
  public int row(int resource) {
    return rows[resource];
  }

  /** How many of the layout's units count against it. */
  public long unitsOf(Layout layout) {
    long units = 0;
    for (int i = 0; i < layout.size(); i++) {
      units += covers(layout.clusters()[i]) ? layout.units()[i] : 0;
    }
    return units;
  }

  /** One of the item's units, as it counts them. */
  public Demand demandOf(Item item) {
    return sole < 0 ? item.demand() : item.demandOn(sole);
  }

  /** How many units of {@link #demandOf} count against it when that many are assigned. */
  public long unitsRun(Item item, long assigned) {
    return sole < 0 ? assigned : item.unitsRun(sole, (int) assigned);
  }

  /** How many units of {@link #demandOf} count against it under the layout. */
  public long unitsBooked(Item item, Layout layout) {
    return sole >= 0 && layout.has(sole)
        ? item.unitsBooked(sole, layout.unitsOn(sole))
        : unitsOf(layout);
  }

  /** What that many of the item's units count against its cap on the resource. */
  public long amountOf(Item item, int resource, long assigned) {
    return Amounts.times(demandOf(item).amountOf(resource), unitsRun(item, assigned));
  }

  long assignable(Item item, long room) {
    return sole < 0 ? room : item.assignable(sole, room);
  }

  boolean wide() {
    return wide;
  }

  IntStream clusters() {
    return clusters.stream();
  }

  boolean concerns(List<Integer> resources) {
    for (int resource : resources) {
      if (rows[resource] >= 0) {
        return true;
      }
    }
    return false;
  }
}
