package dev.berth.engine.cost;

import dev.berth.engine.problem.AffinityComponent;
import dev.berth.engine.problem.Demand;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Profile;
import dev.berth.engine.problem.Spread;
import dev.berth.engine.problem.Supply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Bindings that choose their clusters as one in a relaxation: a binding, or an affinity group.
 *
 * @param clusters those that it may choose
 * @param amounts what one of its units takes of each of {@code resources}
 * @param shape the fewest units that a valid layout has, and where
 * @param origin the one cluster that all of it runs on, or -1
 */
record Bundle(
    List<Item> items,
    Freedom freedom,
    int[] clusters,
    int[] resources,
    double[] amounts,
    Shape shape,
    int origin) {
  /**
   * {@code head} units go to the cheapest cluster, {@code tail} to each of the next {@code copies -
   * 1}, and {@code floors}, unless it is empty, to each cluster whatever it costs.
   *
   * @param whole whether every valid layout is all of it on one cluster
   * @param exact whether no valid layout has more units
   */
  record Shape(
      double head, int copies, double tail, double[] floors, boolean whole, boolean exact) {
    static final Shape WHOLE = new Shape(1, 1, 0, new double[0], true, true);
  }

  /** How many of an item's own units one unit of the bundle is. */
  int unitsOf(Item item) {
    return shape.whole ? item.units() : 1;
  }

  /** What it costs in the budget to leave what it runs. */
  int moves() {
    int moves = 0;
    for (int i = 0; freedom == Freedom.SETTLED && i < items.size(); i++) {
      moves += items.get(i).current().size() > 0 || origin < 0 ? 1 : 0;
    }
    return moves;
  }

  /** Where an item is if the bundle stays. A new member of a settled group joins it there. */
  Layout staying(Item item) {
    return joins(item) ? Layout.single(origin, item.units(), 0) : item.current();
  }

  boolean joins(Item item) {
    return freedom == Freedom.SETTLED && origin >= 0 && item.current().size() == 0;
  }

  /** Bundles the items that are not fixed. With {@code whole}, each takes a single cluster. */
  static List<Bundle> all(
      Problem problem,
      Function<Item, Freedom> freedom,
      BiPredicate<Item, Integer> allowed,
      boolean whole) {
    List<Bundle> bundles = new ArrayList<>();
    Map<BitSet, int[]> shared = new HashMap<>();
    @Nullable AffinityComponent[] components = AffinityComponent.sharingClusters(problem);
    for (Item item : problem.movable()) {
      List<Item> members = Objects.requireNonNull(components[item.index()]).members();
      if (item.equals(members.get(0))) {
        List<Item> peers =
            members.stream()
                .sorted(Comparator.comparing(each -> each.current().size() == 0))
                .toList();
        List<List<Item>> parts =
            movesAsOne(peers, freedom, whole)
                ? List.of(peers)
                : peers.stream().map(List::of).toList();
        parts.stream()
            .filter(items -> freedom.apply(items.get(0)) != Freedom.FIXED)
            .forEach(
                items ->
                    bundles.add(
                        of(problem, items, freedom.apply(items.get(0)), allowed, whole, shared)));
      }
    }
    return bundles;
  }

  private static boolean movesAsOne(
      List<Item> peers, Function<Item, Freedom> freedom, boolean whole) {
    Item first = peers.get(0);
    return peers.size() > 1
        && freedom.apply(first) != Freedom.OPTIONAL
        && peers.stream()
            .allMatch(
                each ->
                    (alike(each, first, freedom) || joins(each, first, freedom))
                        && (whole || single(each))
                        && !each.profile().waived()
                        && each.current().size() <= 1
                        && each.groups().stream()
                            .allMatch(
                                group ->
                                    !group.hard()
                                        || !group.together()
                                        || group.domains().singly()));
  }

  private static boolean alike(Item item, Item first, Function<Item, Freedom> freedom) {
    return freedom.apply(item) == freedom.apply(first)
        && Arrays.equals(item.current().clusters(), first.current().clusters());
  }

  private static boolean joins(Item item, Item first, Function<Item, Freedom> freedom) {
    return freedom.apply(first) == Freedom.SETTLED
        && first.current().size() == 1
        && freedom.apply(item) == Freedom.PLACED
        && !item.workload().running();
  }

  private static boolean single(Item item) {
    return item.maxClusters() == 1
        && item.minUnits() == item.units()
        && item.leastDemand().equals(item.demand())
        && !item.workload().needs().scaledToZero();
  }

  private static Bundle of(
      Problem problem,
      List<Item> items,
      Freedom freedom,
      BiPredicate<Item, Integer> allowed,
      boolean forceWhole,
      Map<BitSet, int[]> shared) {
    Item first = items.get(0);
    Supply supply = problem.supply();
    boolean whole = forceWhole || single(first);
    double[] total = new double[supply.resources().size()];
    for (Item item : items) {
      Demand demand = item.leastDemand();
      for (int k = 0; k < demand.resources().length; k++) {
        total[demand.resources()[k]] += (double) demand.amounts()[k] * (whole ? item.units() : 1);
      }
    }
    int[] resources =
        IntStream.range(0, total.length).filter(resource -> total[resource] > 0).toArray();
    BitSet open = new BitSet();
    for (int cluster = 0; cluster < problem.clusterIndex().size(); cluster++) {
      boolean may = true;
      for (int i = 0; may && i < items.size(); i++) {
        may = items.get(i).mayUse(cluster) && allowed.test(items.get(i), cluster);
      }
      for (int k = 0;
          may && k < resources.length && !first.current().has(cluster) && !first.profile().waived();
          k++) {
        int row = supply.row(cluster, resources[k]);
        may =
            total[resources[k]]
                <= Math.max(supply.size(row), supply.room(row)) + (double) supply.excess(row);
      }
      open.set(cluster, may);
    }
    int[] clusters = shared.computeIfAbsent(open, key -> key.stream().toArray());
    return new Bundle(
        items,
        freedom,
        clusters,
        resources,
        Arrays.stream(resources).mapToDouble(resource -> total[resource]).toArray(),
        whole ? Shape.WHOLE : shape(first, clusters, problem),
        whole && first.current().size() == 1 ? first.current().clusters()[0] : -1);
  }

  private static Shape shape(Item item, int[] clusters, Problem problem) {
    int copies = 1;
    for (Spread spread : item.profile().spreads()) {
      if (Arrays.stream(clusters).allMatch(cluster -> spread.domains().of(cluster).length == 1)) {
        copies = Math.max(copies, Math.min(clusters.length, item.least(spread, item.minUnits())));
      }
    }
    if (!item.divided()) {
      return new Shape(item.units(), copies, item.units(), new double[0], false, false);
    }
    // Soft verdicts that are kept change the clusters over which weights split.
    double[] floors =
        problem.softRules().stream().anyMatch(rule -> rule.judges(item))
            ? new double[0]
            : floors(item, clusters);
    return new Shape(
        item.minUnits() - (copies - 1) - Arrays.stream(floors).sum(),
        copies,
        1,
        floors,
        false,
        item.minUnits() == item.units() && item.leastDemand().equals(item.demand()));
  }

  /** Webster's method gives each of k clusters at least its share of n - k/2, less a half. */
  private static double[] floors(Item item, int[] clusters) {
    Profile profile = item.profile();
    if (!item.rigid()
        || !profile.spreads().isEmpty()
        || profile.terms().size() > 1
        || item.inHardGroup()
        || item.eligible(0).length != clusters.length) {
      return new double[0];
    }
    double all =
        Arrays.stream(clusters).mapToDouble(cluster -> (double) profile.weight(cluster)).sum();
    return Arrays.stream(clusters)
        .mapToDouble(cluster -> all == 0 ? 1.0 / clusters.length : profile.weight(cluster) / all)
        .map(
            share ->
                Math.max(
                    0, Math.ceil(share * (item.minUnits() - clusters.length / 2.0) - 0.5 - 1e-6)))
        .toArray();
  }
}
