package dev.berth.engine.problem;

import dev.berth.engine.verdict.Reason;
import java.util.BitSet;
import java.util.stream.IntStream;

/** A cap over some workloads and clusters. It has one ledger row for each resource that it caps. */
public final class Limit {
  private final Reason reason;
  private final BitSet clusters;
  private final boolean everywhere;
  private final boolean wide;
  private final int[] rows;

  Limit(Reason reason, BitSet clusters, boolean everywhere, int[] rows) {
    this.everywhere = everywhere;
    this.reason = reason;
    this.clusters = clusters;
    this.rows = rows;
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

  boolean wide() {
    return wide;
  }

  IntStream clusters() {
    return clusters.stream();
  }

  boolean concerns(Demand demand) {
    for (int resource : demand.resources()) {
      if (rows[resource] >= 0) {
        return true;
      }
    }
    return false;
  }
}
