package dev.berth.benchmarks.exact;

import com.google.ortools.sat.LinearExpr;
import com.google.ortools.sat.Literal;
import dev.berth.benchmarks.exact.Tenant.Slot;
import dev.berth.engine.model.Topology;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** How one workload may be split: its spreads, ceilings, skews and weights. */
final class Splits {
  /** One contender for replicas under Webster's method, which takes part only if it stands. */
  private record Party(long weight, LinearExpr seats, Literal stands) {}

  private final Tenant tenant;
  private final Terms terms;
  private final Logic logic;

  /** By cluster, whether it is one that the workload uses or could use. */
  private final Map<String, Literal> usable = new HashMap<>();

  private Splits(Tenant tenant, Logic logic) {
    this.tenant = tenant;
    this.terms = tenant.terms;
    this.logic = logic;
  }

  static void require(Tenant tenant, Groups groups, Logic logic) {
    Terms terms = tenant.terms;
    if (logic.never(tenant.placed) || terms.workload.needs().scaledToZero()) {
      return;
    }
    Splits splits = new Splits(tenant, logic);
    terms.all(Verdict.Spread.class).forEach(splits::spread);
    terms.all(Verdict.Ceiling.class).forEach(splits::ceiling);
    if (!terms.divided) {
      return;
    }
    for (Slot slot : terms.followsOpenClusters() ? tenant.slots : List.<Slot>of()) {
      // A cluster that it runs on keeps its fixed weight, whoever else wants the cluster.
      Literal open =
          terms.weighted() && terms.workload.runsOn(slot.cluster())
              ? slot.eligible()
              : logic.all(slot.eligible(), groups.leaveOpen(tenant, slot.cluster()));
      splits.usable.put(slot.cluster().name(), logic.any(slot.present(), open));
    }
    terms.all(Verdict.Skew.class).forEach(splits::skew);
    splits.domainWeights(
        terms
            .all(Verdict.DomainWeight.class)
            .map(Verdict.DomainWeight::topology)
            .distinct()
            .sorted(Comparator.comparing(Topology::level).thenComparing(Topology::labelKey))
            .toList(),
        tenant.slots);
    if (terms.weighted()) {
      splits.clusterWeights();
    }
  }

  private void spread(Verdict.Spread spread) {
    Map<String, Literal> named = new TreeMap<>(tenant.presence(spread.topology()));
    named.remove("");
    LinearExpr reached = Logic.sum(named.values().stream());
    int always = terms.divided ? Math.min(spread.min(), terms.fewestUnits) : spread.min();
    logic.model.addGreaterOrEqual(reached, LinearExpr.term(tenant.placed, always));
    for (int more = always + 1;
        terms.divided && more <= Math.min(spread.min(), terms.units);
        more++) {
      logic.order(
          LinearExpr.constant(more), reached, tenant.placed, logic.atLeast(tenant.total(), more));
    }
    if (spread.max() == 0) {
      return;
    }
    // A cluster in several zones counts for any one of them.
    if (tenant.slots.stream()
        .anyMatch(slot -> spread.topology().domainsOf(slot.cluster()).size() > 1)) {
      named.replaceAll((domain, present) -> logic.choice());
      for (Slot slot : tenant.slots) {
        List<String> domains = spread.topology().domainsOf(slot.cluster());
        if (!domains.isEmpty()) {
          logic.forbid(slot.present(), logic.any(domains.stream().map(named::get)).not());
        }
      }
    }
    logic.order(
        Logic.sum(named.values().stream()),
        LinearExpr.constant(spread.max()),
        terms.workload.running() ? tenant.placed : logic.yes);
  }

  private void ceiling(Verdict.Ceiling ceiling) {
    for (List<Slot> domain : byDomain(ceiling.topology(), tenant.slots).values()) {
      logic.order(
          LinearExpr.term(units(domain), ceiling.percent() ? 100 : 1),
          ceiling.percent()
              ? LinearExpr.term(tenant.total(), ceiling.amount())
              : LinearExpr.constant(ceiling.amount()),
          tenant.placed);
    }
  }

  /**
   * An empty domain that could be used counts as 0, unless a spread's maximum may keep it empty.
   */
  private void skew(Verdict.Skew skew) {
    boolean onlyUsed = terms.all(Verdict.Spread.class).anyMatch(spread -> spread.max() > 0);
    Collection<List<Slot>> domains = byDomain(skew.topology(), tenant.slots).values();
    for (List<Slot> low : domains) {
      Literal counts = onlyUsed ? logic.any(low.stream().map(Slot::present)) : usable(low);
      for (List<Slot> high : domains) {
        logic.order(
            units(high), LinearExpr.affine(units(low), 1, skew.max()), tenant.placed, counts);
      }
    }
  }

  private void domainWeights(List<Topology> levels, List<Slot> slots) {
    if (levels.isEmpty()) {
      return;
    }
    Topology level = levels.get(0);
    List<Party> parties = new ArrayList<>();
    byDomain(level, slots)
        .forEach(
            (domain, inside) -> {
              long weight =
                  terms
                      .all(Verdict.DomainWeight.class)
                      .filter(each -> each.topology().equals(level) && each.domain().equals(domain))
                      .mapToLong(Verdict.DomainWeight::weight)
                      .max()
                      .orElse(0);
              parties.add(new Party(weight, units(inside), usable(inside)));
              domainWeights(levels.subList(1, levels.size()), inside);
            });
    webster(
        parties,
        false,
        logic.any(parties.stream().filter(party -> party.weight() > 0).map(Party::stands)));
  }

  /** If no cluster that it could use has a weight, all weigh 1. */
  private void clusterWeights() {
    boolean spread = terms.has(Verdict.Spread.class);
    Literal anyWeight =
        usable(tenant.slots.stream().filter(slot -> terms.weight(slot.cluster()) > 0).toList());
    List<Party> parties =
        tenant.slots.stream()
            .map(
                slot ->
                    new Party(
                        terms.weight(slot.cluster()),
                        slot.units(),
                        spread ? slot.present() : usable(List.of(slot))))
            .toList();
    webster(parties, spread, anyWeight);
    webster(
        parties.stream().map(party -> new Party(1, party.seats(), party.stands())).toList(),
        spread,
        anyWeight.not());
  }

  /** No party's last seat has a lower quotient than another's next would have. */
  private void webster(List<Party> parties, boolean firstSeatIsFree, Literal applies) {
    if (logic.never(applies)) {
      return;
    }
    for (Party holder : parties) {
      if (holder.weight() == 0) {
        logic.order(holder.seats(), LinearExpr.constant(0), tenant.placed, applies);
        continue;
      }
      Literal earned = firstSeatIsFree ? logic.atLeast(holder.seats(), 2) : logic.yes;
      for (Party rival : parties) {
        if (rival.weight() > 0) {
          logic.order(
              LinearExpr.affine(holder.seats(), 2 * rival.weight(), -rival.weight()),
              LinearExpr.affine(rival.seats(), 2 * holder.weight(), holder.weight()),
              tenant.placed,
              applies,
              earned,
              rival.stands());
        }
      }
    }
  }

  private Literal usable(List<Slot> slots) {
    return logic.any(slots.stream().map(slot -> usable.get(slot.cluster().name())));
  }

  private static LinearExpr units(List<Slot> slots) {
    return Logic.sum(slots.stream().map(Slot::units));
  }

  /** Replicas count towards their cluster's first domain. */
  private static Map<String, List<Slot>> byDomain(Topology topology, List<Slot> slots) {
    return slots.stream()
        .collect(
            Collectors.groupingBy(
                slot -> Tenant.domains(topology, slot.cluster()).get(0),
                TreeMap::new,
                Collectors.toList()));
  }
}
