package dev.berth.engine.explain;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.constraint.CostLimits;
import dev.berth.engine.constraint.Obstacles;
import dev.berth.engine.constraint.UsageLimits;
import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.layout.LayoutRequest;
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
    if (finding.curable()) {
      String text = finding.text() + "; " + retained.text() + " (" + retained.rule() + ")";
      return new Finding(finding.rule(), finding.cause(), finding.resource(), text, true);
    }
    String text = "every other layout changes what runs: " + retained.text();
    return new Finding(retained.rule(), Cause.COPIES_MUST_STAY, text, false);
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
    CapacityDiagnosis capacity = new CapacityDiagnosis(ledger, item, eligible);
    Finding oversize = capacity.oversize();
    if (oversize != null) {
      return oversize;
    }
    Finding quota = shortOfLimit(withPeers, true);
    if (quota != null) {
      return quota;
    }
    if (layout(cluster -> ledger.totalsRoom(item, cluster, true), LayoutRequest.Check.GROUPS)
        == null) {
      return capacity.shortOfRoom(withPeers, Arrays.stream(eligible).filter(open()).toArray());
    }
    Layout onNodes =
        layout(
            cluster ->
                Math.min(
                    ledger.totalsRoom(item, cluster, true), ledger.nodeRoom(item, cluster, true)),
            LayoutRequest.Check.GROUPS);
    if (onNodes == null) {
      return capacity.shortOfNodes();
    }
    Finding limit = shortOfLimit(onNodes, false);
    return Objects.requireNonNullElse(limit == null ? tooDear() : limit, Finding.NO_LAYOUT_FOUND);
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
    String text = widestFirst.stream().map(this::rulesOut).collect(Collectors.joining("; "));
    return new Finding(
        widestFirst.isEmpty() ? "" : widestFirst.get(0).get(0).rule(),
        Cause.NO_ELIGIBLE_CLUSTER,
        "no cluster is eligible: " + text,
        false);
  }

  private String rulesOut(List<Obstacle> ofOneRule) {
    Obstacle first = ofOneRule.get(0);
    String who = first.rule().isEmpty() ? "an operation" : first.rule();
    return "%s rules out %s of %s (%s: %s)"
        .formatted(who, ofOneRule.size(), clusterIndex.size(), first.cluster(), first.text());
  }

  private Finding impossibleShape() {
    for (Spread spread : item.profile().spreads()) {
      int reached =
          IntStream.range(0, item.profile().terms().size())
              .map(term -> spread.domains().reachedBy(item.eligible(term)))
              .max()
              .orElse(0);
      if (reached < item.least(spread, item.minUnits())) {
        String text =
            "%s: needs %s, and the eligible clusters are in %s"
                .formatted(spread.reason().text(), spread.range(), reached);
        return new Finding(spread.reason().rule(), Cause.TOO_FEW_DOMAINS, text, false);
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
      String text =
          "needs %s; on %s, %s"
              .formatted(Plural.count(item.units(), "replica"), first.cluster(), first.text());
      return new Finding(first.rule(), Cause.MAY_NOT_GROW, text, false);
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
    String all = Plural.count(eligible.length, "eligible cluster");
    String verb = closed.length == 1 ? "is" : "are";
    String text =
        "%s of %s %s closed by its group (%s: %s)"
            .formatted(closed.length, all, verb, first.cluster(), first.text());
    return new Finding(first.rule(), cause, text, false);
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
}
