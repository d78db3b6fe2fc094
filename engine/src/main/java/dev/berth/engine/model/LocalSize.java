package dev.berth.engine.model;

import java.util.Map;
import java.util.TreeMap;

/**
 * What a workload runs on one cluster, once the overrides for that cluster are applied.
 *
 * @param limits the limits of one unit, as far as they are known
 * @param replicas the count that an override sets whatever the binding assigns, or {@link
 *     #ASSIGNED}
 */
public record LocalSize(Needs needs, Resources limits, int replicas) {
  public static final int ASSIGNED = -1;

  /** How many units run where the binding gives the cluster that many. */
  public int unitsRun(int assigned) {
    return assigned == 0 || replicas == ASSIGNED ? assigned : replicas;
  }

  /** What it takes of the cluster when its entry in the binding has that many replicas. */
  public Resources footprint(int assigned) {
    return needs.unitFootprint().times(unitsRun(needs.unitsOf(assigned)));
  }

  /** One unit's limits under a quota's names. A request stands in for a limit that is not known. */
  public Resources quotaLimits() {
    Map<String, Quantity> named = new TreeMap<>();
    needs
        .unitFootprint()
        .max(limits)
        .asMap()
        .forEach((name, amount) -> named.put(Quota.LIMITS + name, amount));
    named.remove(Quota.LIMITS + Resources.PODS);
    return Resources.of(named);
  }
}
