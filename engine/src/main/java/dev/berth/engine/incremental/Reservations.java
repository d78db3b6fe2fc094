package dev.berth.engine.incremental;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.LocalSize;
import dev.berth.engine.model.Report;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a workload's own changes do to its reservations. They are kept whatever a cluster says of
 * itself, since one that is gone or silent today may report tomorrow. {@link Releases} ends them.
 */
public final class Reservations {
  private Reservations() {}

  /**
   * A workload's reservations once it runs on {@code after}: what it grows by, less what it shrinks
   * by.
   */
  public static List<Reservation> after(
      IncrementalFleet incremental, Workload workload, List<Share> after, Instant now) {
    return between(incremental, workload, workload.clusters(), after, workload::sizeOn, now);
  }

  /** The same for a change that no plan made: a move, an override, or a job that starts again. */
  public static List<Reservation> afterChange(
      IncrementalFleet incremental, Workload was, Workload is, Instant now) {
    return between(
        incremental, was, was.activeClusters(), is.activeClusters(), is::runningSizeOn, now);
  }

  private static List<Reservation> between(
      IncrementalFleet incremental,
      Workload workload,
      List<Share> from,
      List<Share> to,
      Function<Cluster, LocalSize> sizes,
      Instant now) {
    List<Reservation> result = new ArrayList<>();
    for (Share share : to) {
      String name = share.cluster();
      Cluster cluster = orBlank(incremental.reported(name), name);
      LocalSize size = sizes.apply(cluster);
      LocalSize was = workload.runningSizeOn(cluster);
      int units = unitsRun(size, share.replicas());
      int before =
          from.stream()
              .filter(each -> each.cluster().equals(name))
              .mapToInt(each -> unitsRun(was, each.replicas()))
              .sum();
      Sum amounts = new Sum();
      amounts.add(size.needs().unitFootprint(), units);
      amounts.add(was.needs().unitFootprint(), -before);
      boolean grows = !amounts.positive().isEmpty();
      Reservation old =
          incremental.reservations(workload.id()).stream()
              .filter(each -> each.cluster().equals(name))
              .findFirst()
              .orElse(new Reservation(name, Resources.NONE, 0, cluster.used(), now));
      amounts.add(old.amounts(), 1);
      Resources held = amounts.positive();
      if (!held.isEmpty()) {
        result.add(
            new Reservation(
                name,
                held,
                Math.max(0, old.units() + units - before),
                old.mark(),
                grows ? now : old.since(),
                grows ? null : old.running()));
      }
    }
    return result;
  }

  /**
   * The reservations once the workload's status is taken in. An entry that was there before says
   * nothing of a promise that has been made since.
   *
   * @param earlier the entries that are no news
   */
  public static List<Reservation> afterStatus(
      IncrementalFleet incremental,
      Workload workload,
      List<Report> earlier,
      List<Reservation> held,
      Instant now) {
    return held.stream()
        .map(
            each -> {
              if (Report.of(workload, each.cluster()).filter(earlier::contains).isPresent()) {
                return each;
              }
              return each.runningSince(
                  runs(workload, each.cluster(), incremental.reported(each.cluster()))
                      ? Objects.requireNonNullElse(each.running(), now)
                      : null);
            })
        .toList();
  }

  /**
   * Whether the workload's status shows all of its copy running.
   *
   * @param cluster the one of that name, if the fleet has it
   */
  public static boolean runs(Workload workload, String name, @Nullable Cluster cluster) {
    Cluster host = orBlank(cluster, name);
    int units = unitsRun(workload.sizeOn(host), workload.replicasOn(host));
    return Report.of(workload, name).filter(each -> each.runs(units)).isPresent();
  }

  private static int unitsRun(LocalSize size, int replicas) {
    return size.unitsRun(size.needs().unitsOf(replicas));
  }

  private static Cluster orBlank(@Nullable Cluster cluster, String name) {
    return cluster == null ? Cluster.builder(name).build() : cluster;
  }
}
