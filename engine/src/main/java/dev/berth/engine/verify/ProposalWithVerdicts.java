package dev.berth.engine.verify;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Component;
import dev.berth.engine.model.LocalSize;
import dev.berth.engine.model.Replacement;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/** A proposal beside the verdicts that bind its workload. */
final class ProposalWithVerdicts {
  final Proposal proposal;
  final Workload workload;
  final List<Verdict> verdicts;

  /** All of the fleet's, by name. */
  final Map<String, Cluster> clusters;

  /** Units by cluster. */
  final Map<String, Integer> before;

  final Map<String, Integer> after;
  final Strategy strategy;
  final boolean divided;
  final boolean waived;
  final boolean changed;
  private final Verdict[] scanned;

  ProposalWithVerdicts(Proposal proposal, Map<String, Cluster> clusters, Rulings rulings) {
    this.clusters = clusters;
    this.proposal = proposal;
    workload = proposal.workload();
    List<Verdict> binding = new ArrayList<>(rulings.binding(workload));
    // A preference cannot be broken, and there may be one for each cluster.
    binding.removeIf(verdict -> verdict instanceof Verdict.Prefer);
    scanned = binding.toArray(new Verdict[0]);
    verdicts = Arrays.asList(scanned);
    before = workload.running() ? byCluster(workload.clusters()) : Collections.emptyMap();
    after = byCluster(proposal.clusters());
    changed = !before.equals(after);
    Verdict.Divide division = Prevailing.division(verdicts);
    strategy = division == null ? Strategy.DUPLICATED : division.strategy();
    divided =
        strategy != Strategy.DUPLICATED && workload.replicas() > 0 && !workload.needs().wholeSet();
    waived = has(Verdict.Waive.class);
  }

  private Map<String, Integer> byCluster(List<Share> shares) {
    Map<String, Integer> units = new TreeMap<>();
    shares.forEach(share -> units.put(share.cluster(), workload.needs().unitsOf(share.replicas())));
    return units;
  }

  <T extends Verdict> List<T> all(Class<T> kind) {
    if (!has(kind)) {
      return List.of();
    }
    List<T> found = new ArrayList<>(2);
    for (Verdict verdict : scanned) {
      if (kind.isInstance(verdict)) {
        found.add(kind.cast(verdict));
      }
    }
    return found;
  }

  boolean has(Class<? extends Verdict> kind) {
    for (Verdict verdict : scanned) {
      if (verdict.getClass() == kind) {
        return true;
      }
    }
    return false;
  }

  boolean pinned() {
    return workload.running() && has(Verdict.Pin.class);
  }

  /** Whether it counts as a member of its gang and its joined groups. */
  boolean active() {
    return !has(Verdict.Finished.class) && !workload.needs().scaledToZero();
  }

  boolean mustKeep(String cluster) {
    return all(Verdict.Keep.class).stream().anyMatch(keep -> keep.cluster().name().equals(cluster));
  }

  /** The units of one whole copy. */
  int copy() {
    return workload.needs().unitsOf(workload.replicas());
  }

  long total() {
    return after.values().stream().mapToLong(Integer::longValue).sum();
  }

  boolean limitedByDomain() {
    return divided
        && (has(Verdict.Skew.class)
            || has(Verdict.Ceiling.class)
            || has(Verdict.DomainWeight.class));
  }

  /** Bounds, skews and domain weights turn fixed weights from a requirement into a guide. */
  boolean splitByFixedWeights() {
    return divided
        && strategy == Strategy.WEIGHTED
        && !limitedByDomain()
        && !has(Verdict.Bound.class)
        && !pinned();
  }

  /** The units that the plan adds to the cluster; negative if it removes some. */
  long added(String cluster) {
    return (long) after.getOrDefault(cluster, 0) - before.getOrDefault(cluster, 0);
  }

  /**
   * The units that need a node: those added, and where it is planned again those that must leave
   * theirs.
   */
  long unseated(Cluster cluster) {
    LocalSize size = workload.sizeOn(cluster);
    Verdict.Replan replan = workload.runningNeeds() == null ? null : Prevailing.replan(verdicts);
    long seated =
        replan == null || replan.mode() == Verdict.Mode.EXTEND
            ? size.unitsRun(before.getOrDefault(cluster.name(), 0))
            : Replacement.inPlace(workload, cluster);
    int units = after.getOrDefault(cluster.name(), 0);
    return size.unitsRun(units == 0 ? 0 : Math.max(units, kept(cluster))) - seated;
  }

  /** The units that take their room on the cluster for as long as it has a copy. */
  int kept(Cluster cluster) {
    return before.isEmpty() || workload.shrinksOn(cluster)
        ? 0
        : before.getOrDefault(cluster.name(), 0);
  }

  List<Predicate<Cluster>> terms() {
    if (!has(Verdict.Alternative.class)) {
      return List.of(cluster -> true);
    }
    Map<Integer, Predicate<Cluster>> terms = new TreeMap<>();
    all(Verdict.Alternative.class)
        .forEach(term -> terms.merge(term.position(), term.clusters()::matches, Predicate::or));
    if (workload.needs().runsPods()) {
      all(Verdict.Overflow.class)
          .forEach(
              tier ->
                  terms.computeIfPresent(
                      tier.position(), (position, term) -> term.or(tier.clusters()::matches)));
    }
    return List.copyOf(terms.values());
  }

  boolean admits(Cluster cluster) {
    boolean arrives = !before.containsKey(cluster.name());
    for (Verdict verdict : scanned) {
      if ((verdict instanceof Verdict.Confine confine && !confine.clusters().matches(cluster))
          || (verdict instanceof Verdict.Bar bar
              && bar.cluster().matches(cluster)
              && (arrives || bar.closure() == Verdict.Closure.DENY))) {
        return false;
      }
    }
    return !arrives || !pinned();
  }

  boolean mayUse(Cluster cluster) {
    return admits(cluster) && terms().stream().anyMatch(term -> term.test(cluster));
  }

  Set<String> touched() {
    if (before.isEmpty() || !changed) {
      return after.keySet();
    }
    Set<String> clusters = new TreeSet<>(before.keySet());
    clusters.addAll(after.keySet());
    return clusters;
  }

  /** The clusters of a layout that the fleet has. */
  List<Cluster> known(Map<String, Integer> units) {
    return units.keySet().stream().map(clusters::get).filter(Objects::nonNull).toList();
  }

  Set<String> domains(Topology topology, Map<String, Integer> units) {
    Set<String> domains = new HashSet<>();
    known(units).forEach(cluster -> domains.addAll(domains(topology, cluster)));
    return domains;
  }

  /** A layout's units in each domain of these clusters. A cluster counts for its first. */
  static Map<String, Long> totals(
      Topology topology, List<Cluster> among, Map<String, Integer> units) {
    Map<String, Long> totals = new TreeMap<>();
    for (Cluster cluster : among) {
      long own = units.getOrDefault(cluster.name(), 0);
      totals.merge(domains(topology, cluster).get(0), own, Long::sum);
    }
    return totals;
  }

  /** What one unit of a size requests of a resource. */
  static double request(LocalSize size, String resource) {
    double sum = 0;
    for (Component part : size.needs().unitParts()) {
      long each = part.requirements().footprint().quantity(resource).units(resource);
      sum += (double) each * part.replicas();
    }
    return sum;
  }

  /** A cluster that lacks the field lies in a domain of its own kind. */
  static List<String> domains(Topology topology, Cluster cluster) {
    List<String> domains = topology.domainsOf(cluster);
    return domains.isEmpty() ? List.of("\0unset") : domains;
  }
}
