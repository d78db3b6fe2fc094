package dev.berth.engine.search;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Lists every layout that an item could have in any valid plan, where those are few. */
final class AllLayouts {
  /** Of layouts, whole or not. That is enough for six replicas on seven clusters. */
  static final int MOST = 2_000;

  private final Item item;
  private final List<Layout> found = new ArrayList<>();
  private int steps;

  private AllLayouts(Item item) {
    this.item = item;
  }

  /**
   * The first is what the item runs. Empty if there are too many.
   *
   * @param empty a ledger from which every movable item is lifted
   */
  static Optional<List<Layout>> of(Item item, Ledger empty) {
    int terms = item.profile().terms().size();
    // What a settled duplicate lacks is defined under its present term alone.
    if (item.role() == Item.Role.GROWING && terms > 1) {
      return Optional.empty();
    }
    AllLayouts all = new AllLayouts(item);
    for (int term = 0; term < terms; term++) {
      int[] clusters = item.eligible(term);
      long[] room = Arrays.stream(clusters).mapToLong(at -> empty.roomAtBest(item, at)).toArray();
      int[] units = new int[clusters.length];
      Arrays.fill(units, -1);
      all.new Term(term, clusters, room, units).extend(0, 0, 0);
    }
    if (all.steps > MOST) {
      return Optional.empty();
    }
    // Peers may close any cluster, and a breach never grows by that.
    all.found.removeIf(layout -> !item.allows(layout, cluster -> !item.inHardGroup()));
    all.found.add(0, item.current());
    return Optional.of(all.found);
  }

  /** A layout in the making. A cluster that it does not have has negative units. */
  private final class Term {
    private final int term;
    private final int[] clusters;
    private final long[] room;
    private final int[] units;

    Term(int term, int[] clusters, long[] room, int[] units) {
      this.term = term;
      this.clusters = clusters;
      this.room = room;
      this.units = units;
    }

    /** Adds the layout so far, and all that have more clusters from {@code first} on. */
    void extend(int first, int size, int total) {
      steps += 1 + clusters.length / 16;
      if (!item.divided() || total >= item.minUnits()) {
        found.add(Layout.of(clusters, units, term));
      }
      // A layout with no replica is held to no spread.
      int most = item.workload().needs().scaledToZero() ? clusters.length : item.maxClusters();
      int fewest =
          !item.divided()
              ? item.units()
              : size + 1 < most ? 1 : Math.max(1, item.minUnits() - total);
      int wanted = item.divided() ? item.units() - total : item.units();
      for (int at = first; at < clusters.length && size < most; at++) {
        for (long count = fewest; count <= Math.min(wanted, room[at]) && steps <= MOST; count++) {
          units[at] = (int) count;
          extend(at + 1, size + 1, total + units[at]);
        }
        units[at] = -1;
      }
    }
  }
}
