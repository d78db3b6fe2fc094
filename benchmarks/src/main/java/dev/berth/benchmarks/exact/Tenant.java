package dev.berth.benchmarks.exact;

import com.google.ortools.sat.IntVar;
import com.google.ortools.sat.LinearExpr;
import com.google.ortools.sat.LinearExprBuilder;
import com.google.ortools.sat.Literal;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Topology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One workload's variables: whether it is placed, and what it has on each cluster afterwards. */
final class Tenant {
  /**
   * A cluster that it may be on.
   *
   * @param eligible whether the alternative that it is placed under has the cluster
   */
  record Slot(Cluster cluster, Literal present, LinearExpr units, Literal eligible) {}

  final Terms terms;
  final Literal placed;
  final List<Slot> slots = new ArrayList<>();

  private final Logic logic;
  private final Map<Topology, Map<String, Literal>> presence = new HashMap<>();

  Tenant(Terms terms, List<Cluster> clusters, Logic logic) {
    this.terms = terms;
    this.logic = logic;
    boolean mayChange = terms.needsDecision() || terms.mayExtend();
    placed = mayChange ? logic.choice() : logic.no;
    List<Predicate<Cluster>> alternatives = mayChange ? terms.usable(clusters) : List.of();
    List<Literal> chosen = chooseOne(alternatives.size());
    for (Cluster cluster : clusters) {
      Literal eligible =
          logic.any(
              IntStream.range(0, chosen.size())
                  .filter(at -> alternatives.get(at).test(cluster))
                  .mapToObj(chosen::get));
      if (terms.workload.runsOn(cluster) || !logic.never(eligible)) {
        slots.add(mayChange ? openSlot(cluster, eligible) : fixedSlot(cluster));
      } else if (terms.floor(cluster) > 0) {
        logic.forbid(placed);
      }
    }
    if (mayChange) {
      requireReplicas();
    }
  }

  private List<Literal> chooseOne(int count) {
    if (count < 2) {
      return Collections.nCopies(count, placed);
    }
    List<Literal> chosen = Stream.generate(logic::choice).limit(count).toList();
    logic.model.addEquality(Logic.sum(chosen.stream()), placed);
    return chosen;
  }

  private Slot fixedSlot(Cluster cluster) {
    return new Slot(cluster, logic.yes, LinearExpr.constant(terms.unitsNow(cluster)), logic.no);
  }

  private Slot openSlot(Cluster cluster, Literal eligible) {
    Literal present = logic.choice();
    boolean resident = terms.workload.runsOn(cluster);
    int now = terms.unitsNow(cluster);
    // One variable instead of two gives CP-SAT a much tighter relaxation.
    boolean whole = !terms.divided || (terms.onOneCluster() && terms.fewestUnits == terms.units);
    LinearExpr units =
        whole && !resident
            ? LinearExpr.term(present, terms.units)
            : count(present, whole ? terms.units : 1, now);
    if (resident) {
      logic.forbid(placed.not(), present.not());
      logic.model.addEquality(units, now).onlyEnforceIf(placed.not());
      logic.forbid(placed, present, eligible.not());
      if (terms.pinned || terms.mayExtend()) {
        logic.forbid(present.not());
      }
      if (terms.mayExtend()) {
        logic.model.addEquality(units, now);
      }
      if (terms.onlyScalesUp()) {
        logic.order(LinearExpr.constant(now), units, eligible);
      }
    } else {
      logic.forbid(present, eligible.not());
    }
    requireBounds(cluster, present, units);
    return new Slot(cluster, present, units, eligible);
  }

  private LinearExpr count(Literal present, int least, int now) {
    int most = Math.max(terms.units, now);
    IntVar units = logic.model.newIntVar(0, most, "");
    logic.model.addLessOrEqual(units, LinearExpr.term(present, most));
    logic.order(LinearExpr.constant(least), units, present, placed);
    return units.build();
  }

  private void requireBounds(Cluster cluster, Literal present, LinearExpr units) {
    int ceiling = Math.min(terms.units, terms.ceiling(cluster));
    if (ceiling < Math.max(terms.units, terms.unitsNow(cluster))) {
      logic.order(units, LinearExpr.constant(ceiling), placed);
    }
    if (terms.floor(cluster) > 0) {
      logic.forbid(placed, present.not());
      if (terms.workload.replicas() > 0 && !terms.workload.needs().wholeSet()) {
        logic.order(LinearExpr.constant(terms.floor(cluster)), units, placed);
      }
    }
  }

  /** A fan-out need not fill every cluster here; {@link ExactModel#keepAsComplete} sees to that. */
  private void requireReplicas() {
    LinearExpr clusters = Logic.sum(slots.stream().map(Slot::present));
    if (terms.workload.needs().scaledToZero()) {
      logic.order(clusters, LinearExpr.constant(0), placed);
    } else if (terms.divided) {
      logic.model.addGreaterOrEqual(total(), LinearExpr.term(placed, terms.fewestUnits));
      if (terms.workload.running()) {
        logic.order(total(), LinearExpr.constant(terms.units), placed);
      } else {
        logic.model.addLessOrEqual(total(), LinearExpr.term(placed, terms.units));
      }
    } else {
      logic.model.addGreaterOrEqual(clusters, placed);
    }
  }

  LinearExpr total() {
    return Logic.sum(slots.stream().map(Slot::units));
  }

  /** Once placed, the replicas that it leaves out, or the clusters that it skips as a fan-out. */
  LinearExpr lacking() {
    if (terms.divided) {
      return LinearExpr.affine(total(), -1, terms.units);
    }
    LinearExprBuilder skipped = LinearExpr.newBuilder();
    slots.forEach(slot -> skipped.add(slot.eligible()).addTerm(slot.present(), -1));
    return skipped.build();
  }

  /** The same figure for a layout, under the alternative that makes it least. */
  long lacking(List<Share> layout) {
    if (terms.divided) {
      return terms.units - layout.stream().mapToLong(Share::replicas).sum();
    }
    List<String> names = layout.stream().map(Share::cluster).toList();
    return terms.alternatives().stream()
        .map(
            alternative ->
                slots.stream().map(Slot::cluster).filter(alternative).map(Cluster::name).toList())
        .filter(eligible -> eligible.containsAll(names))
        .mapToLong(eligible -> eligible.size() - names.size())
        .min()
        .orElse(slots.size());
  }

  /** Whether it is in each domain. Clusters without the field share the domain with no name. */
  Map<String, Literal> presence(Topology topology) {
    return presence.computeIfAbsent(
        topology,
        key -> {
          Map<String, List<Literal>> byDomain = new TreeMap<>();
          for (Slot slot : slots) {
            for (String domain : domains(topology, slot.cluster())) {
              byDomain.computeIfAbsent(domain, first -> new ArrayList<>()).add(slot.present());
            }
          }
          Map<String, Literal> result = new TreeMap<>();
          byDomain.forEach((domain, present) -> result.put(domain, logic.any(present.stream())));
          return result;
        });
  }

  Literal in(Topology topology, String domain) {
    return presence(topology).getOrDefault(domain, logic.no);
  }

  boolean wasIn(Topology topology, String domain) {
    return terms.workload.running()
        && slots.stream()
            .map(Slot::cluster)
            .anyMatch(
                cluster ->
                    terms.workload.runsOn(cluster) && domains(topology, cluster).contains(domain));
  }

  static List<String> domains(Topology topology, Cluster cluster) {
    List<String> named = topology.domainsOf(cluster);
    return named.isEmpty() ? List.of("") : named;
  }
}
