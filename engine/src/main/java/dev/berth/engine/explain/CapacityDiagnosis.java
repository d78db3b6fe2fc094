package dev.berth.engine.explain;

import dev.berth.engine.constraint.Obstacles;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Plural;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Verdict;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Says what an item lacks where its eligible clusters are too small, or too full. */
final class CapacityDiagnosis {
  private final Ledger ledger;
  private final Supply supply;
  private final Item item;
  private final int[] eligible;

  CapacityDiagnosis(Ledger ledger, Item item, int[] eligible) {
    this.ledger = ledger;
    this.item = item;
    this.eligible = eligible;
    supply = ledger.problem().supply();
  }

  /**
   * Proves that it would not fit even if nothing else ran. Null if the clusters are large enough.
   */
  @Nullable Finding oversize() {
    if (item.profile().waived() || item.leastDemand().resources().length == 0) {
      return null;
    }
    double[] held = new double[ledger.problem().clusterIndex().size()];
    for (int cluster : eligible) {
      held[cluster] = holds(supply::size, cluster, scarcest(supply::size, cluster));
      if (held[cluster] >= item.minUnits()) {
        return null;
      }
    }
    List<Integer> largest =
        Arrays.stream(eligible)
            .boxed()
            .sorted(Comparator.comparingDouble(cluster -> -held[cluster]))
            .limit(item.divided() ? item.maxClusters() : 1)
            .toList();
    double fits = largest.stream().mapToDouble(cluster -> Math.floor(held[cluster])).sum();
    int first = largest.get(0);
    Reason capacity = supply.capacityReason(first);
    if (fits >= item.minUnits() || capacity == null) {
      return null;
    }
    int scarce = scarcest(supply::size, first);
    var size = supply.quantity(scarce, supply.size(supply.row(first, scarce)));
    String text =
        "needs %s; the largest eligible cluster has %s in all (%s)"
            .formatted(whole(scarce), size, name(first));
    if (largest.size() > 1) {
      text +=
          ", and even when empty those that it may use together hold %s of its %s"
              .formatted((long) fits, Plural.count(item.units(), "replica"));
    }
    return new Finding(capacity.rule(), Cause.OVERSIZE, text, true);
  }

  /**
   * For a lifted item that the clusters' totals do not hold.
   *
   * @param wanted its layout if there were room
   * @param usable the eligible clusters that its groups leave open
   */
  Finding shortOfRoom(Layout wanted, int[] usable) {
    int roomiest = best(Arrays.stream(usable), this::unitsThatFit, eligible[0]);
    int chunk = item.smallestShare();
    int scarce = scarcest(ledger::left, roomiest);
    if (unitsThatFit(roomiest) < chunk) {
      return lacking(usable, scarce, nowhere(usable, roomiest, scarce, chunk));
    }
    if (Arrays.stream(usable).allMatch(cluster -> ledger.totalsRoom(item, cluster, true) < chunk)) {
      // It would fit at its usual size, so an override has made it larger.
      for (int resource : item.resources()) {
        long needed = item.amountOn(roomiest, resource, chunk);
        long free = left(roomiest, resource);
        if (needed > Math.max(0, free)) {
          String text =
              "needs %s under its override on %s, where %s is free"
                  .formatted(
                      supply.amount(resource, needed),
                      name(roomiest),
                      supply.quantity(resource, free));
          return lacking(usable, resource, text);
        }
      }
    }
    boolean fixedShares = item.rigid() || (item.workload().scalesUp() && !item.divided());
    for (int i = 0; fixedShares && i < wanted.size(); i++) {
      int cluster = wanted.clusters()[i];
      int units = wanted.units()[i];
      if (unitsThatFit(cluster) < units) {
        List<Obstacle> found = new Obstacles(ledger, item).room(cluster, units);
        String why = found.isEmpty() ? "does not fit" : found.get(0).text();
        String text = "its share of " + units + " on " + name(cluster) + " " + why;
        return lacking(usable, scarcest(ledger::left, cluster), text);
      }
    }
    return together(usable, scarce, chunk);
  }

  /** No cluster has room for the least that one would get. */
  private String nowhere(int[] usable, int roomiest, int scarce, int chunk) {
    int most = best(Arrays.stream(usable), cluster -> left(cluster, scarce), roomiest);
    long needed = Amounts.times(item.demand().amountOf(scarce), chunk);
    Quantity each = Quantity.ofUnits(supply.resources().get(scarce), needed).roundedUp();
    String needs =
        "needs "
            + whole(scarce)
            + (chunk < item.minUnits() ? ", " + each + " for each replica" : "");
    return left(most, scarce) < needed
        ? "%s; the most free on an eligible cluster is %s (%s)"
            .formatted(needs, supply.quantity(scarce, left(most, scarce)), name(most))
        : "%s; the eligible cluster nearest to fitting has %s free (%s)"
            .formatted(needs, supply.quantity(scarce, left(roomiest, scarce)), name(roomiest));
  }

  /** Some clusters have room, but too little between them. */
  private Finding together(int[] usable, int scarce, int chunk) {
    long[] rooms =
        Arrays.stream(usable)
            .mapToLong(
                cluster -> Math.min(item.ceiling(cluster), ledger.totalsRoom(item, cluster, true)))
            .sorted()
            .toArray();
    long fits = Arrays.stream(rooms).skip(Math.max(0, rooms.length - item.maxClusters())).sum();
    if (item.divided() && fits < item.minUnits()) {
      String text =
          "needs %s for %s; the clusters that it may use together have room for %s"
              .formatted(whole(scarce), Plural.count(item.minUnits(), "replica"), fits);
      return lacking(usable, scarce, text);
    }
    long roomy = Arrays.stream(rooms).filter(room -> room >= chunk).count();
    String all = Plural.count(usable.length, "eligible cluster");
    String what =
        item.workload().needs().wholeSet()
            ? "its components"
            : Plural.count(item.units(), "replica");
    String but = "%s of %s %s room, but ".formatted(roomy, all, roomy == 1 ? "has" : "have");
    List<Reason> unpruned = item.profile().unpruned().stream().map(Verdict::reason).toList();
    if (unpruned.isEmpty()) {
      return lacking(
          usable, scarce, but + "not enough to hold " + what + " in the spread that it needs");
    }
    String rules = unpruned.stream().map(Reason::cited).collect(Collectors.joining("; "));
    String text = but + "no layout of " + what + " was found there that meets: " + rules;
    return new Finding(unpruned.get(0).rule(), Cause.NO_LAYOUT_FOUND, text, true);
  }

  private Finding lacking(int[] usable, int resource, String text) {
    String rule =
        Arrays.stream(usable)
            .mapToObj(supply::capacityReason)
            .filter(Objects::nonNull)
            .findFirst()
            .map(Reason::rule)
            .orElse("");
    return new Finding(rule, Cause.OVER_CAPACITY, supply.resources().get(resource), text, true);
  }

  /** For a lifted item that the totals hold, and the nodes do not. */
  Finding shortOfNodes() {
    IntStream checked = Arrays.stream(eligible).filter(each -> supply.nodeReason(each) != null);
    int roomiest = best(checked, this::unitsThatFit, eligible[0]);
    List<Obstacle> found = new Obstacles(ledger, item).room(roomiest, item.units());
    Reason nodes = supply.nodeReason(roomiest);
    String text =
        found.isEmpty()
            ? "too few nodes have room"
            : found.get(found.size() - 1).text() + " (" + name(roomiest) + ")";
    return new Finding(nodes == null ? "" : nodes.rule(), Cause.NO_NODE, text, true);
  }

  private static <T extends Comparable<T>> int best(
      IntStream clusters, Function<Integer, T> measure, int otherwise) {
    return clusters.boxed().max(Comparator.comparing(measure)).orElse(otherwise);
  }

  private double unitsThatFit(int cluster) {
    return holds(ledger::left, cluster, scarcest(ledger::left, cluster));
  }

  private int scarcest(IntToLongFunction roomInRow, int cluster) {
    int scarcest = item.demand().resources().length == 0 ? 0 : item.demand().resources()[0];
    for (int resource : item.demand().resources()) {
      if (holds(roomInRow, cluster, resource) < holds(roomInRow, cluster, scarcest)) {
        scarcest = resource;
      }
    }
    return scarcest;
  }

  private double holds(IntToLongFunction roomInRow, int cluster, int resource) {
    return (double) roomInRow.applyAsLong(supply.row(cluster, resource))
        / Math.max(1, item.demand().amountOf(resource));
  }

  private long left(int cluster, int resource) {
    return ledger.left(supply.row(cluster, resource));
  }

  /** What its fewest replicas need of the resource, in words. */
  private String whole(int resource) {
    return supply.amount(
        resource, Amounts.times(item.demand().amountOf(resource), item.minUnits()));
  }

  private String name(int cluster) {
    return ledger.problem().clusterIndex().cluster(cluster).name();
  }
}
