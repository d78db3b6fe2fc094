package dev.berth.engine.incremental;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.WorkloadId;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Ends the reservations that a cluster's report includes. A rise in use is no proof by itself,
 * since it may be other work's.
 */
public final class Releases {
  /** What speaks for a reservation's work being in the report. */
  private enum Evidence {
    NONE,
    /** It has started, perhaps after the report: it ends if the use has risen by as much. */
    LIKELY,
    /** It started before the report: it ends if the use could hold it. */
    STARTED
  }

  private final IncrementalFleet incremental;
  private final Cluster report;
  private final Map<WorkloadId, Reservation> before;
  private final Map<WorkloadId, Reservation> left;

  /** The use that no ended reservation has been taken to be. */
  private Resources unclaimed;

  /** The level of use up to which ended reservations account for a rise. */
  private Resources claimed = Resources.NONE;

  private Releases(IncrementalFleet incremental, Cluster report, Instant madeBefore) {
    this.incremental = incremental;
    this.report = report;
    before = incremental.account(report.name()).reservations(madeBefore);
    left = new LinkedHashMap<>(before);
    unclaimed = report.used();
  }

  /**
   * The reservations of each workload that a report changes.
   *
   * @param at when the report came
   * @param shown it includes what a status showed running before this
   * @param overdue and what was promised before this
   */
  public static Map<WorkloadId, List<Reservation>> afterReport(
      IncrementalFleet incremental, Cluster report, Instant at, Instant shown, Instant overdue) {
    Releases releases = new Releases(incremental, report, Instant.MAX);
    boolean tells = report.useKnown() || NodeRoom.known(report);
    releases.end(
        each -> {
          Instant running = each.running();
          if (each.since().isBefore(overdue)) {
            return Evidence.STARTED;
          }
          if (!tells || running == null) {
            return Evidence.NONE;
          }
          return undated(each)
              ? Evidence.LIKELY
              : running.isBefore(shown) ? Evidence.STARTED : Evidence.NONE;
        });
    releases.left.replaceAll((id, each) -> undated(each) ? each.runningSince(at) : each);
    return releases.changes();
  }

  /**
   * The same for a cluster that has said nothing more. Its last report may be older than the work,
   * so only a rise since the promise counts.
   */
  public static Map<WorkloadId, List<Reservation>> afterSilence(
      IncrementalFleet incremental, Cluster last, Instant overdue) {
    if (incremental.account(last.name()).reservations(overdue).isEmpty()) {
      return Map.of();
    }
    // Without a use to share out, nothing changes for those that are not overdue.
    Releases releases = new Releases(incremental, last, last.useKnown() ? Instant.MAX : overdue);
    boolean summed = !last.useKnown() && !NodeRoom.known(last) && last.quotas().isEmpty();
    releases.end(
        each ->
            !each.since().isBefore(overdue)
                ? Evidence.NONE
                : summed ? Evidence.STARTED : Evidence.LIKELY);
    return releases.changes();
  }

  private static boolean undated(Reservation reservation) {
    return Reservation.UNDATED.equals(reservation.running());
  }

  /** Oldest first, and resource by resource, since a report may leave some out. */
  private void end(Function<Reservation, Evidence> evidence) {
    before.forEach(
        (id, each) -> {
          Evidence known = evidence.apply(each);
          if (known == Evidence.STARTED && !report.useKnown()) {
            left.remove(id);
          } else if (known != Evidence.NONE && report.useKnown()) {
            Resources level = each.mark().max(claimed).plus(each.amounts());
            Map<String, Quantity> ended = new HashMap<>(each.amounts().asMap());
            ended.keySet().removeAll(each.amounts().above(unclaimed).names());
            if (known == Evidence.LIKELY) {
              ended.keySet().removeAll(level.above(report.used()).names());
            }
            Map<String, Quantity> reached = new HashMap<>(level.asMap());
            reached.keySet().retainAll(ended.keySet());
            claimed = claimed.max(Resources.of(reached));
            unclaimed = unclaimed.minus(Resources.of(ended));
            Resources rest = each.amounts().above(Resources.of(ended));
            left.compute(id, (same, old) -> rest.isEmpty() ? null : each.with(rest, each.mark()));
          }
        });
  }

  private Map<WorkloadId, List<Reservation>> changes() {
    // So that no later look takes the same rise for another reservation.
    Resources taken = claimed.above(claimed.above(report.used()));
    left.replaceAll((id, each) -> each.with(each.amounts(), each.mark().max(taken)));
    Map<WorkloadId, List<Reservation>> changed = new TreeMap<>();
    before.forEach(
        (id, old) -> {
          Reservation now = left.get(id);
          if (!old.equals(now)) {
            changed.put(
                id,
                incremental.reservations(id).stream()
                    .filter(each -> now != null || !each.equals(old))
                    .map(each -> now != null && each.equals(old) ? now : each)
                    .toList());
          }
        });
    return changed;
  }
}
