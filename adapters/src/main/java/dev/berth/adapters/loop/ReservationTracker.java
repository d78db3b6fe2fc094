package dev.berth.adapters.loop;

import dev.berth.engine.incremental.IncrementalFleet;
import dev.berth.engine.incremental.Releases;
import dev.berth.engine.incremental.Reservation;
import dev.berth.engine.incremental.Reservations;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Report;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the reservations up with bindings, reports and the clock. Only the loop's thread uses it.
 */
final class ReservationTracker {
  /** Karmada reads a cluster every 10 s, so silence says nothing of the last few. */
  private static final Duration UNREAD = Duration.ofSeconds(15);

  /** Overdue reservations are looked for this often within the time that a report may take. */
  private static final int SWEEPS = 20;

  /** Reservations that changed without a decision, and that the store has not been told of. */
  final Map<WorkloadId, List<Reservation>> unsaved = new TreeMap<>();

  private final IncrementalFleet incremental;
  private final LoopOptions options;

  /** The clusters that may have a reservation which has yet to become overdue. */
  private final Set<String> watched = new HashSet<>();

  private @Nullable Instant nextSweep;

  ReservationTracker(IncrementalFleet incremental, LoopOptions options) {
    this.incremental = incremental;
    this.options = options;
  }

  /**
   * Books a binding that has changed. What someone else has added to it is in no report either.
   *
   * @param stored its reservations, if the store knows them
   */
  void changed(@Nullable Workload was, Workload is, @Nullable List<Reservation> stored) {
    List<Reservation> saved = stored == null ? incremental.reservations(is.id()) : stored;
    List<Reservation> held = saved;
    if (stored == null && was != null) {
      if (!was.activeClusters().equals(is.activeClusters())
          || !Objects.equals(was.overrides(), is.overrides())) {
        held = Reservations.afterChange(incremental, was, is, now());
      }
      held = Reservations.afterStatus(incremental, is, was.reports(), held, now());
    }
    book(is, held, saved);
  }

  /**
   * Books a binding as it was written. A write can bring back a status that nothing has told of.
   */
  void written(Workload was, Workload is, List<Reservation> held) {
    List<Report> earlier =
        was.clusters().equals(is.clusters()) && was.runningNeeds() == null
            ? was.reports()
            : is.reports();
    book(is, Reservations.afterStatus(incremental, is, earlier, held, now()), held);
  }

  private void book(Workload workload, List<Reservation> held, List<Reservation> saved) {
    incremental.put(workload, held);
    if (!incremental.reservations(workload.id()).equals(saved)) {
      unsaved.put(workload.id(), incremental.reservations(workload.id()));
    }
    held.forEach(each -> watch(each.cluster()));
  }

  void statusRepeated(Workload workload) {
    List<Reservation> old = incremental.reservations(workload.id());
    List<Reservation> held = Reservations.afterStatus(incremental, workload, List.of(), old, now());
    if (!held.equals(old)) {
      replace(Map.of(workload.id(), held));
    }
  }

  /** Ends what the report includes, and says whether any reservation changed. */
  boolean reported(Change.ClusterReported report) {
    Instant at = report.at();
    // A report of unknown age is one that is loaded, or that of a cluster which is not ready.
    Instant shown = report.repeated() || at.equals(Instant.EPOCH) ? at.minus(UNREAD) : Instant.MAX;
    return replace(
        Releases.afterReport(
            incremental, report.cluster(), at, shown, at.minus(options.reportWithin())));
  }

  private void watch(String cluster) {
    watched.add(cluster);
    if (nextSweep == null) {
      nextSweep = now().plus(options.reportWithin().dividedBy(SWEEPS).plusMillis(10));
    }
  }

  Optional<Instant> nextSweep() {
    return Optional.ofNullable(nextSweep);
  }

  /** Ends what is overdue if it is time to look, and says whether any reservation changed. */
  boolean sweep(Instant now) {
    if (nextSweep == null || now.isBefore(nextSweep)) {
      return false;
    }
    Instant overdue = now.minus(options.reportWithin());
    List<String> clusters = List.copyOf(watched);
    watched.clear();
    nextSweep = null;
    boolean any = false;
    for (String name : clusters) {
      Cluster last = incremental.reported(name);
      any |= last != null && replace(Releases.afterSilence(incremental, last, overdue));
      if (incremental.account(name).promisedSince(overdue)) {
        watch(name);
      }
    }
    return any;
  }

  private boolean replace(Map<WorkloadId, List<Reservation>> changed) {
    changed.forEach(incremental::reserve);
    unsaved.putAll(changed);
    return !changed.isEmpty();
  }

  private Instant now() {
    return options.clock().instant();
  }
}
