package dev.berth.engine.failover;

import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.search.Booking;
import dev.berth.engine.search.MoveFactory;
import dev.berth.engine.search.WorkingPlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lays evictees out on clusters that can grow, where they need the least growth. */
final class GrowthMoves implements MoveFactory {
  private static final int CLUSTERS_TRIED = 3;
  private static final int MOST_LIFTED = 4;
  private static final int MOST_ATTEMPTS = 600;
  private static final int ATTEMPTS_PER_ITEM = 60;

  private final WorkingPlan plan;
  private final Ledger ledger;
  private final LayoutFinder finder;
  private final HeadroomUse growth;
  private final Random random;
  private final List<Item> items;
  private int attemptsLeft;

  GrowthMoves(WorkingPlan plan, HeadroomUse growth, List<Item> items, long seed) {
    this.plan = plan;
    this.growth = growth;
    this.items = new ArrayList<>(items);
    ledger = plan.ledger();
    finder = new LayoutFinder(ledger);
    random = new Random(seed);
    attemptsLeft = Math.min(MOST_ATTEMPTS, ATTEMPTS_PER_ITEM * items.size());
  }

  @Override
  public @Nullable Attempt next() {
    return attemptsLeft-- > 0 && growth.size(clusters()) > 0 ? this::draft : null;
  }

  /** Takes a few up and lays them out again, the first of them anywhere. */
  private boolean draft() {
    double before = growth.size(clusters());
    List<Item> some = items.subList(0, 1 + random.nextInt(Math.min(MOST_LIFTED, items.size())));
    for (int i = 0; i < some.size(); i++) {
      Collections.swap(items, i, i + random.nextInt(items.size() - i));
    }
    some.forEach(plan::lift);
    Item first = some.get(0);
    int clusters = plan.problem().clusterIndex().size();
    return (random.nextBoolean() || land(first, growing(first, random.nextInt(clusters))))
        && some.stream().allMatch(this::landIfLifted)
        && growth.size(clusters()) <= before;
  }

  /** Gives a lifted item its cheapest layout. On failure the caller must undo. */
  boolean landIfLifted(Item item) {
    return !ledger.lifted(item) || land(item, cheapest(item));
  }

  private IntStream clusters() {
    return IntStream.range(0, plan.problem().clusterIndex().size());
  }

  private boolean land(Item item, @Nullable Layout layout) {
    if (layout != null) {
      plan.land(new Booking(item, layout));
    }
    return layout != null;
  }

  private @Nullable Layout cheapest(Item item) {
    long[] room = clusters().mapToLong(cluster -> growth.room(item, cluster)).toArray();
    Layout fitting = find(item, cluster -> room[cluster], cluster -> (double) room[cluster]);
    if (fitting != null) {
      return fitting;
    }

    double[] cost =
        clusters()
            .mapToDouble(
                cluster ->
                    growth.estimate(
                        item, cluster, item.splits() ? room[cluster] + 1 : item.minUnits()))
            .toArray();
    List<Integer> nearest =
        IntStream.range(0, item.profile().terms().size())
            .flatMap(term -> Arrays.stream(item.eligible(term)))
            .distinct()
            .boxed()
            .sorted(Comparator.comparingDouble(cluster -> cost[cluster]))
            .toList();
    List<@Nullable Layout> tried = new ArrayList<>();
    nearest.stream().limit(CLUSTERS_TRIED).forEach(cluster -> tried.add(growing(item, cluster)));
    long missing = item.minUnits() - nearest.stream().mapToLong(cluster -> room[cluster]).sum();
    if (item.splits() && missing > 0 && !nearest.isEmpty()) {
      // Each cluster has part of the room for one more replica.
      long[] more = room.clone();
      nearest.stream().limit(missing).forEach(cluster -> more[cluster]++);
      more[nearest.get(0)] += Math.max(0, missing - nearest.size());
      tried.add(find(item, cluster -> more[cluster], cluster -> cost[cluster]));
    }
    tried.add(find(item, cluster -> Integer.MAX_VALUE, cluster -> cost[cluster]));
    return tried.stream()
        .filter(Objects::nonNull)
        .min(Comparator.comparingDouble(layout -> cost(item, layout)))
        .orElse(null);
  }

  /** A layout under which only that cluster grows. */
  private @Nullable Layout growing(Item item, int only) {

    return find(
        item,
        cluster -> cluster == only ? Integer.MAX_VALUE : growth.room(item, cluster),
        cluster -> (cluster == only) == item.splits() ? 1 : 0);
  }

  private double cost(Item item, Layout layout) {
    double before = growth.size(Arrays.stream(layout.clusters()));
    ledger.land(item, layout);
    double after = growth.size(Arrays.stream(layout.clusters()));
    ledger.lift(item);
    return after - before;
  }

  private @Nullable Layout find(Item item, IntToLongFunction room, IntToDoubleFunction cost) {
    return finder.find(
        item,
        new LayoutRequest(
            cluster -> Math.min(room.applyAsLong(cluster), ledger.room(item, cluster, true)),
            cost,
            false,
            true,
            LayoutRequest.Check.LEDGER,
            LayoutRequest.QUICK),
        0);
  }
}
