package dev.berth.adapters.loop;

import dev.berth.engine.incremental.IncrementalFleet;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The use of preempted work that clusters still report. Until a cluster's next report it is known
 * to be there. After that, it is likely to be what the use exceeds the bindings by, beyond what it
 * did before.
 */
final class LingeringUse {
  /**
   * @param others the use that no binding explained just before it
   * @param shown when the reports are taken to have caught up with it
   */
  private record Stop(String cluster, Resources others, Instant shown) {}

  private final IncrementalFleet fleet;
  private final LoopOptions options;
  private final Map<String, Resources> certain = new HashMap<>();
  private final List<Stop> stops = new ArrayList<>();

  LingeringUse(IncrementalFleet fleet, LoopOptions options) {
    this.fleet = fleet;
    this.options = options;
  }

  /** Runs the booking of a victim's stop, and notes the room that this fails to free. */
  void stop(Workload victim, Runnable booking) {
    Instant shown = options.clock().instant().plus(options.reportWithin());
    List<Stop> own =
        victim.activeClusters().stream()
            .map(Share::cluster)
            .map(name -> new Stop(name, fleet.account(name).unexplainedUse(), shown))
            .toList();
    booking.run();
    for (Stop stop : own) {
      Resources left = likely(stop);
      if (!left.isEmpty()) {
        certain.merge(stop.cluster, left, Resources::plus);
        stops.add(stop);
      }
    }
  }

  /** The cluster has said something new. */
  void reported(String cluster) {
    certain.remove(cluster);
  }

  /** Whether {@link #lessCertain} changes any cluster. */
  boolean any() {
    return !certain.isEmpty();
  }

  Cluster lessCertain(Cluster cluster) {
    return less(cluster, certainOn(cluster.name()));
  }

  Cluster lessLikely(Cluster cluster) {
    return less(
        cluster,
        stops.stream()
            .filter(each -> each.cluster.equals(cluster.name()))
            .map(this::likely)
            .reduce(certainOn(cluster.name()), Resources::max));
  }

  /** When time alone next narrows the gap between those two; empty if there is none. */
  Optional<Instant> doubtEnds() {
    Instant now = options.clock().instant();
    stops.removeIf(each -> !now.isBefore(each.shown));
    return stops.stream()
        .filter(each -> !likely(each).above(certainOn(each.cluster)).isEmpty())
        .map(Stop::shown)
        .min(Comparator.naturalOrder());
  }

  private Resources certainOn(String cluster) {
    return certain.getOrDefault(cluster, Resources.NONE);
  }

  private Resources likely(Stop stop) {
    return fleet.account(stop.cluster).unexplainedUse().above(stop.others);
  }

  private static Cluster less(Cluster cluster, Resources use) {
    return use.isEmpty() ? cluster : cluster.toBuilder().used(cluster.used().above(use)).build();
  }
}
