package dev.berth.engine.search;

import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.problem.Demand;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Supply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * A start that knows scarcity and shape. Every admitted binding is booked, fit or not; overfull
 * rows grow dearer; and bindings that have a cheaper place move there, pass after pass. What never
 * meets a price stays where Karmada put it. In the end only what fits is kept.
 */
final class PriceGuidedConstruction {
  private static final int MOST_PASSES = 150;
  private static final int PATIENCE = 12;

  /** Bindings that move as one to a single cluster: an affinity group, or a binding on its own. */
  private record Bundle(List<Item> items, int[] clusters, int[] resources, double[] amounts) {}

  /** What runs goes first, then the higher priority, then the lesser size. */
  private record Turn(Item item, boolean running, int tier, double size)
      implements Comparable<Turn> {
    @Override
    public int compareTo(Turn other) {
      if (running != other.running) {
        return running ? -1 : 1;
      }
      return tier != other.tier ? tier - other.tier : Double.compare(size, other.size);
    }
  }

  private final Ledger ledger;
  private final Problem problem;
  private final Supply supply;
  private final LoneOptions loneOptions;
  private final LayoutFinder finder;
  private final SplittableRandom random;
  private final double[] perAmount;
  private final double[] prices;
  private final List<Bundle> bundles = new ArrayList<>();
  private final List<Item> loose = new ArrayList<>();
  private final double nudge;
  private final int tier;

  /** It is run for the sake of one {@code tier}, so nothing above that becomes less complete. */
  PriceGuidedConstruction(
      Ledger ledger,
      LoneOptions loneOptions,
      List<Item> admitted,
      int tier,
      SplittableRandom random) {
    this.tier = tier;
    this.ledger = ledger;
    this.loneOptions = loneOptions;
    this.random = random;
    problem = ledger.problem();
    supply = problem.supply();
    finder = new LayoutFinder(ledger);
    perAmount = new double[supply.rows()];
    Arrays.setAll(perAmount, row -> 1 / loneOptions.scale(loneOptions.resourceOf(row)));
    prices = new double[supply.rows()];
    BitSet waiting = new BitSet();
    admitted.forEach(item -> waiting.set(item.rank()));
    for (Item item : problem.movable()) {
      if (item.role() == Item.Role.OPEN && !waiting.get(item.rank())) {
        ledger.lift(item);
        ledger.land(item, item.current());
      }
    }
    problem.movable().stream()
        .filter(item -> waiting.get(item.rank()))
        .forEachOrdered(item -> addWithGroup(item, waiting));
    nudge =
        0.1
            * admitted.stream()
                .mapToDouble(
                    item ->
                        loneOptions.of(item).size() / Math.max(1, item.demand().resources().length))
                .average()
                .orElse(0);
  }

  private void addWithGroup(Item item, BitSet waiting) {
    List<Item> items =
        item.groups().stream()
            .filter(group -> group.hard() && group.together())
            .findFirst()
            .map(
                group ->
                    group.members().stream()
                        .filter(member -> member.rank() >= 0 && waiting.get(member.rank()))
                        .toList())
            .orElse(List.of(item));
    double[] total = new double[supply.resources().size()];
    int[] clusters = loneOptions.of(item).whole();
    for (Item member : items) {
      waiting.clear(member.rank());
      for (int k = 0; k < member.demand().resources().length && !member.profile().waived(); k++) {
        total[member.demand().resources()[k]] +=
            (double) member.demand().amounts()[k] * member.units();
      }
      int[] theirs = loneOptions.of(member).whole();
      clusters =
          Arrays.equals(theirs, clusters)
              ? clusters
              : Arrays.stream(clusters)
                  .filter(cluster -> Arrays.binarySearch(theirs, cluster) >= 0)
                  .toArray();
    }
    // What takes a large part of a cluster and may be divided is better divided.
    if (clusters.length == 0
        || (items.size() == 1
            && item.splits()
            && clusters.length * 2 < loneOptions.of(item).reachable().length)) {
      loose.addAll(items);
      return;
    }
    int[] resources = item.demand().resources();
    if (items.size() > 1) {
      resources =
          IntStream.range(0, total.length).filter(resource -> total[resource] > 0).toArray();
    }
    double[] amounts = new double[resources.length];
    for (int k = 0; k < amounts.length; k++) {
      amounts[k] = total[resources[k]];
    }
    bundles.add(new Bundle(items, clusters, resources, amounts));
  }

  /** Leaves a valid plan in the ledger. */
  void run(BooleanSupplier stop) {
    Layout[] best = ledger.snapshot();
    double least = Double.POSITIVE_INFINITY;
    for (int pass = 0, stalled = 0; pass < MOST_PASSES && least > 0 && stalled < PATIENCE; pass++) {
      int first = bundles.isEmpty() ? 0 : random.nextInt(bundles.size());
      for (int i = 0; i < bundles.size() && !stop.getAsBoolean(); i++) {
        moveToCheapest(bundles.get((first + i) % bundles.size()));
      }
      loose.stream().takeWhile(item -> !stop.getAsBoolean()).forEach(this::moveToCheapest);
      if (stop.getAsBoolean()) {
        break;
      }
      double overload = reprice();
      stalled = overload < 0.95 * least ? 0 : stalled + 1;
      if (overload < least) {
        least = overload;
        best = ledger.snapshot();
      }
    }
    settle(best);
  }

  private double reprice() {
    double overload = 0;
    for (int row = 0; row < prices.length; row++) {
      double over = overload(row);
      overload += Math.max(0, over);
      prices[row] = Math.max(0, prices[row] + (over > 0 ? over + nudge : 0.5 * over));
    }
    return overload;
  }

  private void moveToCheapest(Bundle bundle) {
    List<Item> items = bundle.items;
    boolean placed = true;
    boolean priced = false;
    for (Item item : items) {
      placed &= ledger.layout(item).placed();
      priced = priced || priced(item, ledger.layout(item));
    }
    if (placed && !priced) {
      return;
    }
    Layout[] before = new Layout[items.size()];
    double least = placed ? 0 : Double.POSITIVE_INFINITY;

    for (int i = 0; i < before.length; i++) {
      before[i] = ledger.lift(items.get(i));
      least += cost(items.get(i), before[i]);
    }
    List<IntPredicate> openings = new ArrayList<>(0);
    for (Item item : items) {
      if (item.hasPeers()) {
        openings.add(ledger.groups().openTo(item));
      }
    }
    least *= 0.999;
    int best = -1;
    int count = bundle.clusters.length;
    for (int i = 0, at = random.nextInt(count);
        i < count && least > 0;
        i++, at = at + 1 == count ? 0 : at + 1) {
      double cost = cost(bundle, bundle.clusters[at], least);
      if (cost < least && allOpen(openings, bundle.clusters[at])) {
        least = cost;
        best = bundle.clusters[at];
      }
    }
    for (int i = 0; i < before.length; i++) {
      Item item = items.get(i);
      ledger.land(item, best < 0 ? before[i] : item.wholeOn(best));
    }
  }

  private static boolean allOpen(List<IntPredicate> openings, int cluster) {
    for (IntPredicate open : openings) {
      if (!open.test(cluster)) {
        return false;
      }
    }
    return true;
  }

  private void moveToCheapest(Item item) {
    if (ledger.layout(item).placed() && !priced(item, ledger.layout(item))) {
      return;
    }
    Layout before = ledger.lift(item);
    int probe = item.divided() ? Math.max(1, item.units() / 4) : item.units();
    IntToLongFunction free = cluster -> ledger.roomIgnoringNodes(item, cluster, true);
    IntToLongFunction alone = cluster -> loneOptions.room(item, cluster);
    long extra = (item.units() + 1L) / 2;
    IntToLongFunction stretched =
        cluster -> Math.min(alone.applyAsLong(cluster), free.applyAsLong(cluster) + extra);
    IntToDoubleFunction cost = cluster -> cost(item, Layout.single(cluster, probe, 0));
    // Each cluster takes what fits; else a fair part of the rest too; else whatever it could.
    Layout found = null;
    for (IntToLongFunction room : List.of(free, stretched, alone)) {
      LayoutRequest request =
          new LayoutRequest(room, cost, false, LayoutRequest.Check.GROUPS, LayoutRequest.QUICK);
      found = found == null ? finder.find(item, request, 0) : found;
    }
    ledger.land(
        item,
        found != null && (!before.placed() || improves(item, found, before)) ? found : before);
  }

  private boolean improves(Item item, Layout found, Layout before) {
    Completeness completeness = loneOptions.completeness();
    return cost(item, found) < 0.999 * cost(item, before)
        && (item.tier() >= tier
            || completeness.missing(item, found) <= completeness.missing(item, before));
  }

  /** Whether any row that the booked layout uses has a price. */
  private boolean priced(Item item, Layout layout) {
    int[] resources = item.demand().resources();
    for (int cluster : layout.clusters()) {
      for (int resource : resources) {
        if (pressure(supply.row(cluster, resource)) > 0) {
          return true;
        }
        for (Limit limit : item.limits().on(cluster)) {
          int row = limit.row(resource);
          if (row >= 0 && pressure(row) > 0) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private double pressure(int row) {
    return prices[row] + overload(row);
  }

  private double overload(int row) {
    return (loneOptions.unseatable(row) - ledger.left(row)) * perAmount[row];
  }

  /** The rise in the square of the row's pressure. */
  private double cost(int row, double amount) {
    double before = pressure(row);
    double after = before + amount * perAmount[row];
    return after <= 0 ? 0 : before <= 0 ? after * after : (after - before) * (after + before);
  }

  private double cost(Bundle bundle, int cluster, double enough) {
    double sum = 0;
    int first = supply.row(cluster, 0);
    for (int k = 0; k < bundle.resources.length && sum < enough; k++) {
      sum += cost(first + bundle.resources[k], bundle.amounts[k]);
    }
    for (int i = 0; i < bundle.items.size() && sum < enough; i++) {
      Item item = bundle.items.get(i);
      for (Limit limit : item.limits().on(cluster)) {
        sum += cost(item, limit, item.units());
      }
    }
    return sum;
  }

  private double cost(Item item, Layout layout) {
    double sum = 0;
    Demand demand = item.demand();
    for (int i = 0; i < layout.size() && !item.profile().waived(); i++) {
      for (int k = 0; k < demand.resources().length; k++) {
        sum +=
            cost(
                supply.row(layout.clusters()[i], demand.resources()[k]),
                (double) demand.amounts()[k] * layout.units()[i]);
      }
    }
    for (Limit limit : item.limits().touching(layout)) {
      sum += cost(item, limit, limit.unitsOf(layout));
    }
    return sum;
  }

  private double cost(Item item, Limit limit, long units) {
    double sum = 0;
    for (int k = 0; k < item.demand().resources().length; k++) {
      int row = limit.row(item.demand().resources()[k]);
      sum += row < 0 ? 0 : cost(row, (double) item.demand().amounts()[k] * units);
    }
    return sum;
  }

  /**
   * Books the wanted layouts that fit, the urgent first. Nodes pack best from the largest pod down;
   * otherwise the small go first, so that an overfull row turns few away.
   */
  private void settle(Layout[] wanted) {
    ledger.restore(problem.movable().stream().map(Item::current).toArray(Layout[]::new));
    boolean nodes =
        IntStream.range(0, problem.clusterIndex().size())
            .anyMatch(cluster -> supply.pool(cluster) != null);
    List<Turn> turns = new ArrayList<>();
    for (Item item : problem.movable()) {
      if (wanted[item.rank()].placed()) {
        LoneOptions.ItemOptions options = loneOptions.of(item);
        double size = options.size() / (nodes ? -Math.max(1, options.need()) : 1);
        turns.add(new Turn(item, item.workload().running(), item.tier(), size));
      }
    }
    Collections.sort(turns);
    for (Turn turn : turns) {
      Item item = turn.item;
      ledger.rebook(item, before -> ledger.validate(item, wanted[item.rank()].seated(List.of())));
    }
  }
}
