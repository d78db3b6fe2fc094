package dev.berth.engine.standing;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.LocalSize;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** When a reservation begins, and when a cluster's report ends it. */
public final class Reservations {
  private Reservations() {}

  /**
   * A workload's reservations once it runs on {@code after}: what it grows by, less what it shrinks
   * by.
   */
  public static List<Reservation> after(
      Standing standing, Workload workload, List<Share> after, Instant now) {

    List<Reservation> result = new ArrayList<>();
    for (Share share : after) {
      Cluster cluster = standing.reported(share.cluster());
      if (cluster == null || !(cluster.useKnown() || NodeRoom.known(cluster))) {
        continue;
      }
      LocalSize size = workload.sizeOn(cluster);
      LocalSize was = workload.runningSizeOn(cluster);
      int units = size.unitsRun(size.needs().unitsOf(share.replicas()));
      int before =
          workload.runsOn(cluster)
              ? was.unitsRun(was.needs().unitsOf(workload.replicasOn(cluster)))
              : 0;
      Sum amounts = new Sum();
      amounts.add(size.needs().unitFootprint(), units);
      amounts.add(was.needs().unitFootprint(), -before);
      boolean grows = !amounts.positive().isEmpty();
      Reservation old =
          standing.reservations(workload.id()).stream()
              .filter(each -> each.cluster().equals(share.cluster()))
              .findFirst()
              .orElse(new Reservation(share.cluster(), Resources.NONE, 0, cluster.used(), now));
      amounts.add(old.amounts(), 1);
      Resources held = amounts.positive();
      if (!held.isEmpty()) {
        result.add(
            new Reservation(
                share.cluster(),
                held,
                Math.max(0, old.units() + units - before),
                old.mark(),
                grows ? now : old.since()));
      }
    }
    return result;
  }

  /**
   * The reservations of each workload that the cluster's present report changes. Use above a
   * reservation's mark is credited to it, oldest first and each rise once. A rise can be hidden by
   * work that ends, so a report made after {@code overdue} also ends it if it is large enough to
   * hold it.
   *
   * @param overdue reservations older than this are taken to have started
   */
  public static Map<WorkloadId, List<Reservation>> afterReport(
      Standing standing, Cluster report, Instant overdue) {
    Map<WorkloadId, List<Reservation>> changed = new TreeMap<>();
    Map<String, Quantity> credited = new HashMap<>();
    Resources unclaimed = report.used();
    for (Map.Entry<WorkloadId, Reservation> entry :
        standing.reservationsOn(report.name()).entrySet()) {
      Reservation old = entry.getValue();
      Reservation left = credit(old, report.used(), credited);
      Resources rest = unclaimed.minus(old.amounts());
      boolean couldHold =
          rest.asMap().values().stream().allMatch(each -> each.value().signum() >= 0);
      boolean ends =
          left.amounts().isEmpty()
              || (old.since().isBefore(overdue) && (couldHold || !report.useKnown()));
      unclaimed = ends ? rest : unclaimed;
      if (ends || !left.equals(old)) {
        changed.put(
            entry.getKey(),
            standing.reservations(entry.getKey()).stream()
                .filter(each -> !(ends && each.equals(old)))
                .map(each -> each.equals(old) ? left : each)
                .toList());
      }
    }
    return changed;
  }

  /** {@code credited} has the level of use up to which older reservations have been credited. */
  private static Reservation credit(
      Reservation old, Resources used, Map<String, Quantity> credited) {
    Sum left = new Sum();
    Map<String, Quantity> mark = new TreeMap<>(old.mark().asMap());
    old.amounts()
        .asMap()
        .forEach(
            (name, amount) -> {
              Quantity from =
                  max(old.mark().quantity(name), credited.getOrDefault(name, Quantity.ZERO));
              Quantity rise = max(Quantity.ZERO, used.quantity(name).plus(from.times(-1)));
              Quantity shown = rise.compareTo(amount) < 0 ? rise : amount;
              if (shown.value().signum() > 0) {
                credited.put(name, from.plus(shown));
              }
              left.add(Resources.of(Map.of(name, amount.plus(shown.times(-1)))), 1);
            });
    used.asMap().forEach((name, amount) -> mark.merge(name, amount, Reservations::max));
    return new Reservation(
        old.cluster(), left.positive(), old.units(), Resources.of(mark), old.since());
  }

  private static Quantity max(Quantity one, Quantity other) {
    return one.compareTo(other) >= 0 ? one : other;
  }
}
