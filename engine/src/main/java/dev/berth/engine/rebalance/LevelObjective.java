package dev.berth.engine.rebalance;

import dev.berth.engine.layout.LayoutCost;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Supply;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The goal level: evens out the share of each resource that clusters have in use. */
final class LevelObjective extends ShiftObjective {
  /** Two clusters whose use differs by no more than this are level, and nothing moves for them. */
  private static final double TOLERANCE = 0.05;

  /** A smaller fall in the variance may be mere rounding. */
  private static final double LEAST_GAIN = 1e-9;

  private static final double PRECISION = 1e12;

  /** Moving the share x of a load lowers the variance by 2 * slope * x - curve * x * x. */
  private record Gain(double slope, double curve) {
    double of(double share) {
      return share * (2 * slope - curve * share);
    }
  }

  private final Supply supply;

  private final int clusters;
  private final int[] resources;

  /** By capacity row. A drained cluster has none. */
  private final double[] sizes;

  private final double[] totals;

  LevelObjective(Fitting fitting, Goal goal, BitSet drained) {
    super(
        fitting,
        goal,
        "points of deviation in use",
        "its policy, its group or an earlier goal keeps it from the emptier clusters");
    supply = working.supply();

    clusters = working.clusterCount();
    List<String> names = supply.resources();
    resources =
        IntStream.range(0, names.size())
            .filter(
                at ->
                    goal.argument().isEmpty()
                        ? names.size() == 1 || !names.get(at).equals(Resources.PODS)
                        : names.get(at).equals(goal.argument()))
            .toArray();
    sizes = new double[supply.capacityRows()];
    Arrays.setAll(sizes, row -> drained.get(row / names.size()) ? 0 : supply.allocatable(row));
    totals = new double[names.size()];
    Arrays.setAll(
        totals,
        resource ->
            IntStream.range(0, clusters).mapToDouble(cluster -> size(cluster, resource)).sum());
  }

  private double size(int cluster, int resource) {
    return sizes[cluster * totals.length + resource];
  }

  /** The share of the cluster's resource that is in use; 0 if it has none. */
  private double use(int cluster, int resource) {
    double size = size(cluster, resource);
    return size <= 0 ? 0 : 1 - (double) working.ledger().free(supply.row(cluster, resource)) / size;
  }

  private double mean(int resource) {
    double used = 0;
    for (int cluster = 0; cluster < clusters; cluster++) {
      used += use(cluster, resource) * size(cluster, resource);
    }
    return totals[resource] <= 0 ? 0 : used / totals[resource];
  }

  @Override
  double figure() {
    return Math.round(1000 * Math.sqrt(variance())) / 10.0;
  }

  @Override
  long cost() {
    return Math.round(PRECISION * variance());
  }

  /** The variance of use, with clusters weighed by their size, as a mean over the resources. */
  private double variance() {
    double sum = 0;
    for (int resource : resources) {
      double mean = mean(resource);
      for (int cluster = 0; cluster < clusters && totals[resource] > 0; cluster++) {
        double off = use(cluster, resource) - mean;
        sum += off * off * size(cluster, resource) / totals[resource];
      }
    }
    return sum / Math.max(1, resources.length);
  }

  @Override
  void pursue(Rounds rounds) {
    rounds.descend(this::cost, new ShiftMoves(this));
  }

  @Override
  boolean mayGain(int from, int to) {
    for (int resource : resources) {
      if (size(to, resource) > 0 && use(from, resource) - use(to, resource) > TOLERANCE) {
        return true;
      }
    }
    return false;
  }

  @Override
  void offer(ShiftMoves.Source source, int to, double fits, ShiftMoves.Offers offers) {
    Gain gain = gain(source.load(), source.from(), to);
    if (gain == null) {
      return;
    }
    if (fits >= 1 && gain.of(1) > LEAST_GAIN) {
      offers.add(all -> all, gain.of(1));
    }
    Item item = source.movers().get(0);
    if (source.movers().size() == 1 && splits(item) && relocator.maySplit(item, to)) {
      int units = working.layout(item).unitsOn(source.from());
      long allowed =
          working.budget().replicasPerWorkload() - LayoutCost.moved(item, working.layout(item));
      int part =
          (int)
              Math.min(
                  Math.min(units - 1, Math.max(1, allowed)),
                  Math.min((long) (fits * units), Math.round(units * gain.slope / gain.curve)));
      if (part > 0 && gain.of((double) part / units) > LEAST_GAIN) {
        offers.add(all -> part, gain.of((double) part / units));
      }
    }
  }

  private static boolean splits(Item item) {
    return item.splits() && item.profile().strategy() != Strategy.AGGREGATED;
  }

  /** Null where the two clusters are level in all that the load takes, or no share of it helps. */
  private @Nullable Gain gain(long[] load, int from, int to) {
    double slope = 0;
    double curve = 0;
    boolean uneven = false;
    for (int resource : resources) {
      if (load[resource] > 0 && size(from, resource) > 0 && size(to, resource) > 0) {
        double gap = use(from, resource) - use(to, resource);
        double amount = (double) load[resource];
        uneven |= gap > TOLERANCE;
        slope += gap * amount / totals[resource];
        curve +=
            amount
                * amount
                * (1 / size(from, resource) + 1 / size(to, resource))
                / totals[resource];
      }
    }
    return uneven && slope > 0 ? new Gain(slope, curve) : null;
  }

  /** Those whose move to a cluster with room would help, if only they could make it. */
  @Override
  List<Item> remaining(boolean limited) {
    BitSet open = working.openClusters();
    return IntStream.range(0, clusters)
        .boxed()
        .flatMap(
            from -> {
              int[] emptier = open.stream().filter(to -> mayGain(from, to)).toArray();
              return working.on(from).stream().filter(item -> wouldHelp(item, from, emptier));
            })
        .distinct()
        .toList();
  }

  private boolean wouldHelp(Item item, int from, int[] emptier) {
    if (!item.workload().hasPlacement() || item.fanOut() || item.finished()) {
      return false;
    }
    long[] load = relocator.load(List.of(item), from);
    double least = splits(item) ? 1.0 / Math.max(1, working.layout(item).unitsOn(from)) : 1;
    return Arrays.stream(emptier)
        .anyMatch(
            to -> {
              Gain gain = gain(load, from, to);
              return gain != null
                  && gain.of(least) > LEAST_GAIN
                  && least * relocator.share(load, to) <= 1;
            });
  }
}
