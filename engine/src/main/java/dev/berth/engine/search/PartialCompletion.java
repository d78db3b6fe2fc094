package dev.berth.engine.search;

import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.problem.Gang;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives partial bindings the room that is left, and the room that lower priorities were given. */
final class PartialCompletion {
  private static final int FEW_TIERS = 4;

  private final Ledger ledger;
  private final Problem problem;
  private final LayoutFinder finder;
  private final int effort;
  private final List<Item> elastic;

  PartialCompletion(Ledger ledger) {
    this.ledger = ledger;
    problem = ledger.problem();
    finder = new LayoutFinder(ledger);
    effort = OneAtATime.effortFor(problem);
    elastic = problem.movable().stream().filter(Completeness::elastic).toList();
  }

  /** Leaves no fan-out skipping a cluster with room, and nothing partial for a lower one's sake. */
  void finish() {
    do {
      extendFanOuts();
    } while (reclaim());
  }

  private void extendFanOuts() {
    for (boolean changed = true; changed; ) {
      changed = false;
      for (Item item : problem.movable()) {
        changed |= item.fanOut() && ledger.layout(item).placed() && widen(item) && item.hasPeers();
      }
    }
  }

  /** Takes back from lower priorities whatever a partial binding can use. True if it took any. */
  boolean reclaim() {
    boolean any = false;
    while (reclaimOnce()) {
      any = true;
    }
    return any;
  }

  private boolean reclaimOnce() {
    Map<Integer, List<Item>> partial =
        elastic.stream()
            .filter(item -> Completeness.lacking(item, ledger.layout(item)) > 0)
            .collect(Collectors.groupingBy(Item::tier, HashMap::new, Collectors.toList()));
    partial.remove(problem.priorities().size() - 1);
    if (partial.size() > FEW_TIERS) {
      dropHopeless(partial);
    }
    boolean changed = false;
    for (int tier = 0; tier < problem.priorities().size() - 1; tier++) {
      List<Item> items = partial.get(tier);
      if (items != null) {
        changed |= reclaim(items, true) || reclaim(items, false);
      }
    }
    return changed;
  }

  /** Each tier's turn costs a pass over the lower ones, so one pass first finds who could gain. */
  private void dropHopeless(Map<Integer, List<Item>> partial) {
    Layout[] before = ledger.snapshot();
    int rank = before.length - 1;
    for (int tier = problem.priorities().size() - 2; tier >= 0; tier--) {
      for (; problem.movable().get(rank).tier() > tier; rank--) {
        Item lower = problem.movable().get(rank);
        boolean moves = moves(lower);
        ledger.lift(lower);
        if (!moves) {
          ledger.land(lower, lower.current());
        }
      }
      partial.computeIfPresent(
          tier, (key, items) -> items.stream().anyMatch(this::mayWiden) ? items : null);
    }
    ledger.restore(before);
  }

  private boolean mayWiden(Item item) {
    Layout layout = ledger.lift(item);
    boolean may = item.hasPeers() || wider(item, layout) != null;
    ledger.land(item, layout);
    return may;
  }

  /**
   * Puts the lower priorities back as they ran, widens the items, and lets the lower return where
   * they still can. Those that leave a cluster can go back only if their room was not given away,
   * so this is tried both with them and without.
   */
  private boolean reclaim(List<Item> partial, boolean withMovers) {
    List<Item> lower =
        problem.movable().subList(partial.get(0).rank(), problem.movable().size()).stream()
            .filter(item -> tierOf(item) > partial.get(0).tier() && changed(item))
            .filter(item -> !moves(item) || (withMovers && !item.hasPeers()))
            .toList();
    if (lower.isEmpty() || (withMovers && lower.stream().noneMatch(this::moves))) {
      return false;
    }
    Layout[] before = ledger.snapshot();
    boolean widened = false;
    if (putBack(lower)) {
      for (Item item : partial) {
        widened |= widen(item);
      }
    }
    if (!widened) {
      ledger.restore(before);
      return false;
    }
    List<Item> displaced = new ArrayList<>();
    for (Item item : lower) {
      // Each tier's layouts are kept where they fit, before its displaced look for others.
      if (!displaced.isEmpty() && displaced.get(0).tier() < item.tier()) {
        placeAgain(displaced);
      }
      if (!ledger.rebook(item, kept -> ledger.validate(item, before[item.rank()]))) {
        displaced.add(item);
      }
    }
    placeAgain(displaced);
    boolean whole = GangBookings.withdrawSplit(ledger);
    if (!whole) {
      ledger.restore(before);
    }
    return whole;
  }

  /** A gang's highest member would lose its place with any other. */
  private static int tierOf(Item item) {
    Gang gang = item.waitingGang();
    return (gang == null ? item : gang.waiting().get(0)).tier();
  }

  private void placeAgain(List<Item> displaced) {
    displaced.forEach(item -> ledger.rebook(item, kept -> finder.natural(item, effort)));
    displaced.clear();
  }

  /** False if some room has been given away. A member stays if its group relies on it. */
  private boolean putBack(List<Item> items) {
    List<Item> single = items.stream().filter(item -> !item.hasPeers()).toList();
    single.forEach(ledger::lift);
    boolean fits = true;
    for (Item item : single) {
      fits &= ledger.overdrawnRow(item, item.current()) < 0;
      ledger.land(item, item.current());
    }
    items.stream().filter(Item::hasPeers).forEach(ledger::withdraw);
    return fits;
  }

  private boolean changed(Item item) {
    return !ledger.layout(item).under(Layout.UNPLACED).sameAs(item.current());
  }

  private boolean moves(Item item) {
    Layout layout = ledger.layout(item);
    return Arrays.stream(item.current().clusters())
        .anyMatch(
            cluster ->
                !layout.has(cluster) || layout.unitsOn(cluster) < item.current().unitsOn(cluster));
  }

  private boolean widen(Item item) {
    return Completeness.lacking(item, ledger.layout(item)) > 0
        && ledger.rebook(item, before -> wider(item, before));
  }

  /** A layout with more copies or replicas that the lifted item can have now, if there is one. */
  @Nullable Layout wider(Item item, Layout layout) {
    return item.fanOut() ? withMoreCopies(item, layout) : withMoreReplicas(item, layout);
  }

  private @Nullable Layout withMoreCopies(Item item, Layout before) {
    int term = Completeness.term(item, before);
    Layout layout = before;
    IntPredicate open = ledger.groups().openTo(item);
    for (int cluster : item.eligible(term)) {
      if (!layout.has(cluster)
          && open.test(cluster)
          && ledger.room(item, cluster, true) >= item.units()) {
        layout =
            Objects.requireNonNullElse(
                ledger.validate(item, plus(layout, cluster, item.units(), term)), layout);
      }
    }
    if (layout.size() == before.size()) {
      return null;
    }
    // One more copy raises what a percentage allows in the other domains.
    return item.cappedCopies()
        ? Objects.requireNonNullElse(withMoreCopies(item, layout), layout)
        : layout;
  }

  private @Nullable Layout withMoreReplicas(Item item, Layout before) {
    Layout natural = finder.natural(item, effort);
    if (natural != null && natural.total() > before.total()) {
      return natural;
    }
    // That search is not exhaustive, and stops at the first term that holds the minimum.
    Layout layout = before;
    for (int term = 0; term < item.profile().terms().size(); term++) {
      for (int cluster : item.eligible(term)) {
        for (Layout next = layout; next != null; ) {
          layout = next;
          next = ledger.validate(item, plus(layout, cluster, 1, term));
        }
      }
    }
    return layout.total() > before.total() ? layout : null;
  }

  /** The layout with more units on one cluster. */
  static Layout plus(Layout layout, int cluster, int units, int term) {
    int size = layout.size() + (layout.has(cluster) ? 0 : 1);
    int[] clusters = Arrays.copyOf(layout.clusters(), size);
    int[] counts = Arrays.copyOf(layout.units(), size);
    int at = layout.has(cluster) ? Arrays.binarySearch(layout.clusters(), cluster) : size - 1;
    clusters[at] = cluster;
    counts[at] += units;
    return Layout.of(clusters, counts, term);
  }
}
