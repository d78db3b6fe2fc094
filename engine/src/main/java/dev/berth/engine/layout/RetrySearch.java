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
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the verdicts that do not prune. Where a generated layout breaks one, it generates again
 * with less allowed on one of that layout's clusters, first where that lessens the breach most.
 */
final class RetrySearch {
  /**
   * The most units allowed on some clusters, and the breach that is expected to remain. The latest
   * wins a tie.
   */
  private record Attempt(Map<Integer, Integer> caps, long breach, int order) {}

  private static final int COUNTS_TRIED = 32;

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
    int most = ledger.problem().clusterIndex().size() + request.effort() / 20;
    while (!queue.isEmpty() && tried < most) {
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

  /** Each cluster in turn gets a replica fewer, and the count that lessens the breach most. */
  private void narrow(Map<Integer, Integer> caps, Layout refused) {
    for (int at = 0; at < refused.size(); at++) {
      int units = item.divided() ? refused.units()[at] : 1;
      Attempt nearest = capped(caps, refused, at, units - 1);
      Attempt best = nearest;
      for (int part = Math.min(units, COUNTS_TRIED), parts = part; --part >= 0; ) {
        Attempt other = capped(caps, refused, at, (int) ((long) units * part / parts));
        best = other.breach < best.breach ? other : best;
      }
      Stream.of(nearest, best).filter(each -> seen.add(each.caps)).forEach(queue::add);
    }
  }

  private Attempt capped(Map<Integer, Integer> caps, Layout refused, int at, int cap) {
    int[] units = refused.units().clone();
    // No room at all would still do for a copy that runs no pods.
    units[at] = cap == 0 ? -1 : cap;
    Map<Integer, Integer> narrower = new HashMap<>(caps);
    narrower.put(refused.clusters()[at], units[at]);
    Layout less = Layout.of(refused.clusters(), units, refused.term());
    return new Attempt(
        narrower,
        ledger.problem().constraints().unprunedBreach(item, less, ledger.groups().openTo(item)),
        seen.size());
  }
}
