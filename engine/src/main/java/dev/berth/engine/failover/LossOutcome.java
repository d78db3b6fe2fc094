package dev.berth.engine.failover;

import dev.berth.engine.model.Resources;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Ending;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What one loss does to the fleet.
 *
 * @param displaced everything that has to move, by name
 * @param beyondRoom those of the stranded that would be so even with all other work stopped
 * @param additions the least capacity found to add, by cluster, for nothing to lack room
 * @param joint false if the loss is large and far from survivable, and was only planned one at a
 *     time
 * @param undecided whether it strands some only as far as a search that was cut short could tell
 */
public record LossOutcome(
    Loss loss,
    List<Displaced> displaced,
    Set<WorkloadId> beyondRoom,
    Map<String, Resources> additions,
    boolean joint,
    boolean undecided,
    Ending ending) {
  public LossOutcome {
    displaced = List.copyOf(displaced);
    additions = Collections.unmodifiableMap(new TreeMap<>(additions));
    beyondRoom = Collections.unmodifiableSet(new TreeSet<>(beyondRoom));
  }

  public List<Displaced> stranded() {
    return displaced.stream().filter(Displaced::stranded).toList();
  }

  /** The stranded that only lack the room which other work takes. */
  public List<Displaced> crowdedOut() {
    return displaced.stream()
        .filter(each -> each.stranded() && !beyondRoom.contains(each.workload().id()))
        .toList();
  }

  /** The sum of the {@link #additions}. */
  public Resources shortfall() {
    return additions.values().stream().reduce(Resources.NONE, Resources::plus).roundedUp();
  }
}
