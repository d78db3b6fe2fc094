package dev.berth.engine.explain;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.constraint.CostLimits;
import dev.berth.engine.constraint.Obstacles;
import dev.berth.engine.constraint.UsageLimits;
import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.ClusterIndex;
import dev.berth.engine.problem.CostLimit;
import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.Plural;
import dev.berth.engine.problem.Spread;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.ScopeReason;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why a lifted item has no layout: the first of ever stricter conditions that it fails. */
final class Diagnosis {
  /**
   * @param cause the same for every workload that is stuck in this way
   * @param resource the one that is short, if the cause names one
   * @param text with this workload's numbers
   */
  record Finding(String rule, Cause cause, String resource, String text, boolean curable) {
    Finding(String rule, Cause cause, String text, boolean curable) {
      this(rule, cause, "", text, curable);
    }
  }

  static final Finding OUT_OF_TIME =
      new Finding(
          "",
          Cause.OUT_OF_TIME,
          "the search was cut short before it found a layout or a cause",
          true);

  private final Ledger ledger;
  private final Supply supply;
  private final ClusterIndex clusterIndex;
  private final Item item;
  private final Obstacles obstacles;
  private final LayoutFinder finder;
  private final int[] eligible;

  Diagnosis(Ledger ledger, LayoutFinder finder, Item item) {
    this.ledger = ledger;
    this.finder = finder;
    this.item = item;
    supply = ledger.problem().supply();
    clusterIndex = ledger.problem().clusterIndex();
    obstacles = new Obstacles(ledger, item);
    eligible =
        item.profile().terms().size() == 1
            ? item.eligible(0)
            : IntStream.range(0, item.profile().terms().size())
                .flatMap(term -> Arrays.stream(item.eligible(term)))
                .distinct()
                .sorted()
                .toArray();
  }

  Finding finding() {
    Finding finding = unmetCondition();
    Obstacle retained =
        Catalogue.RETENTION.blocking(
            ledger.problem(), item, other -> finder.natural(other, LayoutRequest.QUICK) != null);
    if (retained == null) {
      return finding;
    }
    // More room or quota is the better cure, so that stays the cause.
    return finding.curable()
        ? new Finding(
            finding.rule(),
            finding.cause(),
            finding.resource(),
            finding.text() + "; " + retained.text() + " (" + retained.rule() + ")",
            true)
        : new Finding(
            retained.rule(),
            Cause.COPIES_MUST_STAY,
            "every other layout changes what runs: " + retained.text(),
            false);
  }

  private Finding unmetCondition() {
    if (clusterIndex.size() == 0) {
      return new Finding("", Cause.NO_CLUSTERS, "there is no cluster to run on", false);
    }
    if (eligible.length == 0) {
      return laterWave().orElseGet(this::noEligibleCluster);
    }
    Layout unhindered = layout(cluster -> Integer.MAX_VALUE, LayoutRequest.Check.NOTHING);
    if (unhindered == null) {
      return impossibleShape();
    }
    Layout withPeers =
        !item.hasPeers()
            ? unhindered
            : layout(cluster -> Integer.MAX_VALUE, LayoutRequest.Check.GROUPS);
    if (withPeers == null) {
      return closedByGroup(unhindered);
    }
    Finding oversize = Oversize.of(ledger, item, eligible);
    if (oversize != null) {
      return oversize;
    }
    Finding quota = shortOfLimit(withPeers, true);
    if (quota != null) {
      return quota;
    }
    if (layout(cluster -> ledger.totalsRoom(item, cluster, true), LayoutRequest.Check.GROUPS)
        == null) {
      return shortOfCapacity(withPeers);
    }
    Layout onNodes =
        layout(
            cluster ->
                Math.min(
                    ledger.totalsRoom(item, cluster, true), ledger.nodeRoom(item, cluster, true)),
            LayoutRequest.Check.GROUPS);
    if (onNodes == null) {
      return shortOfNodes();
    }
    Finding limit = shortOfLimit(onNodes, false);
    return Objects.requireNonNullElse(
        limit == null ? tooDear() : limit,
        new Finding(
            "",
            Cause.NO_LAYOUT_FOUND,
            "no valid layout was found within the search's effort",
            true));
  }

  private @Nullable Layout layout(IntToLongFunction room, LayoutRequest.Check check) {
    return finder.find(
        item,
        new LayoutRequest(
            cluster ->
                check != LayoutRequest.Check.NOTHING && ledger.groups().closes(item, cluster)
                    ? 0
                    : room.applyAsLong(cluster),
            cluster -> -(double) ledger.totalsRoom(item, cluster, true),
            false,
            check,
            LayoutRequest.QUICK),
        0);
  }

  /** A rollout closes every cluster to what it will start later. */
  private Optional<Finding> laterWave() {
    return item.profile().verdicts(Verdict.Bar.class).stream()
        .map(Verdict.Bar::reason)
        .filter(reason -> reason.scope() == ScopeReason.LATER_WAVE)
        .findFirst()
        .map(reason -> new Finding("", Cause.LATER_WAVE, reason.text(), false));
  }

  private Finding noEligibleCluster() {
    Map<String, List<Obstacle>> byRule = new TreeMap<>();
    for (int cluster = 0; cluster < clusterIndex.size(); cluster++) {
      obstacles.policy(cluster, 0).stream()
          .collect(Collectors.toMap(Obstacle::rule, each -> each, (first, next) -> first))
          .forEach(
              (rule, obstacle) ->
                  byRule.computeIfAbsent(rule, key -> new ArrayList<>()).add(obstacle));
    }
    List<List<Obstacle>> widestFirst =
        byRule.values().stream().sorted(Comparator.comparingInt(each -> -each.size())).toList();
    String text =
        widestFirst.stream()
            .map(
                each ->
                    (each.get(0).rule().isEmpty() ? "an operation" : each.get(0).rule())
                        + " rules out "
                        + each.size()
                        + " of "
                        + clusterIndex.size()
                        + " ("
                        + each.get(0).cluster()
                        + ": "
                        + each.get(0).text()
                        + ")")
            .collect(Collectors.joining("; "));
    return new Finding(
        widestFirst.isEmpty() ? "" : widestFirst.get(0).get(0).rule(),
        Cause.NO_ELIGIBLE_CLUSTER,
        "no cluster is eligible: " + text,
        false);
  }

  private Finding impossibleShape() {
    for (Spread spread : item.profile().spreads()) {
      int reached =
          IntStream.range(0, item.profile().terms().size())
              .map(term -> spread.domains().reachedBy(item.eligible(term)))
              .max()
              .orElse(0);
      if (reached < item.least(spread, item.minUnits())) {
        return new Finding(
            spread.reason().rule(),
            Cause.TOO_FEW_DOMAINS,
            spread.reason().text()
                + ": needs "
                + spread.range()
                + ", and the eligible clusters are in "
                + reached,
            false);
      }
    }
    long allowed = Arrays.stream(eligible).mapToLong(item::ceiling).sum();
    List<Obstacle> ceilings =
        Arrays.stream(eligible)
            .boxed()
            .flatMap(cluster -> obstacles.policy(cluster, item.units()).stream())
            .toList();
    if (!ceilings.isEmpty() && (allowed < item.minUnits() || !item.divided() || item.rigid())) {
      Obstacle first = ceilings.get(0);
      return new Finding(
          first.rule(),
          Cause.MAY_NOT_GROW,
          "needs "
              + Plural.count(item.units(), "replica")
              + "; on "
              + first.cluster()
              + ", "
              + first.text(),
          false);
    }
    List<Reason> shaping =
        Stream.concat(
                item.profile().unpruned().stream(),
                Stream.of(
                        Verdict.Ceiling.class,
                        Verdict.Skew.class,
                        Verdict.DomainWeight.class,
                        Verdict.Bound.class,
                        Verdict.Pin.class,
                        Verdict.Spread.class,
                        Verdict.Weight.class)
                    .flatMap(kind -> item.profile().verdicts(kind).stream()))
            .map(Verdict::reason)
            .toList();
    String text =
        shaping.stream().map(Reason::cited).distinct().limit(6).collect(Collectors.joining("; "));
    String subject =
        item.workload().scalesUp()
            ? "no layout that keeps its running replicas"
            : "no layout over its " + Plural.count(eligible.length, "eligible cluster");
    return new Finding(
        shaping.isEmpty() ? "" : shaping.get(0).rule(),
        Cause.CONFLICTING_CONSTRAINTS,
        subject + (text.isEmpty() ? " is valid" : " meets all of: " + text),
        false);
  }

  private Finding closedByGroup(Layout unhindered) {
    int[] closed = Arrays.stream(eligible).filter(open().negate()).toArray();
    Cause cause = Cause.CLOSED_BY_GROUP;
    if (closed.length == 0 && !item.inHardGroup()) {
      Obstacle first = obstacles.ofJoinedGroups(unhindered);
      return new Finding(first.rule(), cause, first.text(), false);
    }
    if (closed.length == 0) {
      Reason any =
          item.groups().stream().filter(Group::hard).findFirst().orElseThrow().verdict().reason();
      return new Finding(
          any.rule(), cause, any.text() + " has members whose clusters cannot change", false);
    }
    Obstacle first = obstacles.groups(closed[0]).get(0);
    return new Finding(
        first.rule(),
        cause,
        closed.length
            + " of "
            + Plural.count(eligible.length, "eligible cluster")
            + (closed.length == 1 ? " is" : " are")
            + " closed by its group ("
            + first.cluster()
            + ": "
            + first.text()
            + ")",
        false);
  }

  /**
   * With {@code everywhere}, only limits that no choice of clusters avoids, for the least that it
   * needs.
   */
  private @Nullable Finding shortOfLimit(Layout layout, boolean everywhere) {
    for (Limit limit : item.limits().all()) {
      long units =
          everywhere
              ? (Arrays.stream(eligible).allMatch(limit::covers) ? leastUnits() : 0)
              : limit.unitsOf(layout);
      for (int resource : item.demand().resources()) {
        long needed = Amounts.times(item.demand().amountOf(resource), units);
        if (limit.row(resource) >= 0 && needed > ledger.left(limit.row(resource))) {
          Obstacle over = UsageLimits.over(ledger, "", limit, resource, needed);
          return new Finding(
              over.rule(), causeOf(limit), supply.resources().get(resource), over.text(), true);
        }
      }
    }
    return null;
  }

  private @Nullable Finding tooDear() {
    LayoutRequest withRoom =
        new LayoutRequest(
            cluster -> ledger.uncappedRoom(item, cluster),
            cluster -> 0,
            false,
            true,
            LayoutRequest.Check.GROUPS,
            LayoutRequest.QUICK);
    Layout cheapest =
        item.costLimits().isEmpty()
            ? null
            : finder.find(item, finder.cheapestFirst(item, withRoom), 0);
    CostLimit limit = cheapest == null ? null : ledger.overspent(item, cheapest);
    if (cheapest == null || limit == null) {
      return null;
    }
    Obstacle over = CostLimits.over(ledger, "", limit, limit.amountOf(item, cheapest));
    return new Finding(over.rule(), Cause.OVER_LIMIT, "cost", over.text(), true);
  }

  private IntPredicate open() {
    return ledger.groups().openTo(item).and(cluster -> !ledger.groups().closes(item, cluster));
  }

  private Cause causeOf(Limit limit) {
    return ledger.problem().rulings().fleetWide(Verdict.Limit.class).stream()
            .anyMatch(each -> each.reason().equals(limit.reason()) && each.isQuota())
        ? Cause.OVER_QUOTA
        : Cause.OVER_LIMIT;
  }

  /** A duplicate that scales up does so on all its clusters. */
  private long leastUnits() {
    boolean everyCopy = !item.divided() && item.retention() != null && item.workload().scalesUp();
    return (long) item.minUnits() * (everyCopy ? Math.max(1, item.current().size()) : 1);
  }

  private Finding shortOfCapacity(Layout wanted) {
    int[] usable = Arrays.stream(eligible).filter(open()).toArray();
    String rule =
        Arrays.stream(usable)
            .mapToObj(supply::capacityReason)
            .filter(Objects::nonNull)
            .findFirst()
            .map(Reason::rule)
            .orElse("");
    int roomiest =
        Arrays.stream(usable)
            .boxed()
            .max(Comparator.comparingDouble(this::unitsThatFit))
            .orElse(eligible[0]);
    int chunk = item.divided() && item.maxClusters() > 1 ? 1 : item.minUnits();
    int scarce = scarcest(roomiest);
    String lacking = supply.resources().get(scarce);
    long whole = Amounts.times(item.demand().amountOf(scarce), item.minUnits());
    if (unitsThatFit(roomiest) < chunk) {
      int most =
          Arrays.stream(usable)
              .boxed()
              .max(Comparator.comparingLong(cluster -> ledger.left(supply.row(cluster, scarce))))
              .orElse(roomiest);
      long needed = Amounts.times(item.demand().amountOf(scarce), chunk);
      long free = ledger.left(supply.row(most, scarce));
      return new Finding(
          rule,
          Cause.OVER_CAPACITY,
          lacking,
          "needs "
              + supply.amount(scarce, whole)
              + (chunk < item.minUnits()
                  ? ", "
                      + Quantity.ofUnits(supply.resources().get(scarce), needed).roundedUp()
                      + " for each replica"
                  : "")
              + (free < needed
                  ? "; the most free on an eligible cluster is "
                      + supply.quantity(scarce, free)
                      + " ("
                      + clusterIndex.cluster(most)
                      + ")"
                  : "; the eligible cluster nearest to fitting has "
                      + supply.quantity(scarce, ledger.left(supply.row(roomiest, scarce)))
                      + " free ("
                      + clusterIndex.cluster(roomiest)
                      + ")"),
          true);
    }
    if (Arrays.stream(usable).allMatch(cluster -> ledger.totalsRoom(item, cluster, true) < chunk)) {
      // It would fit at its usual size, so an override has made it larger.
      for (int resource : item.resources()) {
        long needed = item.amountOn(roomiest, resource, chunk);
        long free = ledger.left(supply.row(roomiest, resource));
        if (needed > Math.max(0, free)) {
          return new Finding(
              rule,
              Cause.OVER_CAPACITY,
              supply.resources().get(resource),
              "needs "
                  + supply.amount(resource, needed)
                  + " under its override on "
                  + clusterIndex.cluster(roomiest)
                  + ", where "
                  + supply.quantity(resource, free)
                  + " is free",
              true);
        }
      }
    }
    for (int i = 0; (item.rigid() || item.workload().scalesUp()) && i < wanted.size(); i++) {
      int cluster = wanted.clusters()[i];
      if (unitsThatFit(cluster) < wanted.units()[i] && (item.rigid() || !item.divided())) {
        return new Finding(
            rule,
            Cause.OVER_CAPACITY,
            supply.resources().get(scarcest(cluster)),
            "its share of "
                + wanted.units()[i]
                + " on "
                + clusterIndex.cluster(cluster)
                + " "
                + obstacles.room(cluster, wanted.units()[i]).stream()
                    .findFirst()
                    .map(Obstacle::text)
                    .orElse("does not fit"),
            true);
      }
    }
    long[] rooms =
        Arrays.stream(usable)
            .mapToLong(
                cluster -> Math.min(item.ceiling(cluster), ledger.totalsRoom(item, cluster, true)))
            .sorted()
            .toArray();
    long fits = Arrays.stream(rooms).skip(Math.max(0, rooms.length - item.maxClusters())).sum();
    long roomy = Arrays.stream(rooms).filter(room -> room >= chunk).count();
    String each =
        item.workload().needs().wholeSet()
            ? "its components"
            : Plural.count(item.units(), "replica");
    return new Finding(
        rule,
        Cause.OVER_CAPACITY,
        lacking,
        item.divided() && fits < item.minUnits()
            ? "needs "
                + supply.amount(scarce, whole)
                + " for "
                + Plural.count(item.minUnits(), "replica")
                + "; the clusters that it may use together have room for "
                + fits
            : roomy
                + " of "
                + Plural.count(usable.length, "eligible cluster")
                + (roomy == 1 ? " has" : " have")
                + " room, but not enough to hold "
                + each
                + " in the spread that it needs",
        true);
  }

  private Finding shortOfNodes() {
    int roomiest =
        Arrays.stream(eligible)
            .filter(cluster -> supply.nodeReason(cluster) != null)
            .boxed()
            .max(Comparator.comparingDouble(this::unitsThatFit))
            .orElse(eligible[0]);
    List<Obstacle> found = obstacles.room(roomiest, item.units());
    Reason nodes = supply.nodeReason(roomiest);
    return new Finding(
        nodes == null ? "" : nodes.rule(),
        Cause.NO_NODE,
        found.isEmpty()
            ? "too few nodes have room"
            : found.get(found.size() - 1).text() + " (" + clusterIndex.cluster(roomiest) + ")",
        true);
  }

  private double unitsThatFit(int cluster) {
    return share(cluster, scarcest(cluster));
  }

  private int scarcest(int cluster) {
    int scarcest = item.demand().resources().length == 0 ? 0 : item.demand().resources()[0];
    for (int resource : item.demand().resources()) {
      scarcest = share(cluster, resource) < share(cluster, scarcest) ? resource : scarcest;
    }
    return scarcest;
  }

  private double share(int cluster, int resource) {
    return (double) ledger.left(supply.row(cluster, resource))
        / Math.max(1, item.demand().amountOf(resource));
  }
}
