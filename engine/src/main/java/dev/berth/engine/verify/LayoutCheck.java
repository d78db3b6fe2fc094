package dev.berth.engine.verify;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Checks one placed workload against its own verdicts. */
final class LayoutCheck {
  private final ProposalWithVerdicts each;

  private final GroupCheck groups;
  private final boolean peersArrived;
  private final Predicate<Cluster> hasRoom;
  private final List<Cluster> chosen;

  /** {@code hasRoom} says whether one more copy certainly fits a cluster. */
  LayoutCheck(
      ProposalWithVerdicts each,
      GroupCheck groups,
      boolean peersArrived,
      Predicate<Cluster> hasRoom) {
    this.peersArrived = peersArrived;
    this.each = each;

    this.groups = groups;
    this.hasRoom = hasRoom;
    chosen = each.known(each.after);
  }

  /** Empty if the layout is valid under one of the workload's alternatives. */
  List<String> violations() {
    if (each.workload.needs().scaledToZero()) {
      return each.terms().stream()
          .map(this::retention)
          .min(Comparator.comparingInt(List::size))
          .orElseThrow();
    }
    if (chosen.isEmpty() || chosen.size() != each.proposal.clusters().size()) {
      return List.of("has no cluster, an unknown one or one twice");
    }
    List<String> violations = new ArrayList<>();
    long total = each.total();
    checkCounts(total, violations::add);
    each.all(Verdict.Spread.class).forEach(spread -> checkSpread(spread, total, violations::add));
    List<String> fewest = List.of("is on a cluster that it may not use");
    for (Predicate<Cluster> term : each.terms()) {
      if (!fewest.isEmpty()
          && chosen.stream().allMatch(cluster -> term.test(cluster) && each.admits(cluster))) {
        fewest = underTerm(term);
      }
    }
    violations.addAll(fewest);
    return violations;
  }

  private void checkCounts(long total, Consumer<String> violation) {
    int replicas = each.workload.replicas();
    boolean counted = replicas > 0 && !each.workload.needs().wholeSet();
    int least = each.has(Verdict.Partial.class) ? Math.min(replicas, leastPartial()) : replicas;
    if (each.divided
        ? total < least || total > replicas || each.after.containsValue(0)
        : each.proposal.clusters().stream()
            .anyMatch(share -> share.replicas() != (counted ? replicas : 0))) {
      violation.accept("has the wrong number of replicas");
    }
    for (Verdict.Bar bar : each.all(Verdict.Bar.class)) {
      if (bar.closure() == Verdict.Closure.FREEZE && each.added(bar.cluster().name()) > 0) {
        violation.accept("grows on " + bar.cluster() + ", where it is frozen");
      }
    }
    for (Verdict.Bound bound : each.all(Verdict.Bound.class)) {
      Integer units = each.after.get(bound.cluster().name());
      if (units == null
          ? bound.floor() > 0
          : units > bound.ceiling() || (counted && units < bound.floor())) {
        violation.accept("is outside its bounds on " + bound.cluster());
      }
    }
    if (each.pinned() && !chosen.equals(each.known(each.before))) {
      violation.accept("is pinned, but its clusters change");
    }
  }

  private int leastPartial() {
    return each.all(Verdict.Partial.class).stream()
        .mapToInt(Verdict.Partial::minReplicas)
        .max()
        .orElseThrow();
  }

  private void checkSpread(Verdict.Spread spread, long total, Consumer<String> violation) {
    List<List<String>> domains = new ArrayList<>(chosen.size());
    Set<String> distinct = new HashSet<>();
    for (Cluster cluster : chosen) {
      List<String> own = spread.topology().domainsOf(cluster);
      if (!own.isEmpty()) {
        domains.add(own);
        distinct.addAll(own);
      }
    }
    int reached = distinct.size();
    if (reached < (each.divided ? Math.min(spread.min(), total) : spread.min())) {
      violation.accept("reaches too few groups by " + spread.topology());
    }
    if (spread.max() > 0 && reached > spread.max() && !CoverCheck.confirms(spread.max(), domains)) {
      violation.accept("reaches too many groups by " + spread.topology());
    }
  }

  private List<String> retention(Predicate<Cluster> term) {
    List<String> violations = new ArrayList<>();
    if (!each.before.isEmpty() || each.workload.needs().scaledToZero()) {
      int most = each.terms().stream().mapToInt(other -> residents(other).size()).max().orElse(0);
      new RetentionCheck(each, residents(term), violations::add)
          .check(most, cluster -> term.test(cluster) && each.admits(cluster));
    }
    return violations;
  }

  private List<String> residents(Predicate<Cluster> term) {
    return each.known(each.before).stream()
        .filter(cluster -> term.test(cluster) && each.admits(cluster))
        .map(Cluster::name)
        .toList();
  }

  private List<String> underTerm(Predicate<Cluster> term) {
    List<String> violations = retention(term);
    overCeilings(each.after)
        .forEach(over -> violations.add("has too many replicas in one " + over.topology()));
    if (each.divided) {
      new SplitCheck(each, chosen, () -> open(term), violations::add).check();
    } else if (!each.has(Verdict.Spread.class) && !groups.leadsDividedPeer(each)) {
      each.clusters.values().stream()
          .filter(open(term))
          .filter(
              cluster ->
                  !each.after.containsKey(cluster.name())
                      && takesACopy(cluster)
                      && hasRoom.test(cluster))
          .forEach(cluster -> violations.add("skips " + cluster + ", which has room"));
    }
    return violations;
  }

  /** The eligible clusters that its groups leave open, and those that it uses. */
  private Predicate<Cluster> open(Predicate<Cluster> term) {
    Predicate<Cluster> leftOpen =
        peersArrived || !each.has(Verdict.Member.class) ? groups.openTo(each) : cluster -> false;
    return cluster ->
        term.test(cluster)
            && each.admits(cluster)
            && (each.after.containsKey(cluster.name())
                || leftOpen.test(cluster)
                || (each.splitByFixedWeights() && each.before.containsKey(cluster.name())));
  }

  private List<Verdict.Ceiling> overCeilings(Map<String, Integer> units) {
    List<Verdict.Ceiling> over = new ArrayList<>(0);
    for (Verdict.Ceiling ceiling : each.all(Verdict.Ceiling.class)) {
      Map<String, Long> byDomain =
          ProposalWithVerdicts.totals(ceiling.topology(), each.known(units), units);
      long total = byDomain.values().stream().mapToLong(Long::longValue).sum();
      if (Collections.max(byDomain.values())
          > ceiling.replicasOf((int) Math.min(total, Integer.MAX_VALUE))) {
        over.add(ceiling);
      }
    }
    return over;
  }

  private boolean takesACopy(Cluster cluster) {
    int units = each.copy();
    if (each.has(Verdict.Ceiling.class)) {
      Map<String, Integer> wider = new HashMap<>(each.after);
      wider.put(cluster.name(), units);
      if (!overCeilings(wider).isEmpty()) {
        return false;
      }
    }
    return each.all(Verdict.Bound.class).stream()
            .noneMatch(bound -> bound.cluster().matches(cluster) && bound.ceiling() < units)
        && each.all(Verdict.Bar.class).stream()
            .noneMatch(
                bar ->
                    bar.cluster().matches(cluster)
                        && bar.closure() == Verdict.Closure.FREEZE
                        && each.before.getOrDefault(cluster.name(), 0) < units);
  }
}
