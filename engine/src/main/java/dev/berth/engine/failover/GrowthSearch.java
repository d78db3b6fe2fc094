package dev.berth.engine.failover;

import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Lays all the evictees out on clusters that can grow, so that they grow as little as it can find.
 */
final class GrowthSearch {
  private static final int CLUSTERS_TRIED = 3;
  private static final int MOST_LIFTED = 4;
  private static final int MOST_STEPS = 600;
  private static final int STEPS_PER_ITEM = 60;

  private final Problem problem;
  private final Ledger ledger;
  private final LayoutFinder finder;
  private final HeadroomUse growth;

  /** The largest first. */
  private final List<Item> items;

  /**
   * {@code withUnlimitedRoom} is a plan for the problem, in which every cluster has ample headroom.
   */
  GrowthSearch(Problem problem, Resources ample, Evacuation.Solution withUnlimitedRoom) {
    this.problem = problem;
    ledger = new Ledger(problem);
    finder = new LayoutFinder(ledger);
    growth = new HeadroomUse(ledger, ample);
    Map<WorkloadId, Decision> moved = moved(withUnlimitedRoom);
    items =
        problem.movable().stream()
            .filter(item -> moved.containsKey(item.workload().id()))
            .sorted(Comparator.comparingDouble(item -> -size(item, ample)))
            .toList();
    for (Item item : items) {
      ledger.lift(item);
      Layout layout = layout(item, Objects.requireNonNull(moved.get(item.workload().id())));
      ledger.land(item, Objects.requireNonNullElse(ledger.seat(item, layout), layout));
    }
  }

  /** Of what cannot be split. */
  private static double size(Item item, Resources ample) {
    Resources unit = item.workload().requests();
    return unit.names().stream()
            .filter(ample::has)
            .mapToDouble(name -> unit.amount(name) / ample.amount(name))
            .sum()
        * (item.divided() && item.maxClusters() > 1 ? 1 : item.units());
  }

  private static Map<WorkloadId, Decision> moved(Evacuation.Solution result) {
    return result.displaced().stream()
        .filter(each -> !each.stranded())
        .collect(Collectors.toMap(each -> each.workload().id(), Displaced::decision));
  }

  private Layout layout(Item item, Decision decision) {
    int term = item.profile().terms().stream().map(Term::name).toList().indexOf(decision.term());
    return problem.layoutOf(item.workload(), decision.clusters()).under(Math.max(0, term));
  }

  /** Keeps what a plan has placed, and adds those that it strands, if all then have a layout. */
  void startFrom(Evacuation.Solution result) {
    Map<WorkloadId, Decision> moved = moved(result);
    List<Layout> before = items.stream().map(ledger::lift).toList();
    for (Item item : items) {
      Decision decision = moved.get(item.workload().id());
      Layout layout = decision == null ? null : ledger.validate(item, layout(item, decision));
      if (layout != null) {
        ledger.land(item, layout);
      }
    }
    if (!items.stream().filter(ledger::lifted).allMatch(item -> land(item, cheapest(item)))) {
      restore(items, before);
    }
  }

  /** Takes a few up at a time and lays them out again, the first of them anywhere. */
  void improve(long seed) {
    Random random = new Random(seed);
    List<Item> shuffled = new ArrayList<>(items);
    double size = size();
    for (int step = 0;
        size > 0 && step < Math.min(MOST_STEPS, STEPS_PER_ITEM * items.size());
        step++) {
      List<Item> some =
          shuffled.subList(0, 1 + random.nextInt(Math.min(MOST_LIFTED, items.size())));
      for (int i = 0; i < some.size(); i++) {
        Collections.swap(shuffled, i, i + random.nextInt(items.size() - i));
      }
      List<Layout> before = some.stream().map(ledger::lift).toList();
      Item first = some.get(0);
      boolean all =
          (random.nextBoolean()
                  || land(first, growing(first, random.nextInt(problem.clusterIndex().size()))))
              && some.stream().filter(ledger::lifted).allMatch(item -> land(item, cheapest(item)));
      if (all && size() <= size) {
        size = size();
      } else {
        restore(some, before);
      }
    }
  }

  /** Later layouts may use what has been added so far, and never take it back. */
  void keepAdditions() {
    growth.grant();
  }

  Map<String, Resources> additions() {
    return growth.byCluster();
  }

  private double size() {
    return growth.size(clusters());
  }

  private IntStream clusters() {
    return IntStream.range(0, problem.clusterIndex().size());
  }

  private boolean land(Item item, @Nullable Layout layout) {
    if (layout != null) {
      ledger.land(item, layout);
    }
    return layout != null;
  }

  private void restore(List<Item> some, List<Layout> layouts) {
    some.stream().filter(item -> !ledger.lifted(item)).forEach(ledger::lift);
    for (int i = 0; i < some.size(); i++) {
      ledger.land(some.get(i), layouts.get(i));
    }
  }

  private @Nullable Layout cheapest(Item item) {
    long[] room = clusters().mapToLong(cluster -> growth.room(item, cluster)).toArray();
    Layout fitting = find(item, cluster -> room[cluster], cluster -> (double) room[cluster]);
    if (fitting != null) {
      return fitting;
    }
    boolean splits = item.divided() && item.maxClusters() > 1;
    double[] cost =
        clusters()
            .mapToDouble(
                cluster ->
                    growth.estimate(item, cluster, splits ? room[cluster] + 1 : item.minUnits()))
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
    if (splits && missing > 0 && !nearest.isEmpty()) {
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
    boolean splits = item.divided() && item.maxClusters() > 1;
    return find(
        item,
        cluster -> cluster == only ? Integer.MAX_VALUE : growth.room(item, cluster),
        cluster -> (cluster == only) == splits ? 1 : 0);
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
