package dev.berth.engine.failover;

import dev.berth.engine.model.Resources;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Ending;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * What one loss does to the fleet.
 *
 * @param displaced everything that has to move, by name
 * @param beyondRoom those of the stranded that would be so even with all other work stopped
 * @param joint false if the loss is large and far from survivable, and was only planned one at a
 *     time
 */
public record Aftermath(
    Loss loss,
    List<Displaced> displaced,
    Set<WorkloadId> beyondRoom,
    boolean joint,
    Ending ending) {
  public Aftermath {
    displaced = List.copyOf(displaced);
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

  /** What is short: all that those {@link #crowdedOut} had on the lost clusters. */
  public Resources shortfall() {
    return crowdedOut().stream().map(Displaced::displaces).reduce(Resources.NONE, Resources::plus);
  }
}
