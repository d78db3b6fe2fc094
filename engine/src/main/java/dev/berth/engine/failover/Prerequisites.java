package dev.berth.engine.failover;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Taint;
import dev.berth.engine.model.Toleration;
import dev.berth.engine.model.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * What a failover takes of Karmada. Its gates and flags cannot be read, so this names them, and
 * finds the signs that they are off.
 */
final class Prerequisites {
  private static final String EVICTION = "the Failover gate and --enable-no-execute-taint-eviction";
  private static final Duration REACTION = Duration.ofMinutes(1);

  /** Karmada's default pace. */
  private static final Duration PER_EVICTION = Duration.ofSeconds(2);

  private Prerequisites() {}

  static List<String> ofDrill(Fleet fleet, Instant now) {
    List<String> warnings = overdue(fleet, fleet.clusters(), now);
    if (fleet.clusters().stream().anyMatch(Cluster::registered)) {
      warnings.add(
          "this drill shows that there is room, but by default Karmada fails nothing over: that takes "
              + EVICTION
              + ", and a NoExecute taint on the lost cluster");
    }
    return warnings;
  }

  /** {@code tainted} is the fleet as its ClusterTaintPolicies would have it. */
  static List<String> ofFailover(
      Fleet given, Fleet tainted, List<Displaced> displaced, Instant now) {
    List<Cluster> registered = given.clusters().stream().filter(Cluster::registered).toList();
    List<String> warnings = overdue(given, registered, now);
    for (int i = 0; i < given.clusters().size(); i++) {
      Cluster cluster = given.clusters().get(i);
      for (Taint taint : tainted.clusters().get(i).taints()) {
        if (cluster.registered()
            && !cluster.taints().contains(taint)
            && older(taint, 0, now.minus(REACTION))) {
          warnings.add(
              "Karmada has not given %s the taint %s, and so evicts nothing by itself: a ClusterTaintPolicy takes the Failover gate"
                  .formatted(cluster, taint));
        }
      }
    }
    if (!registered.isEmpty() && displaced.stream().anyMatch(each -> !each.state().isEmpty())) {
      warnings.add(
          "state reaches a new copy only under Karmada's gate StatefulFailoverInjection, which is off by default");
    }
    return warnings;
  }

  private static List<String> overdue(Fleet fleet, List<Cluster> clusters, Instant now) {
    List<String> warnings = new ArrayList<>();
    for (Cluster cluster : clusters) {
      for (Taint taint : cluster.taints()) {
        if (!taint.effect().equals("NoExecute")) {
          continue;
        }
        List<Workload> due =
            fleet.workloads().stream()
                .filter(each -> each.hasPlacement() && each.runsOn(cluster))
                .filter(each -> !each.evictedFrom().contains(cluster.name()))
                .filter(each -> due(each, taint, now))
                .toList();
        Instant cutoff = now.minus(REACTION).minus(PER_EVICTION.multipliedBy(due.size()));
        List<Workload> late = due.stream().filter(each -> due(each, taint, cutoff)).toList();
        if (!late.isEmpty()) {
          warnings.add(
              "%s%s: overdue to leave %s for its taint %s, with no eviction task. Karmada evicts only with %s"
                  .formatted(
                      late.get(0),
                      late.size() > 1 ? " and " + (late.size() - 1) + " more" : "",
                      cluster,
                      taint,
                      EVICTION));
        }
      }
    }
    return warnings;
  }

  private static boolean due(Workload workload, Taint taint, Instant time) {
    Toleration toleration = taint.firstCovering(workload.appliedTolerations());
    if (toleration == null) {
      return older(taint, 0, time);
    }
    Long seconds = toleration.seconds();
    return seconds != null && older(taint, Math.max(0, seconds), time);
  }

  private static boolean older(Taint taint, long seconds, Instant time) {
    Instant added = taint.timeAdded();
    return added != null && Duration.between(added, time).toSeconds() >= seconds;
  }

  /** Whether no taint would ever make Karmada evict it. */
  static boolean toleratesAll(Workload workload) {
    Taint any = new Taint("", "", "NoExecute");
    return workload.appliedTolerations().stream()
        .filter(each -> each.covers(any))
        .findFirst()
        .filter(each -> each.seconds() == null && each.operator().equals("Exists"))
        .isPresent();
  }
}
