package dev.berth.engine.explain;

import dev.berth.engine.layout.Aim;
import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Workload;
import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Demand;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;

/** Asks the layout finder what would place a lifted item, and which rules rule each other out. */
final class Remedies {
  private static final int MOST_CLUSTERS_NAMED = 3;

  private final Ledger ledger;
  private final Problem problem;
  private final Supply supply;
  private final LayoutFinder finder;
  private final Item item;
  private final List<Verdict> verdicts;

  Remedies(Ledger ledger, Item item) {
    this.ledger = ledger;
    this.item = item;
    problem = ledger.problem();
    supply = problem.supply();
    finder = new LayoutFinder(ledger);
    verdicts = problem.rulings().binding(item.workload());
  }

  /**
   * Each of these alone places it. More room comes first, least first, then less work, then fewer
   * rules.
   */
  List<String> remedies() {
    List<String> remedies = new ArrayList<>(moreRoom());
    fewerReplicas().ifPresent(remedies::add);
    for (String rule : rules()) {
      Item freed = without(Set.of(rule));
      Layout layout = finder.natural(freed, Aim.THOROUGH);
      if (layout != null) {
        remedies.add(
            "exempt it from the rule "
                + rule
                + ", and it goes to "
                + Obstacles.listed(problem.sharesOf(freed, layout)));
      }
    }
    return remedies;
  }

  /**
   * A set of rules that leaves no layout in an empty, boundless fleet, and from which none can go.
   */
  List<List<String>> conflicts() {
    if (problem.geography().size() == 0 || possible(Set.of())) {
      return List.of();
    }
    Set<String> dropped = new HashSet<>();
    List<String> needed = new ArrayList<>();
    for (String rule : rules()) {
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
            new Aim(
                cluster -> Integer.MAX_VALUE, cluster -> 0, true, Aim.Check.GROUPS, Aim.THOROUGH),
            0)
        != null;
  }

  /** The rules that restrict it. How it is divided is part of what it is, so that stays. */
  private List<String> rules() {
    return Stream.concat(
            verdicts.stream()
                .filter(
                    verdict ->
                        !(verdict instanceof Verdict.Divide || verdict instanceof Verdict.Replan))
                .map(Verdict::reason),
            item.limits().all().stream().map(Limit::reason))
        .map(Reason::rule)
        .distinct()
        .sorted()
        .toList();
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
      if (finder.natural(problem.variant(item, smaller, verdicts, reason -> true), Aim.THOROUGH)
          != null) {
        best = middle;
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return best == 0
        ? Optional.empty()
        : Optional.of("run " + best + " replicas instead of " + needs.replicas());
  }

  private record Shortage(double size, String text) {}

  /**
   * Lets one cluster at a time, and failing that all of them, have boundless room, and sees what is
   * used.
   */
  private List<String> moreRoom() {
    List<Layout> layouts = new ArrayList<>();
    for (int index = 0; index < problem.geography().size(); index++) {
      int boundless = index;
      IntToLongFunction room =
          cluster ->
              cluster == boundless
                  ? Integer.MAX_VALUE
                  : Math.min(
                      ledger.totalsRoom(item, cluster, true), ledger.nodeRoom(item, cluster, true));
      layouts.add(
          finder.find(
              item,
              new Aim(
                  room,
                  cluster -> cluster == boundless ? 1 : 0,
                  false,
                  Aim.Check.GROUPS,
                  Aim.QUICK),
              0));
    }
    if (layouts.stream().allMatch(Objects::isNull)) {
      layouts.add(
          finder.find(
              item,
              new Aim(
                  cluster -> Integer.MAX_VALUE,
                  cluster -> -(double) ledger.totalsRoom(item, cluster, true),
                  false,
                  Aim.Check.GROUPS,
                  Aim.THOROUGH),
              0));
    }
    return layouts.stream()
        .filter(Objects::nonNull)
        .map(this::shortage)
        .filter(each -> !each.text.isEmpty())
        .sorted(Comparator.comparingDouble(Shortage::size))
        .map(Shortage::text)
        .distinct()
        .limit(MOST_CLUSTERS_NAMED)
        .toList();
  }

  private Shortage shortage(Layout layout) {
    Obstacles words = new Obstacles(ledger, item);
    StringJoiner text = new StringJoiner(" and ");
    Demand demand = item.demand();
    double size = 0;
    for (int i = 0; i < layout.size() && !item.profile().waived(); i++) {
      int cluster = layout.clusters()[i];
      StringJoiner missing =
          new StringJoiner(", ", "free ", " on " + problem.geography().cluster(cluster))
              .setEmptyValue("");
      for (int k = 0; k < demand.resources().length; k++) {
        long lack =
            Amounts.times(demand.amounts()[k], layout.units()[i])
                - ledger.left(supply.row(cluster, demand.resources()[k]));
        if (lack > 0) {
          missing.add(words.amount(demand.resources()[k], lack));
          size += (double) lack / demand.amounts()[k];
        }
      }
      if (missing.length() > 0) {
        text.add(missing.toString());
      }
      long seatless = layout.units()[i] - ledger.nodeRoom(item, cluster, true);
      if (seatless > 0) {
        text.add(
            "make room on "
                + problem.geography().cluster(cluster)
                + "'s nodes for "
                + (item.workload().needs().wholeSet()
                    ? "its components"
                    : seatless + " more of its pods"));
        size += (double) seatless;
      }
    }
    for (Limit limit : item.limits().all()) {
      for (int k = 0; k < demand.resources().length; k++) {
        int row = limit.row(demand.resources()[k]);
        long lack =
            row < 0
                ? 0
                : Amounts.times(demand.amounts()[k], limit.unitsOf(layout)) - ledger.left(row);
        if (lack > 0) {
          text.add(
              "allow "
                  + words.amount(demand.resources()[k], lack)
                  + " more under "
                  + limit.reason().text());
          size += (double) lack / demand.amounts()[k];
        }
      }
    }
    return new Shortage(size, text.toString());
  }
}
