package dev.berth.engine.explain;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Topology;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Apportionment;
import dev.berth.engine.problem.Breaches;
import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Spread;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;

/** What stands between a lifted item and a cluster or a layout, each with its rule and numbers. */
public final class Obstacles {
  /**
   * In a larger group, naming the peer for each pending member would cost the square of its size.
   */
  private static final int MOST_PEERS_SEARCHED = 500;

  private final Ledger ledger;
  private final Problem problem;
  private final Supply supply;
  private final Item item;
  private final List<Verdict> verdicts;

  public Obstacles(Ledger ledger, Item item) {
    this.ledger = ledger;
    this.item = item;
    problem = ledger.problem();
    supply = problem.supply();
    verdicts = List.copyOf(new LinkedHashSet<>(problem.rulings().binding(item.workload())));
  }

  <T extends Verdict> List<T> verdicts(Class<T> kind) {
    return verdicts.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** The verdicts that keep it off the cluster, or from having that many units there. */
  List<Obstacle> policy(int index, int units) {
    Cluster cluster = problem.clusterIndex().cluster(index);
    boolean resident = item.current().has(index);
    List<Obstacle> found = new ArrayList<>();
    for (Verdict verdict : verdicts) {
      if (verdict instanceof Verdict.Confine confine && !confine.clusters().matches(cluster)) {
        found.add(
            firm(
                cluster,
                confine.reason(),
                confine.reason().text() + ": " + confine.clusters().mismatch(cluster)));
      } else if (verdict instanceof Verdict.Bar bar && bar.cluster().matches(cluster)) {
        boolean grows =
            bar.closure() == Verdict.Closure.FREEZE && units > item.current().unitsOn(index);
        if (bar.closure() == Verdict.Closure.DENY || !resident || grows) {
          found.add(firm(cluster, bar.reason(), bar.reason().text()));
        }
      } else if (verdict instanceof Verdict.Bound bound
          && bound.cluster().matches(cluster)
          && units > bound.ceiling()) {
        found.add(
            firm(
                cluster,
                bound.reason(),
                bound.reason().text() + ": at most " + bound.ceiling() + " here, needs " + units));
      } else if (verdict instanceof Verdict.Pin pin && item.pinned() && !resident) {
        found.add(firm(cluster, pin.reason(), pin.reason().text() + ": it keeps its clusters"));
      }
    }
    List<Verdict.Alternative> terms = verdicts(Verdict.Alternative.class);
    boolean spills =
        item.workload().needs().runsPods()
            && verdicts(Verdict.Overflow.class).stream()
                .anyMatch(tier -> tier.clusters().matches(cluster));
    if (!spills && terms.stream().noneMatch(term -> term.clusters().matches(cluster))) {
      terms.forEach(
          term ->
              found.add(
                  firm(
                      cluster,
                      term.reason(),
                      term.reason().text() + ": " + term.clusters().mismatch(cluster))));
    }
    return found;
  }

  /** The hard groups that close the cluster, each with a peer that is the cause. */
  List<Obstacle> groups(int cluster) {
    List<Obstacle> found = new ArrayList<>();
    for (Group group : item.groups()) {
      if (group.hard() && !ledger.groups().openTo(item, group).test(cluster)) {
        found.add(peerObstacle(group, cluster));
      }
    }
    return found;
  }

  Obstacle peerObstacle(Group group, int cluster) {
    BitSet here = group.domains().covering(new int[] {cluster});
    String peer =
        group.members().stream()
            .limit(MOST_PEERS_SEARCHED)
            .filter(
                member ->
                    !ledger.lifted(member)
                        && ledger.layout(member).size() > 0
                        && group
                                .domains()
                                .covering(ledger.layout(member).clusters())
                                .intersects(here)
                            != group.together())
            .findFirst()
            .map(Item::toString)
            .orElse("a member");
    Reason reason = group.verdict().reason();
    return firm(
        problem.clusterIndex().cluster(cluster),
        reason,
        reason.text()
            + " "
            + group.verdict().group()
            + ": "
            + peer
            + (group.together() ? " is not in this " : " is in this ")
            + group.domains().topology());
  }

  /** Each resource, limit or node size that keeps that many units off the cluster. */
  List<Obstacle> room(int cluster, int units) {
    List<Obstacle> found = new ArrayList<>();
    String name = problem.clusterIndex().cluster(cluster).name();
    Reason capacity = supply.capacityReason(cluster);
    for (int resource : item.resources()) {
      long needed = item.amountOn(cluster, resource, units);
      long left = ledger.left(supply.row(cluster, resource));
      if (capacity != null && !item.profile().waived() && needed > left) {
        found.add(
            new Obstacle(
                name,
                capacity.rule(),
                "needs " + amount(resource, needed) + ", " + quantity(resource, left) + " is free",
                true));
      }
      for (Limit limit : item.limits().on(cluster)) {
        long counted = limit.amountOf(item, resource, units);
        if (limit.row(resource) >= 0 && counted > ledger.left(limit.row(resource))) {
          found.add(overLimit(name, limit, resource, counted));
        }
      }
    }
    Reason nodes = supply.nodeReason(cluster);
    long seats = nodes == null ? units : ledger.nodeRoom(item, cluster, true);
    if (nodes != null && seats < units) {
      String wanted =
          item.workload().needs().wholeSet()
              ? "its components do not fit the free nodes together"
              : "needs nodes for "
                  + units
                  + " x ("
                  + item.workload().needs().unitParts().get(0).requirements().requests().roundedUp()
                  + "), and those that it may use fit "
                  + seats;
      found.add(new Obstacle(name, nodes.rule(), wanted, true));
    }
    return found;
  }

  Obstacle overLimit(String cluster, Limit limit, int resource, long needed) {
    return new Obstacle(
        cluster,
        limit.reason().rule(),
        "needs "
            + amount(resource, needed)
            + "; "
            + limit.reason().text()
            + " leaves "
            + quantity(resource, ledger.left(limit.row(resource))),
        true);
  }

  /** What the layout breaks of the item's own verdicts. */
  List<Obstacle> breaches(Layout layout) {
    List<Obstacle> found = new ArrayList<>();
    for (int i = 0; i < layout.size(); i++) {
      found.addAll(policy(layout.clusters()[i], layout.units()[i]));
    }
    if (found.isEmpty() && Breaches.denied(item, layout) > 0) {
      name(Verdict.Alternative.class, "its clusters are not all in one affinity term", found);
    }
    for (Spread spread :
        Breaches.spread(item, layout) > 0 ? item.profile().spreads() : List.<Spread>of()) {
      int reached = spread.domains().reachedBy(layout.clusters());
      if (reached < item.least(spread, layout.total()) || reached > spread.max()) {
        found.add(
            new Obstacle(
                "",
                spread.reason().rule(),
                spread.reason().text() + ": needs " + range(spread) + ", found " + reached,
                false));
      }
    }
    found.addAll(RetentionObstacles.against(problem, item, layout));
    IntPredicate open = ledger.groups().openTo(item);
    if (Breaches.bounds(item, layout) > 0) {
      boundBreaches(layout, found);
    }
    if (Breaches.skew(item, layout, open) > 0) {
      verdicts(Verdict.Skew.class)
          .forEach(
              skew ->
                  found.add(
                      new Obstacle(
                          "",
                          skew.reason().rule(),
                          skew.reason().text()
                              + ": needs a skew of at most "
                              + skew.max()
                              + " by "
                              + skew.topology()
                              + ", found "
                              + listed(totals(skew.topology(), layout)),
                          false)));
    }
    boolean kept = layout.sameAs(item.current().under(layout.term()));
    if (kept
        ? Apportionment.adrift(item, layout, open) > 0
        : Apportionment.misplaced(item, layout, open) > 0) {
      name(
          !item.rigid()
              ? Verdict.DomainWeight.class
              : verdicts(Verdict.Weight.class).isEmpty()
                  ? Verdict.Divide.class
                  : Verdict.Weight.class,
          "the replicas are not split as the weights say",
          found);
    }
    return found;
  }

  private void boundBreaches(Layout layout, List<Obstacle> found) {
    for (Verdict.Bound bound : verdicts(Verdict.Bound.class)) {
      int units = layout.unitsOn(problem.clusterIndex().indexOf(bound.cluster().name()));
      if (units < bound.floor()) {
        found.add(
            firm(
                bound.cluster(),
                bound.reason(),
                bound.reason().text()
                    + ": needs at least "
                    + bound.floor()
                    + " here, found "
                    + units));
      }
    }
    for (Verdict.Ceiling ceiling : verdicts(Verdict.Ceiling.class)) {
      int most = ceiling.replicasOf((int) Math.min(Integer.MAX_VALUE, layout.total()));
      Map<String, Long> totals = totals(ceiling.topology(), layout);
      if (totals.values().stream().anyMatch(total -> total > most)) {
        found.add(
            new Obstacle(
                "",
                ceiling.reason().rule(),
                ceiling.reason().text()
                    + ": at most "
                    + most
                    + " in one "
                    + ceiling.topology()
                    + ", found "
                    + listed(totals),
                false));
      }
    }
    if (item.pinned()
        && Arrays.stream(item.current().clusters()).anyMatch(cluster -> !layout.has(cluster))) {
      name(Verdict.Pin.class, "it keeps its clusters", found);
    }
  }

  private static String listed(Map<String, Long> totals) {
    return totals.entrySet().stream()
        .map(each -> each.getValue() + " in " + each.getKey())
        .collect(Collectors.joining(", "));
  }

  static String listed(List<?> things) {
    return things.stream().map(Object::toString).collect(Collectors.joining(", "));
  }

  private Map<String, Long> totals(Topology topology, Layout layout) {
    Map<String, Long> totals = new TreeMap<>();
    for (int i = 0; i < layout.size(); i++) {
      String domain =
          topology.domainsOf(problem.clusterIndex().cluster(layout.clusters()[i])).stream()
              .findFirst()
              .orElse("unset");
      totals.merge(domain, (long) layout.units()[i], Long::sum);
    }
    return totals;
  }

  /** The first reason why the layout cannot be booked now. */
  public Obstacle firstAgainst(Layout layout) {
    List<Obstacle> found = breaches(layout);
    for (int i = 0; found.isEmpty() && i < layout.size(); i++) {
      found.addAll(room(layout.clusters()[i], layout.units()[i]));
      found.addAll(groups(layout.clusters()[i]));
    }
    int row = ledger.overdrawnRow(item, layout);
    for (Limit limit : item.limits().touching(layout)) {
      for (int resource : item.demand().resources()) {
        if (row >= 0 && limit.row(resource) == row) {
          found.add(
              overLimit(
                  "",
                  limit,
                  resource,
                  Amounts.times(item.demand().amountOf(resource), limit.unitsOf(layout))));
        }
      }
    }
    name(Verdict.Member.class, "it does not go with where the other members are", found);
    return found.isEmpty() ? new Obstacle("", "", "it is not valid", false) : found.get(0);
  }

  private void name(Class<? extends Verdict> kind, String text, List<Obstacle> found) {
    Verdict verdict = Prevailing.first(verdicts, kind);
    if (verdict != null) {
      found.add(new Obstacle("", verdict.reason().rule(), text, false));
    }
  }

  static String range(Spread spread) {
    String bounds =
        !spread.limited()
            ? "at least " + spread.min()
            : spread.min() == spread.max()
                ? "exactly " + spread.min()
                : spread.min() + " to " + spread.max();
    return bounds + (spread.limited() && spread.max() == 1 ? " group" : " groups");
  }

  /** What is needed, never understated. */
  String amount(int resource, long units) {
    String name = supply.resources().get(resource);
    return Quantity.ofUnits(name, Math.max(0, units)).roundedUp() + " " + name;
  }

  /** What there is, never overstated. */
  Quantity quantity(int resource, long units) {
    return Quantity.ofUnits(supply.resources().get(resource), Math.max(0, units)).roundedDown();
  }

  private static Obstacle firm(Cluster cluster, Reason reason, String text) {
    return new Obstacle(cluster.name(), reason.rule(), text, false);
  }
}
