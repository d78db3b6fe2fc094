package dev.berth.engine.explain;

import dev.berth.engine.constraint.Obstacles;
import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Workload;
import dev.berth.engine.problem.CostLimit;
import dev.berth.engine.problem.Gang;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.Plural;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Asks the layout finder what would place a lifted item, and which rules rule each other out. */
final class Remedies {

  /** How many counts are tried in turn, from the most that there is room for. */
  private static final int COUNTS_TRIED = 16;

  private final Ledger ledger;
  private final Problem problem;

  private final LayoutFinder finder;
  private final Item item;
  private final List<Verdict> verdicts;

  Remedies(Ledger ledger, Item item) {
    this.ledger = ledger;
    this.item = item;
    problem = ledger.problem();

    finder = new LayoutFinder(ledger);
    verdicts = problem.rulings().binding(item.workload());
  }

  /**
   * Each of these alone places it. More room comes first, least first, then less work, then fewer
   * rules.
   */
  List<String> remedies() {
    List<String> remedies = new ArrayList<>();
    // What would make one member fit does not place the others.
    Gang gang = GangDiagnosis.holdingBack(item);
    if (gang == null) {
      remedies.addAll(new RoomRemedies(ledger, item).remedies());
      fewerReplicas().ifPresent(remedies::add);
    }
    for (Reason reason : gang == null ? reasons() : List.of(gang.verdict().reason())) {
      String exemption = Exemptions.from(reason);
      Item freed = without(Set.of(reason.rule()));
      Layout layout = exemption == null ? null : finder.natural(freed, LayoutRequest.THOROUGH);
      if (layout != null) {
        remedies.add(
            exemption + ", and it goes to " + Obstacles.listed(problem.sharesOf(freed, layout)));
      }
    }
    return remedies;
  }

  /**
   * A set of rules that leaves no layout in an empty, boundless fleet, and from which none can go.
   */
  List<List<String>> conflicts() {
    if (problem.clusterIndex().size() == 0 || possible(Set.of())) {
      return List.of();
    }
    Set<String> dropped = new HashSet<>();
    List<String> needed = new ArrayList<>();
    for (Reason reason : reasons()) {
      String rule = reason.rule();
      dropped.add(rule);
      if (possible(dropped)) {
        dropped.remove(rule);
        needed.add(rule);
      }
    }
    return needed.size() > 1 ? List.of(needed) : List.of();
  }

  private boolean possible(Set<String> dropped) {
    return finder.find(without(dropped), boundless(LayoutRequest.THOROUGH), 0) != null;
  }

  /** For the natural layout if every cluster had room. */
  static LayoutRequest boundless(int effort) {
    return new LayoutRequest(
        cluster -> Integer.MAX_VALUE, cluster -> 0, true, LayoutRequest.Check.GROUPS, effort);
  }

  /** How it is divided is part of what it is, so that stays. */
  private static boolean restricts(Verdict verdict) {
    return !(verdict instanceof Verdict.Divide || verdict instanceof Verdict.Replan);
  }

  /** A reason from each rule that restricts it. */
  private Collection<Reason> reasons() {
    return Stream.concat(
            verdicts.stream().filter(Remedies::restricts).map(Verdict::reason),
            Stream.concat(
                item.limits().all().stream().map(Limit::reason),
                item.costLimits().stream().map(CostLimit::reason)))
        .filter(reason -> reason.scope() == null)
        .collect(Collectors.toMap(Reason::rule, each -> each, (first, next) -> first, TreeMap::new))
        .values();
  }

  private Item without(Set<String> rules) {
    List<Verdict> kept =
        verdicts.stream()
            .filter(verdict -> !restricts(verdict) || !rules.contains(verdict.reason().rule()))
            .toList();
    return problem.variant(item, item.workload(), kept, reason -> !rules.contains(reason.rule()));
  }

  /**
   * A count that was found to fit, which need not be the largest. Bisection alone would miss those
   * between counts that a constraint forbids, as a ceiling of 50% forbids odd ones on two clusters.
   */
  private Optional<String> fewerReplicas() {
    int replicas = item.workload().needs().wholeSet() ? 0 : item.workload().replicas();
    int best = 0;
    for (int low = 1, high = replicas - 1; low <= high; ) {
      int middle = (low + high) >>> 1;
      if (fits(middle)) {
        best = middle;
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    LongSummaryStatistics room =
        IntStream.range(0, problem.clusterIndex().size())
            .filter(item::mayUse)
            .mapToLong(cluster -> Math.min(replicas, ledger.room(item, cluster, true)))
            .summaryStatistics();
    int most =
        (int) Math.min(replicas - 1, item.divided() ? room.getSum() : Math.max(0, room.getMax()));
    for (int count = most; count > Math.max(best, most - COUNTS_TRIED); count--) {
      best = fits(count) ? count : best;
    }
    return best == 0
        ? Optional.empty()
        : Optional.of("run " + Plural.count(best, "replica") + " instead of " + replicas);
  }

  private boolean fits(int replicas) {
    Needs needs = item.workload().needs();
    Needs fewer = new Needs(replicas, needs.requirements(), needs.components());
    Workload smaller = item.workload().toBuilder().needs(fewer).build();
    Item variant = problem.variant(item, smaller, verdicts, reason -> true);
    return finder.natural(variant, LayoutRequest.THOROUGH) != null;
  }
}
