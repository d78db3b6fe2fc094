package dev.berth.engine.layout;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the verdicts that do not prune. Where a generated layout breaks one, it generates again
 * with less allowed on one of that layout's clusters, first where that lessens the breach most.
 */
final class RetrySearch {
  /** The most units allowed on some clusters, and the breach that is expected to remain. */
  private record Attempt(Map<Integer, Integer> caps, long breach, int order) {}

  private final Ledger ledger;
  private final Item item;
  private final LayoutRequest request;
  private final Set<Map<Integer, Integer>> seen = new HashSet<>();
  private final PriorityQueue<Attempt> queue =
      new PriorityQueue<>(
          Comparator.comparingLong(Attempt::breach).thenComparingInt(each -> -each.order));
  private int tried;

  RetrySearch(Ledger ledger, Item item, LayoutRequest request) {
    this.ledger = ledger;
    this.item = item;
    this.request = request;
  }

  int tried() {
    return tried;
  }

  @Nullable Layout find(Function<LayoutRequest, TermSearch> generator) {
    Layout best = null;
    queue.add(new Attempt(Map.of(), 0, 0));
    while (!queue.isEmpty() && tried < Math.max(LayoutRequest.QUICK, request.effort() / 10)) {
      Map<Integer, Integer> caps = queue.remove().caps;
      TermSearch search = generator.apply(tried++ == 0 ? request : within(caps));
      Layout layout = search.find();
      best = layout != null && (best == null || layout.total() > best.total()) ? layout : best;
      if (best != null && (request.frugal() || best.total() >= item.units())) {
        break;
      }
      search.refused().ifPresent(refused -> narrow(caps, refused));
    }
    return best;
  }

  private LayoutRequest within(Map<Integer, Integer> caps) {
    IntToLongFunction room =
        cluster ->
            Math.min(
                request.room().applyAsLong(cluster), caps.getOrDefault(cluster, Integer.MAX_VALUE));
    return new LayoutRequest(
        room,
        request.cost(),
        request.natural(),
        request.frugal(),
        request.check(),
        LayoutRequest.QUICK);
  }

  /**
   * Each cluster in turn gets a replica fewer, half as many, or (-1) no copy. The last added is
   * tried first.
   */
  private void narrow(Map<Integer, Integer> caps, Layout refused) {
    IntPredicate open = ledger.groups().openTo(item);
    for (int i = 0; i < refused.size(); i++) {
      int[] units = refused.units().clone();
      for (int cap : item.divided() ? new int[] {0, units[i] / 2, units[i] - 1} : new int[] {0}) {
        units[i] = cap == 0 ? -1 : cap;
        Map<Integer, Integer> narrower = new HashMap<>(caps);
        narrower.put(refused.clusters()[i], units[i]);
        if (seen.add(narrower)) {
          Layout less = Layout.of(refused.clusters(), units, refused.term());
          long breach = ledger.problem().constraints().unprunedBreach(item, less, open);
          queue.add(new Attempt(narrower, breach, seen.size()));
        }
      }
    }
  }
}
