package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.search.Booking;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The goal consolidate: empties whole clusters, the cheapest first, into those that stay in use.
 */
final class ConsolidateObjective extends GoalObjective {
  /**
   * In the ejection chains' units of work. Once that much has emptied no cluster, the rest are
   * full, and only free room is used until one is emptied.
   */
  private static final long FRUITLESS_WORK = 5_000_000;

  private final int[] tenants;
  private long workLeft = FRUITLESS_WORK;

  ConsolidateObjective(Fitting fitting, Goal goal) {
    super(fitting, goal, "clusters in use", "its policy keeps it from the other clusters in use");
    tenants = new int[working.clusterCount()];
    working.problem().items().forEach(item -> count(working.booking(item), 1));
    working.watch(this::count);
  }

  /** What goes to every cluster, runs no pods or has finished keeps none in use. */
  private boolean occupies(Item item) {
    return item.workload().hasPlacement()
        && !item.finished()
        && item.workload().needs().runsPods()
        && !(item.fanOut()
            && (item.workload().clusters().size() > 1 || item.eligible(0).length > 1));
  }

  private void count(Booking booking, int sign) {
    if (occupies(booking.item())) {
      for (int cluster : booking.layout().clusters()) {
        tenants[cluster] += sign;
      }
    }
  }

  @Override
  double figure() {
    return (double) cost();
  }

  @Override
  long cost() {
    return Arrays.stream(tenants).filter(count -> count > 0).count();
  }

  @Override
  List<Item> remaining(boolean limited) {
    BitSet open = working.openClusters();
    List<Item> held = new ArrayList<>();
    List<Item> fewest = List.of();
    for (int cluster = 0; cluster < tenants.length; cluster++) {
      int from = cluster;
      int[] others = open.stream().filter(other -> other != from && tenants[other] > 0).toArray();
      List<Item> own = tenantsOf(from);
      if (!own.isEmpty() && roomInAll(own, from, others)) {
        List<Item> stuck = own.stream().filter(item -> !mayLeave(item, from, others)).toList();
        held.addAll(stuck);
        fewest = stuck.isEmpty() && (fewest.isEmpty() || own.size() < fewest.size()) ? own : fewest;
      }
    }
    return Stream.concat(held.stream(), limited ? fewest.stream() : Stream.empty())
        .distinct()
        .toList();
  }

  private boolean mayLeave(Item item, int from, int[] others) {
    return working.yields(item)
        && !item.rigid()
        && !working.limits().keeps(item, from)
        && Arrays.stream(others).anyMatch(other -> item.mayUse(other));
  }

  private boolean roomInAll(List<Item> items, int from, int[] others) {
    Supply supply = working.supply();
    long[] load = relocator.load(items, from);
    return others.length > 0
        && IntStream.range(0, load.length)
            .allMatch(
                resource ->
                    load[resource]
                        <= Arrays.stream(others)
                            .mapToLong(other -> working.ledger().left(supply.row(other, resource)))
                            .reduce(0, Amounts::plus));
  }

  @Override
  void pursue(Rounds rounds) {
    BitSet tried = new BitSet();
    rounds.descend(
        this::cost,
        () -> {
          int cluster = cheapest(tried);
          if (cluster < 0) {
            return null;
          }
          tried.set(cluster);
          return () -> vacate(cluster, rounds);
        });
  }

  private boolean vacate(int cluster, Rounds rounds) {
    BitSet closed = relocator.closed();
    IntStream.range(0, tenants.length)
        .forEach(each -> closed.set(each, each == cluster || tenants[each] == 0));
    long before = fitting.ejectionChains().work();
    fitting.limitEffort(workLeft);
    boolean emptied = empty(cluster, rounds);
    workLeft = emptied ? FRUITLESS_WORK : workLeft - (fitting.ejectionChains().work() - before);
    closed.clear();
    return emptied;
  }

  private List<Item> tenantsOf(int cluster) {
    return working.on(cluster).stream().filter(this::occupies).toList();
  }

  private int cheapest(BitSet tried) {
    return IntStream.range(0, tenants.length)
        .filter(cluster -> tenants[cluster] > 0 && !tried.get(cluster))
        .boxed()
        .min(Comparator.comparingInt(cluster -> tenants[cluster]))
        .orElse(-1);
  }

  private boolean empty(int cluster, Rounds rounds) {
    List<Item> leaving = tenantsOf(cluster);
    int[] others =
        IntStream.range(0, tenants.length)
            .filter(other -> !relocator.closed().get(other))
            .toArray();
    if (!leaving.stream().allMatch(item -> mayLeave(item, cluster, others))
        || !working.affordsMoving(leaving)) {
      return false;
    }

    List<List<Item>> components =
        working.byComponent(
            leaving.stream()
                .flatMap(item -> working.component(item).members().stream())
                .distinct()
                .filter(item -> working.mobile(item) && working.layout(item).has(cluster)));
    Supply supply = working.supply();
    Map<List<Item>, Double> bulk = new HashMap<>();
    for (List<Item> component : components) {
      long[] load = relocator.load(component, cluster);
      bulk.put(
          component,
          IntStream.range(0, load.length)
              .mapToDouble(
                  resource ->
                      load[resource]
                          / (1.0 + (double) supply.allocatable(supply.row(cluster, resource))))
              .max()
              .orElse(0));
    }
    components.sort(Comparator.comparingDouble(component -> -bulk.getOrDefault(component, 0.0)));
    Fitting.Request request = new Fitting.Request(Relocator.Latitude.AS_GOOD, goal, () -> true);
    return components.stream()
        .allMatch(component -> !rounds.stop() && fitting.fit(component, request));
  }
}
