package dev.berth.engine.layout;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the verdicts that do not prune. Where a generated layout breaks one, it generates again
 * with less allowed on one of that layout's clusters, first where that lessens the breach most.
 * Failing that, it makes up the replicas from counts that each cluster could have on its own.
 */
final class RetrySearch {
  /**
   * The most units allowed on some clusters, and the breach that is expected to remain. The latest
   * wins a tie.
   */
  private record Attempt(Map<Integer, Integer> caps, long breach, int order) {}

  private static final int COUNTS_TRIED = 32;

  /** Beyond one for each cluster. */
  private static final int RETRIES = 10;

  private final Ledger ledger;
  private final Item item;
  private final int term;
  private final LayoutRequest request;
  private final Set<Map<Integer, Integer>> seen = new HashSet<>();
  private final PriorityQueue<Attempt> queue =
      new PriorityQueue<>(
          Comparator.comparingLong(Attempt::breach).thenComparingInt(each -> -each.order));
  private int tried;

  RetrySearch(Ledger ledger, Item item, int term, LayoutRequest request) {
    this.term = term;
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
    while (!queue.isEmpty() && tried < ledger.problem().clusterIndex().size() + RETRIES) {
      Map<Integer, Integer> caps = queue.remove().caps;
      TermSearch search = generator.apply(tried++ == 0 ? request : within(caps));
      Layout layout = search.find();
      best = layout != null && (best == null || layout.total() > best.total()) ? layout : best;
      if (best != null && (request.frugal() || best.total() >= item.units())) {
        return best;
      }
      search.refused().ifPresent(refused -> narrow(caps, refused));
    }
    Layout whole = item.divided() && tried > 1 ? ofValidCounts(generator) : null;
    return whole != null && whole.total() == item.units() ? whole : best;
  }

  private @Nullable Layout ofValidCounts(Function<LayoutRequest, TermSearch> generator) {
    int[] clusters =
        Arrays.stream(item.eligible(term))
            .filter(ledger.groups().openTo(item))
            .boxed()
            .sorted(
                Comparator.comparingDouble(request.cost()::applyAsDouble)
                    .thenComparing(this::room, Comparator.reverseOrder()))
            .mapToInt(Integer::intValue)
            .toArray();
    int[] split =
        ValidCounts.split(
            item.units(),
            Arrays.stream(clusters).map(this::room).toArray(),
            (at, count) -> breach(Layout.single(clusters[at], count, term)) == 0);
    return split == null
        ? null
        : generator.apply(request.within(Layout.of(clusters, split, term)::unitsOn)).find();
  }

  private int room(int cluster) {
    long most = Math.min(item.units(), item.ceiling(cluster));
    return (int) Math.min(most, request.room().applyAsLong(cluster));
  }

  private LayoutRequest within(Map<Integer, Integer> caps) {
    return request
        .within(cluster -> caps.getOrDefault(cluster, Integer.MAX_VALUE))
        .withEffort(LayoutRequest.QUICK);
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
    return new Attempt(narrower, breach(less), seen.size());
  }

  private long breach(Layout layout) {
    return ledger
        .problem()
        .constraints()
        .unprunedBreach(item, layout, ledger.groups().openTo(item));
  }
}
