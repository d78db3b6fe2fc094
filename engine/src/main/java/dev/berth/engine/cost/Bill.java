package dev.berth.engine.cost;

import dev.berth.engine.plan.Cost;
import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.GroupOccupancy;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.MemberDomains;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Profile;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.problem.Surcharge;
import dev.berth.engine.verdict.Verdict;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one plan costs, by rule, cluster and namespace. */
public final class Bill {
  private final Problem problem;
  private final Map<String, Double> byRule = new TreeMap<>();
  private final Map<String, Double> byCluster = new TreeMap<>();
  private final Map<String, Double> byNamespace = new TreeMap<>();
  private final Map<Profile, Map<String, long[]>> dislikes = new HashMap<>();
  private double total;

  public Bill(Ledger ledger) {
    problem = ledger.problem();
    for (Item item : problem.items()) {
      Layout layout = ledger.layout(item);
      problem
          .tariff()
          .itemise(
              item, layout, (cluster, reason, cost) -> add(item, cluster, reason.rule(), cost));
      addPreferences(item, layout);
    }
    ledger
        .penalties()
        .itemiseAll(
            ledger, item -> (rule, cost) -> addPenalty(item, ledger.layout(item), rule, cost));
    problem.groups().stream()
        .filter(group -> !group.hard())
        .forEach(group -> addFriction(group, ledger));
    double[] nothing = new double[problem.supply().resources().size()];
    for (int cluster = 0; cluster < problem.clusterIndex().size(); cluster++) {
      for (Surcharge each : problem.tariff().surcharges(cluster)) {
        add(null, cluster, each.reason().rule(), each.cost(ledger, cluster, nothing));
      }
    }
    problem
        .rulings()
        .fleetWide(Verdict.Balance.class)
        .forEach(verdict -> addBalance(verdict, ledger));
  }

  /** The plan on the ledger, beside what runs now. */
  public static Cost of(Ledger ledger, double bound, List<Cost.Point> curve) {
    Bill before = new Bill(new Ledger(ledger.problem()));
    Bill after = new Bill(ledger);
    return new Cost(
        before.total,
        after.total,
        Math.min(bound, after.total),
        lines(before.byRule, after.byRule),
        lines(before.byCluster, after.byCluster),
        lines(before.byNamespace, after.byNamespace),
        curve);
  }

  public double total() {
    return total;
  }

  /** The part of the total that soft rules charge. */
  public double penalties() {
    return problem.softRules().stream()
        .mapToDouble(rule -> byRule.getOrDefault(rule.name(), 0.0))
        .sum();
  }

  private static List<Cost.Line> lines(Map<String, Double> before, Map<String, Double> after) {
    return Stream.concat(before.keySet().stream(), after.keySet().stream())
        .distinct()
        .sorted()
        .map(
            name ->
                new Cost.Line(name, before.getOrDefault(name, 0.0), after.getOrDefault(name, 0.0)))
        .toList();
  }

  private void add(@Nullable Item item, int cluster, String rule, double cost) {
    if (cost != 0) {
      total += cost;
      byRule.merge(rule, cost, Double::sum);
      byCluster.merge(problem.clusterIndex().cluster(cluster).name(), cost, Double::sum);
      if (item != null) {
        byNamespace.merge(item.workload().namespace(), cost, Double::sum);
      }
    }
  }

  /** A penalty is on a layout as a whole, so its clusters share it equally. */
  private void addPenalty(Item item, Layout layout, String rule, double cost) {
    for (int cluster : layout.clusters()) {
      add(item, cluster, rule, cost / layout.size());
    }
  }

  private void addPreferences(Item item, Layout layout) {
    dislikes
        .computeIfAbsent(item.profile(), this::dislikesByRule)
        .forEach(
            (rule, byIndex) -> {
              for (int i = 0; i < layout.size(); i++) {
                add(
                    item,
                    layout.clusters()[i],
                    rule,
                    byIndex[layout.clusters()[i]] / 1000.0 * Math.max(1, layout.units()[i]));
              }
            });
  }

  /** A replica costs what it gains less than on the cluster that all rules together like best. */
  private Map<String, long[]> dislikesByRule(Profile profile) {
    int clusters = problem.clusterIndex().size();
    Map<String, long[]> own = new TreeMap<>();
    for (Verdict.Prefer prefer : profile.verdicts(Verdict.Prefer.class)) {
      own.computeIfAbsent(prefer.reason().rule(), first -> new long[clusters])[
              problem.clusterIndex().indexOf(prefer.cluster().name())] -=
          prefer.weight();
    }
    for (long[] byIndex : own.values()) {
      long least =
          byIndex[
              IntStream.range(0, clusters)
                  .filter(each -> profile.dislike(each) == 0)
                  .findFirst()
                  .orElseThrow()];
      Arrays.setAll(byIndex, cluster -> byIndex[cluster] - least);
    }
    return own;
  }

  private void addFriction(Group group, Ledger ledger) {
    GroupOccupancy occupancy = new GroupOccupancy(group);
    for (Item member : group.members()) {
      Layout layout = ledger.layout(member);
      MemberDomains presence = group.presence(member, layout);
      if (presence != null) {
        add(
            member,
            layout.clusters()[0],
            group.verdict().reason().rule(),
            occupancy.friction(presence) / 1000.0);
        occupancy.add(presence);
      }
    }
  }

  private void addBalance(Verdict.Balance verdict, Ledger ledger) {
    Supply supply = problem.supply();
    int resource = supply.resources().indexOf(verdict.resource());
    long all =
        problem.rulings().fleetWide(Verdict.Balance.class).stream()
            .filter(each -> each.resource().equals(verdict.resource()))
            .mapToLong(Verdict.Balance::weight)
            .sum();
    for (int cluster = 0;
        resource >= 0 && all != 0 && cluster < problem.clusterIndex().size();
        cluster++) {
      int row = supply.row(cluster, resource);
      double used = (double) (supply.allocatable(row) - ledger.free(row));
      add(
          null,
          cluster,
          verdict.reason().rule(),
          supply.balance(row) * used * used / 1000 * verdict.weight() / all);
    }
  }
}
