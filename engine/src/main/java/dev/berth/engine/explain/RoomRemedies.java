package dev.berth.engine.explain;

import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.problem.CostLimit;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Supply;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The room or quota that would place a lifted item. */
final class RoomRemedies {
  private static final int MOST_CLUSTERS_NAMED = 3;

  private final Ledger ledger;
  private final Problem problem;
  private final Supply supply;
  private final LayoutFinder finder;
  private final Item item;

  RoomRemedies(Ledger ledger, Item item) {
    this.ledger = ledger;
    this.item = item;
    problem = ledger.problem();
    supply = problem.supply();
    finder = new LayoutFinder(ledger);
  }

  private record Shortage(double size, String text, boolean enlarges) {}

  /**
   * Lets one cluster at a time, and failing that all of them, have boundless room, and sees what is
   * used.
   */
  List<String> remedies() {
    List<Layout> layouts = new ArrayList<>();
    for (int index = 0; index < problem.clusterIndex().size(); index++) {
      int boundless = index;
      IntToLongFunction room =
          cluster ->
              cluster == boundless
                  ? Integer.MAX_VALUE
                  : Math.min(
                      ledger.totalsRoom(item, cluster, true), ledger.nodeRoom(item, cluster, true));
      layouts.add(find(room, cluster -> cluster == boundless ? 1 : 0, LayoutRequest.QUICK));
    }
    if (layouts.stream().allMatch(Objects::isNull)) {
      IntToDoubleFunction roomiestFirst =
          cluster -> -(double) ledger.totalsRoom(item, cluster, true);
      layouts.add(find(cluster -> Integer.MAX_VALUE, roomiestFirst, LayoutRequest.THOROUGH));
    }

    return layouts.stream()
        .filter(Objects::nonNull)
        .map(this::shortage)
        .filter(each -> !each.text.isEmpty())
        .sorted(Comparator.comparingDouble(Shortage::size))
        .distinct()
        .limit(MOST_CLUSTERS_NAMED)
        .map(each -> each.text + precedence(each.enlarges))
        .toList();
  }

  private @Nullable Layout find(IntToLongFunction room, IntToDoubleFunction cost, int effort) {
    return finder.find(
        item, new LayoutRequest(room, cost, false, LayoutRequest.Check.GROUPS, effort), 0);
  }

  /** New room goes to whoever comes first, or to several that it holds in place of one. */
  private String precedence(boolean enlarges) {
    List<Item> rivals =
        problem.movable().stream()
            .filter(
                other ->
                    !other.equals(item)
                        && other.priority() >= item.priority()
                        && waits(other)
                        && couldUseRoom(other, enlarges))
            .toList();
    if (rivals.isEmpty() || (rivals.size() == 1 && rivals.get(0).rank() > item.rank())) {
      return "";
    }
    return " and raise its priority above "
        + rivals.stream().mapToInt(Item::priority).max().orElseThrow()
        + ", since other work waits for room too";
  }

  private boolean waits(Item other) {
    Layout layout = ledger.layout(other);
    if (!layout.placed() && other.role() == Item.Role.OPEN) {
      return true;
    }
    return other.fanOut()
        ? layout.size() < other.eligible(Math.max(0, layout.term())).length
        : layout.total() < other.units();
  }

  private boolean couldUseRoom(Item other, boolean enlarges) {
    return IntStream.range(0, other.profile().terms().size())
        .mapToObj(other::eligible)
        .filter(eligible -> eligible.length > 0)
        .anyMatch(
            eligible ->
                enlarges || new CapacityDiagnosis(ledger, other, eligible).oversize() == null);
  }

  /** A row that is over already has to make that up first. */
  private long lack(int row, long needed) {
    return needed > ledger.left(row) ? needed - ledger.left(row) + supply.excess(row) : 0;
  }

  private Shortage shortage(Layout layout) {
    StringJoiner text = new StringJoiner(" and ");

    double size = 0;
    boolean enlarges = false;
    for (int i = 0; i < layout.size() && !item.profile().waived(); i++) {
      int cluster = layout.clusters()[i];
      String name = problem.clusterIndex().cluster(cluster).name();
      StringJoiner freed = new StringJoiner(", ", "free ", " on " + name).setEmptyValue("");
      StringJoiner added = new StringJoiner(", ", "add ", " to " + name).setEmptyValue("");
      for (int resource : item.resources()) {
        int row = supply.row(cluster, resource);
        long needed = item.amountOn(cluster, resource, layout.units()[i]);
        long lack = lack(row, needed);
        if (lack > 0) {
          // Nobody can free what the cluster does not have.
          (needed > supply.size(row) ? added : freed).add(supply.amount(resource, lack));
          size += (double) lack / Math.max(1, item.demand().amountOf(resource));
        }
      }
      enlarges |= added.length() > 0;
      for (StringJoiner part : List.of(added, freed)) {
        if (part.length() > 0) {
          text.add(part.toString());
        }
      }
      long seatless = layout.units()[i] - ledger.nodeRoom(item, cluster, true);
      if (seatless > 0) {
        String what =
            item.workload().needs().wholeSet() ? "its components" : seatless + " more of its pods";
        text.add("make room on " + name + "'s nodes for " + what);
        size += (double) seatless;
      }
    }
    for (Limit limit : item.limits().all()) {
      for (int resource : item.resources()) {
        int row = limit.row(resource);
        long lack = row < 0 ? 0 : lack(row, limit.amountOf(item, resource, limit.unitsOf(layout)));
        if (lack > 0) {
          text.add(
              "allow " + supply.amount(resource, lack) + " more under " + limit.reason().text());
          size += (double) lack / Math.max(1, item.demand().amountOf(resource));
        }
      }
    }
    for (CostLimit limit : item.costLimits()) {
      long needed = limit.amountOf(item, layout);
      long lack = lack(limit.row(), needed);
      if (lack > 0) {
        text.add("allow " + CostLimit.text(lack) + " more under " + limit.reason().text());
        size += (double) lack / (double) Math.max(1, ledger.left(limit.row()));
      }
    }
    return new Shortage(size, text.toString(), enlarges);
  }
}
