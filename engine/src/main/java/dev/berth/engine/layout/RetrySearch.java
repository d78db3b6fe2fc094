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
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the verdicts that do not prune. Where a generated layout breaks one cluster by cluster, it
 * takes the nearest counts that each cluster could have. Otherwise it generates again with less
 * allowed on one of that layout's clusters, first where that lessens the breach most.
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

  /** So many layouts are measured in the time that one is generated. */
  private static final int MEASURES_PER_RETRY = 10;

  private final Ledger ledger;
  private final Item item;
  private final int term;
  private final LayoutRequest request;
  private final IntPredicate open;
  private final Set<Map<Integer, Integer>> seen = new HashSet<>();
  private final PriorityQueue<Attempt> queue =
      new PriorityQueue<>(
          Comparator.comparingLong(Attempt::breach).thenComparingInt(each -> -each.order));
  private int tried;
  private long measured;

  RetrySearch(Ledger ledger, Item item, int term, LayoutRequest request) {
    this.term = term;
    this.ledger = ledger;
    this.item = item;
    this.request = request;
    open = request.openTo(ledger, item);
  }

  /** A repeatable measure of the work beyond a first try. */
  long retries() {
    return tried - 1 + measured / MEASURES_PER_RETRY;
  }

  @Nullable Layout find(Function<LayoutRequest, TermSearch> generator) {
    Layout best = null;
    queue.add(new Attempt(Map.of(), 0, 0));
    while (!queue.isEmpty() && tried < ledger.problem().clusterIndex().size() + RETRIES) {
      Map<Integer, Integer> caps = queue.remove().caps;
      TermSearch search = generator.apply(tried++ == 0 ? request : within(caps));
      Layout layout = search.find();
      best = layout != null && (best == null || layout.total() > best.total()) ? layout : best;
      Layout refused = search.refused().orElse(null);
      if (best != null && (request.frugal() || best.total() >= item.units())) {
        return best;
      }
      if (refused != null && tried == 1 && item.divided() && breaksClusterByCluster(refused)) {
        int[] clusters = inOrderOfCost();
        int[] rooms = Arrays.stream(clusters).map(this::room).toArray();
        if (ValidCounts.affordable(item.units(), rooms)) {
          Layout split = nearestSplit(refused, clusters, rooms);
          Layout whole =
              split == null ? null : generator.apply(request.within(split::unitsOn)).find();
          // Where no counts make up the replicas, retrying could only find a part.
          if (whole != null || (split == null && item.minUnits() == item.units())) {
            return whole;
          }
        }
      }
      if (refused != null) {
        narrow(caps, refused);
      }
    }
    return best;
  }

  private boolean breaksClusterByCluster(Layout layout) {
    long whole = breach(layout);
    return whole > 0
        && whole
            == Arrays.stream(layout.clusters())
                .mapToLong(cluster -> breachAlone(cluster, layout.unitsOn(cluster)))
                .sum();
  }

  private int[] inOrderOfCost() {
    return Arrays.stream(item.eligible(term))
        .filter(open)
        .boxed()
        .sorted(Comparator.comparingDouble(request.cost()::applyAsDouble))
        .mapToInt(Integer::intValue)
        .toArray();
  }

  private @Nullable Layout nearestSplit(Layout wished, int[] clusters, int[] rooms) {
    int[] split =
        ValidCounts.split(
            item.units(),
            rooms,
            Arrays.stream(clusters).map(wished::unitsOn).toArray(),
            (at, count) -> breachAlone(clusters[at], count) == 0);
    return split == null ? null : Layout.of(clusters, split, term);
  }

  private int room(int cluster) {
    long most = Math.min(item.units(), item.ceiling(cluster));
    return (int) Math.max(0, Math.min(most, request.room().applyAsLong(cluster)));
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

  private long breachAlone(int cluster, int count) {
    return breach(Layout.single(cluster, count, term));
  }

  private long breach(Layout layout) {
    measured++;
    return ledger.problem().constraints().unprunedBreach(item, layout, open);
  }
}
