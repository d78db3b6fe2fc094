package dev.berth.engine.search;

import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.model.Topology;
import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Spread;
import dev.berth.engine.problem.Supply;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What each movable item could do if it had the fleet to itself, with only the fixed ones in place.
 */
final class LoneOptions {
  /**
   * @param reachable the clusters that could take its smallest share, ascending
   * @param whole the clusters that could take all of it as a valid layout, ascending
   * @param need the fewest units that a valid layout has in all
   * @param size its bulk, as a sum over resources of shares of a typical cluster
   */
  record ItemOptions(int[] reachable, int[] whole, long need, double size) {}

  private final Problem problem;
  private final Ledger empty;
  private final LayoutFinder finder;
  private final Completeness completeness;
  private final double[] scale;
  private final int[] resourceOfRow;
  private final long[] unseatable;
  private final long[] retained;
  private final ItemOptions[] loneOptions;
  private final @Nullable Boolean[] impossible;
  private final Map<List<Object>, Boolean> impossibleKinds = new HashMap<>();
  private final Map<BitSet, int[]> clusterLists = new HashMap<>();

  LoneOptions(Problem problem) {
    this.problem = problem;
    empty = new Ledger(problem);
    problem.movable().forEach(empty::lift);
    finder = new LayoutFinder(empty);
    completeness = new Completeness(problem, finder);
    Supply supply = problem.supply();
    int width = supply.resources().size();
    scale = new double[width];
    Arrays.setAll(
        scale,
        resource ->
            IntStream.range(0, problem.clusterIndex().size())
                .mapToLong(cluster -> empty.left(supply.row(cluster, resource)))
                .filter(room -> room > 0 && room < Amounts.UNLIMITED)
                .mapToDouble(room -> (double) room)
                .average()
                .orElseGet(() -> (double) largestDemand(resource)));
    unseatable = IntStream.range(0, supply.rows()).mapToLong(supply::unseatable).toArray();
    retained = new long[supply.rows()];
    for (Item item : problem.movable()) {
      for (int cluster : item.current().clusters()) {
        for (int resource : item.resources()) {
          retained[supply.row(cluster, resource)] += supply.retained(item, cluster, resource);
        }
      }
    }
    resourceOfRow = IntStream.range(0, supply.rows()).map(supply::resourceOf).toArray();
    Map<List<Object>, ItemOptions> shared = new HashMap<>();
    loneOptions = new ItemOptions[problem.movable().size()];
    impossible = new Boolean[loneOptions.length];
    for (Item item : problem.movable()) {
      loneOptions[item.rank()] = shared.computeIfAbsent(item.likeness(), key -> survey(item));
    }
  }

  private long largestDemand(int resource) {
    return problem.movable().stream()
        .mapToLong(item -> item.demand().amountOf(resource))
        .reduce(1, Math::max);
  }

  private ItemOptions survey(Item item) {
    int chunk = item.smallestShare();
    BitSet reachable = new BitSet();
    BitSet whole = new BitSet();
    for (int term = 0; term < item.profile().terms().size(); term++) {
      for (int cluster : item.eligible(term)) {
        long room = empty.roomAtBest(item, cluster);
        reachable.set(cluster, room >= chunk);
        whole.set(cluster, room >= item.units() && item.fitsOneCluster());
      }
    }
    long copies = 1;
    for (Spread spread : item.profile().spreads()) {
      boolean oneEach =
          !spread.domains().topology().equals(Topology.ZONE)
              || reachable.stream().allMatch(cluster -> spread.domains().of(cluster).length == 1);
      copies = !item.divided() && oneEach ? Math.max(copies, spread.min()) : copies;
    }
    long need = copies * item.minUnits();
    double size = 0;
    for (int k = 0; k < item.demand().resources().length; k++) {
      size += item.demand().amounts()[k] / scale[item.demand().resources()[k]] * need;
    }
    return new ItemOptions(list(reachable), list(whole), need, size);
  }

  private int[] list(BitSet clusters) {
    return clusterLists.computeIfAbsent(clusters, key -> key.stream().toArray());
  }

  Completeness completeness() {
    return completeness;
  }

  ItemOptions of(Item item) {
    return loneOptions[item.rank()];
  }

  /** False only if it is proved that no plan places the item. */
  boolean possible(Item item) {
    Boolean known = impossible[item.rank()];
    if (known == null) {
      known =
          !item.hasPeers()
              ? impossibleKinds.computeIfAbsent(
                  item.likeness(), key -> finder.provesImpossible(item))
              : finder.provesImpossible(item);
      impossible[item.rank()] = known;
    }
    return !known;
  }

  /** What the row holds for the movable items together, with what each has not freed. */
  long room(int row) {
    return empty.left(row) + retained[row] - unseatable[row];
  }

  /** See {@link Supply#unseatable}. */
  long unseatable(int row) {
    return unseatable[row];
  }

  /** How many of the item's units the cluster could take. Asking updates the nodes' tallies. */
  synchronized long room(Item item, int cluster) {
    return empty.room(item, cluster, true);
  }

  /** See {@link AllLayouts#of}. */
  synchronized Optional<List<Layout>> allLayouts(Item item) {
    return AllLayouts.of(item, empty);
  }

  int resourceOf(int row) {
    return resourceOfRow[row];
  }

  /** A typical cluster's room in the resource. */
  double scale(int resource) {
    return scale[resource];
  }
}
