package dev.berth.engine.rebalance;

import dev.berth.engine.bound.RowPrices;
import dev.berth.engine.layout.LayoutCost;
import dev.berth.engine.packing.Packing;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.LayoutRows;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.waves.Change;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Where a binding or an affinity group could be while pending work is placed: on what it runs, or
 * whole on one of the clusters that are nearly the cheapest at some prices.
 */
final class Destinations {
  /** How much dearer than the cheapest another may be, in moves. */
  private static final double MOST_REDUCED_COST = 1;

  private static final int MOST_CLUSTERS = 16;
  private static final int MOST_COMPONENTS = 5_000;

  /** A layout for each of the items, what those take, and their moves and priced room together. */
  record Destination(List<Layout> layouts, Packing.Option option, int moves, double pricedCost) {}

  private final RebalancePlan working;
  private final List<Item> items;
  private final double[] prices;
  private final List<Destination> cheap = new ArrayList<>();
  private Destination present;
  private List<Destination> others = List.of();

  private Destinations(
      RebalancePlan working, List<Item> items, double[] prices, SplittableRandom random) {
    this.working = working;
    this.items = items;
    this.prices = prices;
    present = destination(items.stream().map(working::layout).toList());
    Ledger ledger = working.ledger();
    items.forEach(ledger::lift);
    if (items.stream().allMatch(item -> item.workload().running())) {
      cheap.add(destination(items.stream().map(Item::current).toList()));
    }
    addClusters(random);
    IntStream.range(0, items.size())
        .forEach(i -> ledger.land(items.get(i), present.layouts.get(i)));
    double least =
        cheap.stream().mapToDouble(Destination::pricedCost).reduce(present.pricedCost, Math::min);
    cheap.removeIf(each -> each.pricedCost > least + MOST_REDUCED_COST);
    refresh();
  }

  /** Of those that have a choice. In a large fleet, those that have changed and some others. */
  static List<Destinations> all(RebalancePlan working, double[] prices, SplittableRandom random) {
    List<List<Item>> components =
        new ArrayList<>(
            working.byComponent(
                working.problem().movable().stream()
                    .filter(item -> mayMove(working, item) || isNew(working, item))));
    Collections.shuffle(components, new Random(random.nextLong()));
    return components.stream()
        .sorted(Comparator.comparing(items -> items.stream().noneMatch(working::changed)))
        .limit(MOST_COMPONENTS)
        .map(items -> new Destinations(working, items, prices, random))
        .filter(each -> !each.others.isEmpty())
        .toList();
  }

  /** Whether it runs, and has moved only to make room or could. */
  static boolean mayMove(RebalancePlan working, Item item) {
    return item.workload().running()
        && working.yields(item)
        && (working.changed(item)
            ? working.madeRoom(item) && !working.booking(item).improving()
            : !working.undecided(item)
                && (working.ignoresRestarts() || !working.costsARestart(item)));
  }

  private static boolean isNew(RebalancePlan working, Item item) {
    return !item.workload().running() && !item.fanOut() && working.layout(item).placed();
  }

  private void addClusters(SplittableRandom random) {
    double[] worth = new double[working.clusterCount()];
    // Where many clusters cost nothing, not all should be offered the same.
    Arrays.setAll(worth, cluster -> 1e-6 * random.nextDouble());
    int[] clusters =
        IntStream.range(0, worth.length)
            .filter(cluster -> items.stream().allMatch(item -> item.mayUse(cluster)))
            .toArray();
    for (Item item : items) {
      for (int cluster : clusters) {
        worth[cluster] += RowPrices.price(working.supply(), item, cluster, prices) * item.units();
      }
    }
    Arrays.stream(clusters)
        .boxed()
        .sorted(Comparator.comparingDouble(cluster -> worth[cluster]))
        .filter(cluster -> worth[cluster] <= present.pricedCost + MOST_REDUCED_COST)
        .limit(MOST_CLUSTERS)
        .forEachOrdered(this::addWholeOn);
  }

  private void addWholeOn(int cluster) {
    List<Layout> layouts = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      Item item = items.get(i);
      Layout whole = Layout.single(cluster, item.units(), Layout.UNPLACED);
      Layout layout = whole.under(item.termOf(whole));
      if (!accepts(item, present.layouts.get(i), layout)) {
        return;
      }
      layouts.add(layout);
    }
    if (cheap.stream().noneMatch(each -> same(each.layouts, layouts))) {
      cheap.add(destination(layouts));
    }
  }

  /** Fewer moves are no reason for a later term, an overflow, or fewer replicas or copies. */
  private boolean accepts(Item item, Layout booked, Layout layout) {
    Layout was = item.workload().running() ? item.current() : booked;
    return item.allows(layout, working.ledger().groups().openTo(item))
        && working.ledger().groups().accepts(item, layout)
        && LayoutCost.rank(item, layout) <= LayoutCost.rank(item, was.under(item.termOf(was)))
        && Relocator.Latitude.AS_GOOD.accepts(item, was, layout)
        && working.limits().allows(item, layout, null);
  }

  private Destination destination(List<Layout> layouts) {
    SortedMap<Integer, Long> amounts = new TreeMap<>();
    int moves = 0;
    for (int i = 0; i < items.size(); i++) {
      Item item = items.get(i);
      LayoutRows.forEach(
          working.supply(),
          item,
          layouts.get(i),
          (row, amount) -> amounts.merge(row, amount, Long::sum));
      moves += item.workload().running() && Change.differs(item, layouts.get(i)) ? 1 : 0;
    }
    Packing.Option option = Packing.Option.of(amounts);
    return new Destination(layouts, option, moves, moves + option.cost(prices));
  }

  private static boolean same(List<Layout> these, List<Layout> those) {
    return IntStream.range(0, these.size())
        .allMatch(i -> these.get(i).under(0).sameAs(those.get(i).under(0)));
  }

  /** Notes where the working plan has the items now. */
  void refresh() {
    present = destination(items.stream().map(working::layout).toList());
    others = cheap.stream().filter(each -> !same(each.layouts, present.layouts)).toList();
  }

  List<Item> items() {
    return items;
  }

  Destination present() {
    return present;
  }

  List<Destination> others() {
    return others;
  }

  /** At the prices, and to the cheapest of the others. */
  double costOfChanging() {
    double least = Double.POSITIVE_INFINITY;
    for (Destination other : others) {
      least = Math.min(least, other.pricedCost);
    }
    return least - present.pricedCost;
  }
}
