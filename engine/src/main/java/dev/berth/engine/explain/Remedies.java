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
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks the layout finder what would place a lifted item, and which rules rule each other out. */
final class Remedies {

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
    return finder.find(
            without(dropped),
            new LayoutRequest(
                cluster -> Integer.MAX_VALUE,
                cluster -> 0,
                true,
                LayoutRequest.Check.GROUPS,
                LayoutRequest.THOROUGH),
            0)
        != null;
  }

  /**
   * A reason from each rule that restricts it. How it is divided is part of what it is, so that
   * stays.
   */
  private Collection<Reason> reasons() {
    return Stream.concat(
            verdicts.stream()
                .filter(
                    verdict ->
                        !(verdict instanceof Verdict.Divide || verdict instanceof Verdict.Replan))
                .map(Verdict::reason),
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
            .filter(
                verdict ->
                    verdict instanceof Verdict.Divide
                        || verdict instanceof Verdict.Replan
                        || !rules.contains(verdict.reason().rule()))
            .toList();
    return problem.variant(item, item.workload(), kept, reason -> !rules.contains(reason.rule()));
  }

  private Optional<String> fewerReplicas() {
    Needs needs = item.workload().needs();
    int best = 0;
    for (int low = 1, high = needs.wholeSet() ? 0 : needs.replicas() - 1; low <= high; ) {
      int middle = (low + high) >>> 1;
      Workload smaller =
          item.workload().toBuilder()
              .needs(new Needs(middle, needs.requirements(), needs.components()))
              .build();
      if (finder.natural(
              problem.variant(item, smaller, verdicts, reason -> true), LayoutRequest.THOROUGH)
          != null) {
        best = middle;
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return best == 0
        ? Optional.empty()
        : Optional.of("run " + Plural.count(best, "replica") + " instead of " + needs.replicas());
  }
}
