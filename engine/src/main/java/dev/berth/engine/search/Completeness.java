package dev.berth.engine.search;

import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Measures the copies and replicas that partial bindings lack, where those outrank the count of a
 * lower priority. What a binding would lack even with the fleet to itself is nobody's doing.
 */
final class Completeness {
  private final int tiers;
  private final List<Item> counted;
  private final long[] unavoidable;

  /** {@code alone} finds layouts on a ledger from which every movable item is lifted. */
  Completeness(Problem problem, LayoutFinder alone) {
    tiers = problem.priorities().size();
    counted = problem.movable().stream().filter(this::counts).toList();
    unavoidable = new long[problem.movable().size()];
    Map<List<Object>, Long> byLikeness = new HashMap<>();
    for (Item item : counted) {
      unavoidable[item.rank()] =
          byLikeness.computeIfAbsent(
              List.of(item.likeness(), item.groups()),
              key -> {
                Layout best = alone.natural(item, LayoutRequest.QUICK);
                return best == null ? 0 : lacking(item, best);
              });
    }
  }

  /** Whether other bindings can leave it partial. */
  static boolean elastic(Item item) {
    return (item.fanOut() || item.minUnits() < item.units())
        && (item.demand().resources().length > 0 || item.hasPeers());
  }

  /** The clusters of its term that a fan-out skips, or the replicas that a division leaves out. */
  static long lacking(Item item, Layout layout) {
    int term = term(item, layout);
    if (term == Layout.UNPLACED) {
      return 0;
    }
    return item.fanOut()
        ? item.eligible(term).length - layout.size()
        : item.units() - layout.total();
  }

  /** A settled duplicate is under a term even while it only keeps what it has. */
  static int term(Item item, Layout layout) {
    return layout.placed() || item.role() != Item.Role.GROWING
        ? layout.term()
        : Problem.termOfCurrent(item);
  }

  boolean counts(Item item) {
    return item.tier() < tiers - 1 && elastic(item);
  }

  long unavoidable(Item item) {
    return unavoidable[item.rank()];
  }

  long missing(Item item, Layout layout) {
    return counts(item) ? Math.max(0, lacking(item, layout) - unavoidable(item)) : 0;
  }

  /** The items that miss something, by priority and then age. */
  List<Item> incomplete(Ledger ledger) {
    return counted.stream().filter(item -> missing(item, ledger.layout(item)) > 0).toList();
  }

  TierScore score(Ledger ledger) {
    long[] missing = new long[tiers];
    counted.forEach(item -> missing[item.tier()] += missing(item, ledger.layout(item)));
    return new TierScore(ledger.placed().clone(), missing);
  }

  /**
   * Whether a change serves the priorities better (above 0), as well (0) or worse. {@code
   * originals} has the layouts that the changed items had before it.
   */
  int gain(Ledger ledger, Map<Item, Layout> originals) {
    return change(ledger, originals).compareTo(unchanged());
  }

  /**
   * Whether a change places no fewer, and leaves a tier less complete only for the sake of an older
   * binding of that priority or a higher one.
   */
  boolean refines(Ledger ledger, Map<Item, Layout> originals) {
    TierScore change = change(ledger, originals);
    TierScore none = unchanged();
    if (Arrays.compare(change.placed(), none.placed()) < 0) {
      return false;
    }
    if (change.compareTo(none) >= 0) {
      return true;
    }
    int tier = change.firstDifference(none);
    return originals.entrySet().stream()
        .filter(each -> placedBy(each.getKey(), ledger, each.getValue()) != 0)
        .map(Map.Entry::getKey)
        .filter(item -> item.tier() <= tier)
        .min(Comparator.comparingInt(Item::rank))
        .filter(oldest -> ledger.layout(oldest).placed())
        .isPresent();
  }

  private TierScore unchanged() {
    return new TierScore(new int[tiers], new long[tiers]);
  }

  private TierScore change(Ledger ledger, Map<Item, Layout> originals) {
    int[] placed = new int[tiers];
    long[] missing = new long[tiers];
    originals.forEach(
        (item, before) -> {
          placed[item.tier()] += placedBy(item, ledger, before);
          missing[item.tier()] += missing(item, ledger.layout(item)) - missing(item, before);
        });
    return new TierScore(placed, missing);
  }

  private static int placedBy(Item item, Ledger ledger, Layout before) {
    return item.role() == Item.Role.OPEN
        ? Boolean.compare(ledger.layout(item).placed(), before.placed())
        : 0;
  }
}
