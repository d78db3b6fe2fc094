package dev.berth.engine.problem;

import java.util.Arrays;
import java.util.function.Supplier;

/**
 * Counts of where the members of joined groups are, for a constraint that leaving can break too. A
 * lifted member counts where it last was, so each landing is judged as one whole move, and any run
 * of admitted landings leaves the plan valid.
 */
public abstract class GroupCounts {
  private final Layout[] counted;

  /** What the plan breaks beyond what was broken before it. */
  long breach;

  GroupCounts(int items) {
    counted = new Layout[items];
    Arrays.fill(counted, Layout.NOWHERE);
  }

  GroupCounts(GroupCounts original) {
    counted = original.counted.clone();
    breach = original.breach;
  }

  public abstract GroupCounts copy();

  public abstract boolean binds(Item item);

  /** Counts one of a member's copies in, or with a sign of -1 out. */
  abstract void count(Item item, int cluster, int sign);

  /** How far the rule's verdicts on the item's groups are from holding, whoever is to blame. */
  public abstract long unmet(Item item, UnenforcedRule rule);

  /** The part of that which is reported on the item. */
  public long unmetBy(Item item, UnenforcedRule rule) {
    return unmet(item, rule);
  }

  public final long breach() {
    return breach;
  }

  final Layout counted(Item item) {
    return counted[item.index()];
  }

  /** Counts the item under this layout in place of its last. */
  public final void move(Item item, Layout layout) {
    Layout last = counted[item.index()];
    if (binds(item) && !Arrays.equals(last.clusters(), layout.clusters())) {
      replace(item, last, layout);
      counted[item.index()] = layout;
    }
  }

  void replace(Item item, Layout last, Layout next) {
    // Arrivals first, so that a move within a domain does not empty it on the way.
    for (int cluster : next.clusters()) {
      count(item, cluster, 1);
    }
    for (int cluster : last.clusters()) {
      count(item, cluster, -1);
    }
  }

  /** Whether that move would break no more than is broken now. */
  public final boolean allows(Item item, Layout layout) {
    if (!binds(item)) {
      return true;
    }
    Layout last = counted[item.index()];
    long before = breach;
    move(item, layout);
    boolean allowed = breach <= before;
    move(item, last);
    return allowed;
  }

  /** What the question finds while the item is counted under the layout. */
  public final <T> T supposing(Item item, Layout layout, Supplier<T> question) {
    Layout last = counted[item.index()];
    move(item, layout);
    T answer = question.get();
    move(item, last);
    return answer;
  }

  /** Whether no layout of the item may have the cluster, while the others stay. */
  public boolean closes(Item item, int cluster) {
    return item.maxClusters() == 1 && !allowsAlone(item, cluster);
  }

  final boolean allowsAlone(Item item, int cluster) {
    return !binds(item) || allows(item, Layout.single(cluster, 1, Layout.UNPLACED));
  }
}
