package dev.berth.engine.problem;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The limits that bind an item, indexed by cluster: a reservation on every cluster is as many
 * limits, of which a layout meets few. Items that are bound alike share one set.
 */
public final class LimitSet {
  static final LimitSet NONE = new LimitSet(List.of(), 0);

  private final List<Limit> all;
  private final Limit[] wide;
  private final Limit[][] byCluster;
  private final int hash;
  private final LimitSet regional;

  LimitSet(List<Limit> all, int clusters) {
    this.all = List.copyOf(all);
    wide = all.stream().filter(Limit::wide).toArray(Limit[]::new);
    byCluster = new Limit[all.stream().allMatch(Limit::everywhere) ? 0 : clusters][];
    List<List<Limit>> covering = new ArrayList<>();
    Arrays.stream(byCluster).forEach(unset -> covering.add(new ArrayList<>(2)));
    for (int l = 0; l < all.size() && byCluster.length > 0; l++) {
      Limit limit = all.get(l);
      limit.clusters().forEach(cluster -> covering.get(cluster).add(limit));
    }
    Arrays.setAll(byCluster, cluster -> covering.get(cluster).toArray(Limit[]::new));
    hash = all.hashCode();
    regional =
        all.stream().noneMatch(Limit::everywhere)
            ? this
            : new LimitSet(all.stream().filter(limit -> !limit.everywhere()).toList(), clusters);
  }

  public List<Limit> all() {
    return all;
  }

  /** Those that clusters share. Any other is just a part of its one cluster's room. */
  public Limit[] wide() {
    return wide;
  }

  public Limit[] on(int cluster) {
    return byCluster.length == 0 ? wide : byCluster[cluster];
  }

  /** At least those that the layout counts against, each once. */
  public Limit[] touching(Layout layout) {
    if (layout.size() == 1) {
      return on(layout.clusters()[0]);
    }
    if (wide.length == all.size()) {
      return wide;
    }
    List<Limit> touched = new ArrayList<>(Arrays.asList(wide));
    for (int cluster : layout.clusters()) {
      for (Limit limit : byCluster[cluster]) {
        if (!limit.wide()) {
          touched.add(limit);
        }
      }
    }
    return touched.toArray(Limit[]::new);
  }

  /** Those that leave some cluster out. */
  public LimitSet regional() {
    return regional;
  }

  LimitSet only(Predicate<Limit> kept) {
    return new LimitSet(all.stream().filter(kept).toList(), byCluster.length);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LimitSet that && hash == that.hash && all.equals(that.all);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
