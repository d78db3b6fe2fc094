package dev.berth.engine.incremental;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.MemberQuota;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One cluster: its last report, the workloads on it, and the reservations that it has yet to
 * report.
 */
public final class ClusterAccount {
  private final String name;
  private final Set<WorkloadId> residents = new HashSet<>();
  private final Sum load = new Sum();

  /** Those whose load depends on the cluster's labels, and so is not in the sum. */
  private final Map<WorkloadId, Workload> overridden = new HashMap<>();

  private final Sum reserved = new Sum();
  private final Map<WorkloadId, Held> held = new LinkedHashMap<>();
  private @Nullable Cluster reported;
  private @Nullable Cluster seated;
  private @Nullable Cluster effective;

  private record Held(Reservation reservation, Workload workload) {}

  ClusterAccount(String name) {
    this.name = name;
  }

  @Nullable Cluster reported() {
    return reported;
  }

  public Set<WorkloadId> residents() {
    return Collections.unmodifiableSet(residents);
  }

  public Resources reserved() {
    boolean summed = reported != null && !reported.useKnown() && !NodeRoom.known(reported);
    return summed ? Resources.NONE : reserved.positive();
  }

  /** Whether it has a reservation that is no older than this. */
  public boolean promisedSince(Instant time) {
    return held.values().stream().anyMatch(each -> !each.reservation.since().isBefore(time));
  }

  /** Whether it is a name that nothing mentions any more. */
  boolean forgotten() {
    return reported == null && residents.isEmpty() && held.isEmpty();
  }

  void report(@Nullable Cluster cluster) {
    reported = cluster;
    seated = null;
    effective = null;
  }

  /** Counts a workload's share in, or with a sign of -1 out. */
  void count(Workload workload, Share share, int sign) {
    Needs running = Objects.requireNonNullElse(workload.runningNeeds(), workload.needs());
    boolean active = !workload.finishedOn().contains(name);
    if (active && workload.overrides() != null) {
      overridden.compute(workload.id(), (id, old) -> sign > 0 ? workload : null);
    } else if (active) {
      load.add(running.unitFootprint(), (long) sign * running.unitsOf(share.replicas()));
    }
    if (sign > 0) {
      residents.add(workload.id());
    } else {
      residents.remove(workload.id());
    }
    effective = null;
  }

  void reserve(Workload workload, Reservation reservation) {
    held.put(workload.id(), new Held(reservation, workload));
    reserved.add(reservation.amounts(), 1);
    seated = seated == null ? null : NodeRoom.less(seated, workload, reservation.units());
    effective = null;
  }

  void release(WorkloadId id) {
    Held was = held.remove(id);
    if (was != null) {
      reserved.add(was.reservation.amounts(), -1);
      seated = null;
      effective = null;
    }
  }

  /** Those made before a time, oldest first. */
  Map<WorkloadId, Reservation> reservations(Instant before) {
    Map<WorkloadId, Reservation> ordered = new LinkedHashMap<>();
    held.values().stream()
        .filter(each -> each.reservation.since().isBefore(before))
        .sorted(
            Comparator.comparing((Held each) -> each.reservation.since())
                .thenComparing(each -> each.workload.id()))
        .forEach(each -> ordered.put(each.workload.id(), each.reservation));
    return ordered;
  }

  /** The cluster as a plan must see it. One that reports no use has the sum of what is on it. */
  Cluster effective() {
    Cluster report = Objects.requireNonNull(reported, name);
    if (effective == null) {
      Resources more = report.useKnown() ? reserved.positive() : load(report);
      effective =
          seated(report).toBuilder()
              .used(report.used().plus(more))
              .quotas(report.quotas().stream().map(quota -> withHeld(quota, report)).toList())
              .useKnown(true)
              .build();
    }
    return effective;
  }

  /** By how much the use that plans see exceeds the sum of the bindings. It may be negative. */
  public Resources unexplainedUse() {
    return reported == null || !reported.useKnown()
        ? Resources.NONE
        : effective().used().minus(load(reported));
  }

  private Resources load(Cluster report) {
    return overridden.values().stream()
        .map(each -> each.runningSizeOn(report).footprint(each.replicasOn(report)))
        .reduce(load.positive(), Resources::plus);
  }

  private MemberQuota withHeld(MemberQuota quota, Cluster report) {
    Resources used = Quota.asRequested(quota.used());
    for (Held each : held.values()) {
      if (each.workload.namespace().equals(quota.namespace())) {
        used =
            used.plus(each.reservation.amounts())
                .plus(each.workload.sizeOn(report).quotaLimits().times(each.reservation.units()));
      }
    }
    return new MemberQuota(quota.namespace(), quota.name(), quota.hard(), used);
  }

  private Cluster seated(Cluster report) {
    if (!NodeRoom.known(report)) {
      return report;
    }
    if (seated == null) {
      Cluster left = report;
      for (Held each : held.values()) {
        left = NodeRoom.less(left, each.workload, each.reservation.units());
      }
      seated = left;
    }
    return seated;
  }
}
