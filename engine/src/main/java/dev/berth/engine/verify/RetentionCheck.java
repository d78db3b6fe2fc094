package dev.berth.engine.verify;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Topology;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Verdict;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Checks what a changed workload leaves of the copies that it ran. */
final class RetentionCheck {
  private final ProposalWithVerdicts each;
  private final Consumer<String> violation;

  /** The clusters that it ran on and may still use, under the alternative that it has now. */
  private final List<String> residents;

  private final boolean failsOver;

  RetentionCheck(ProposalWithVerdicts each, List<String> residents, Consumer<String> violation) {
    this.each = each;
    this.residents = residents;
    this.violation = violation;
    failsOver = !each.workload.evictedFrom().isEmpty();
  }

  /** Checks one that loses all its clusters to another's priority. */
  static void checkPreempted(ProposalWithVerdicts victim, Consumer<String> violation) {
    if (victim.has(Verdict.Stay.class)
        || victim.has(Verdict.NoDip.class)
        || victim.has(Verdict.Unpreemptible.class)
        || victim.before.keySet().stream().anyMatch(victim::mustKeep)) {
      violation.accept("may not be stopped, but has no cluster");
    }
  }

  /** {@code mostResidents} is how many of its clusters the alternative has that has the most. */
  void check(int mostResidents, Predicate<Cluster> usable) {
    Map<String, Cluster> clusters = each.clusters;
    boolean stays = each.has(Verdict.Stay.class);
    boolean sheds =
        each.has(Verdict.ShedFirst.class) && !each.workload.placementChanged() && freelyDivided();
    if ((stays || growsOnly() || sheds) && !failsOver && residents.size() < mostResidents) {
      violation.accept("leaves its clusters for another affinity term");
    }
    for (Verdict.Keep keep : each.all(Verdict.Keep.class)) {
      String cluster = keep.cluster().name();
      if (clusters.containsKey(cluster)
          && each.before.containsKey(cluster)
          && !each.after.containsKey(cluster)) {
        violation.accept("loses its copy on " + cluster + ", which must be kept");
      }
    }
    if (stays && residents.stream().filter(each.after::containsKey).count() < copiesOwed()) {
      violation.accept("leaves a cluster that it has to stay on");
    }
    if (each.workload.needs().scaledToZero()) {
      checkZero(stays, name -> clusters.containsKey(name) && usable.test(clusters.get(name)));
      return;
    }
    for (String cluster : residents) {
      Cluster known = Objects.requireNonNull(clusters.get(cluster));
      boolean fixed =
          each.divided
              && each.all(Verdict.FixedCount.class).stream()
                  .anyMatch(count -> count.clusters().matches(known));
      if (fixed && each.after.containsKey(cluster) && each.added(cluster) != 0) {
        violation.accept("resizes its copy on " + cluster + ", whose count is fixed");
      }
      if (growsOnly() && !each.splitByFixedWeights() && lowered(cluster)) {
        violation.accept("may only grow, but has fewer replicas on " + cluster);
      }
    }
    each.all(Verdict.ShedFirst.class).stream()
        .map(Verdict.ShedFirst::rank)
        .distinct()
        .forEach(this::checkShedding);
  }

  private boolean growsOnly() {
    Verdict.Replan replan = Prevailing.replan(each.verdicts);
    boolean told =
        each.has(Verdict.GrowOnly.class) && (replan == null || replan.mode() != Verdict.Mode.FRESH);
    boolean unforced =
        each.has(Verdict.Stay.class) && !each.workload.placementChanged() && !failsOver;
    return (told || unforced)
        && !(each.divided && each.workload.placedReplicas() > each.workload.replicas());
  }

  private boolean lowered(String cluster) {
    int owed = Math.min(each.before.getOrDefault(cluster, 0), ceiling(cluster));
    return each.divided
        ? each.after.getOrDefault(cluster, 0) < owed
        : owed > 0 && !each.after.containsKey(cluster);
  }

  private int ceiling(String cluster) {
    return each.all(Verdict.Bound.class).stream()
        .filter(bound -> bound.cluster().name().equals(cluster))
        .mapToInt(Verdict.Bound::ceiling)
        .min()
        .orElse(Integer.MAX_VALUE);
  }

  /** Fewer are owed where its owner's count, weights or spread leave no place for all. */
  private int copiesOwed() {
    List<Verdict.Spread> spreads = each.all(Verdict.Spread.class);
    if (each.workload.needs().scaledToZero()) {
      return residents.size();
    }
    if (each.splitByFixedWeights() && spreads.isEmpty() && each.has(Verdict.Weight.class)) {
      return 0;
    }
    int owed =
        each.divided ? Math.min(residents.size(), each.workload.replicas()) : residents.size();
    for (Verdict.Spread spread : spreads) {
      if (!spread.topology().equals(Topology.CLUSTER)) {
        owed = failsOver || each.workload.placementChanged() ? Math.min(owed, 1) : owed;
      } else if (spread.max() > 0) {
        owed = Math.min(owed, spread.max());
      }
    }
    return owed;
  }

  private void checkZero(boolean stays, Predicate<String> usable) {
    each.after.forEach(
        (cluster, replicas) -> {
          boolean kept = stays || each.mustKeep(cluster);
          boolean propagated = each.has(Verdict.PropagateEmpty.class) && usable.test(cluster);
          if (replicas > 0 || !(propagated || (kept && residents.contains(cluster)))) {
            violation.accept("has " + cluster + " but wants no replica");
          }
        });
  }

  private boolean freelyDivided() {
    return each.divided && !each.splitByFixedWeights() && !each.limitedByDomain();
  }

  /** No replica that outlasts this rank goes while another remains, but for what else must hold. */
  private void checkShedding(int rank) {
    List<Verdict.Spread> spreads = each.all(Verdict.Spread.class);
    if (!freelyDivided()
        || each.has(Verdict.Bound.class)
        || each.has(Verdict.FixedCount.class)
        || (each.workload.placementChanged() && !spreads.isEmpty())) {
      return;
    }
    long lost = 0;
    long excused = spreads.stream().mapToLong(spread -> spread.min() - 1).sum();
    long others = each.total();
    for (String cluster : residents) {
      int shed =
          each.all(Verdict.ShedFirst.class).stream()
              .filter(first -> first.rank() <= rank && first.cluster().name().equals(cluster))
              .mapToInt(Verdict.ShedFirst::replicas)
              .max()
              .orElse(0);
      int lasting = Math.max(0, each.before.getOrDefault(cluster, 0) - shed);
      int remaining = Math.min(lasting, each.after.getOrDefault(cluster, 0));
      lost += lasting - remaining;
      others -= remaining;
      boolean kept = each.has(Verdict.Stay.class) || each.pinned() || each.mustKeep(cluster);
      excused += kept && lasting == 0 ? 1 : 0;
    }
    if (Math.min(lost, others) > excused) {
      violation.accept("gives up replicas that serve, and keeps some that do not");
    }
  }
}
